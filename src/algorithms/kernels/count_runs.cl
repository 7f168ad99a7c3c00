/* Where no block may wait for another, a pass takes two launches. Each block first counts the digits of one run of
 * keys. In the second launch, the counts of all runs tell it where its keys go. */
#pragma once
#include "digits.cl"

#define EACH_OWN_DIGIT(digit) for (uint digit = thread_index(); digit < DIGITS; digit += BLOCK)

INLINE void count_digits(local uint *counts, global const KEY *keys, ulong start, ulong end, uint pass) {
  EACH_OWN_DIGIT(digit) counts[digit] = 0;
  block_barrier();
#pragma unroll 8
  for (ulong i = start + thread_index(); i < end; i += BLOCK) {
    if (BLOCK == 1) counts[digit_of(keys[i], pass)]++;
    else atomic_inc(&counts[digit_of(keys[i], pass)]);
  }
  block_barrier();
}

KERNEL void count_runs(SORT_PARAMETERS, uint pass, ulong run_length, global uint *run_counts) {
  local uint counts[DIGITS];
  ulong start = get_group_id(0) * run_length;
  count_digits(counts, SOURCE_OF(pass).keys, start, min(start + run_length, count), pass);
  EACH_OWN_DIGIT(digit) run_counts[get_group_id(0) * DIGITS + digit] = counts[digit];
}

/* Sets the place of this block's first key of each digit: after all lower digits, and after the earlier runs' keys. */
INLINE void place_run(local ulong *places, global const uint *run_counts) {
  EACH_OWN_DIGIT(digit) {
    ulong keys = 0;
    for (uint run = 0; run < get_num_groups(0); run++) keys += run_counts[run * DIGITS + digit];
    places[digit] = keys;
  }
  block_barrier();
  ulong lower = 0;
  for (uint digit = 0; digit < DIGITS && thread_index() == 0; digit++) {
    ulong keys = places[digit];
    places[digit] = lower;
    lower += keys;
  }
  block_barrier();
  EACH_OWN_DIGIT(digit) {
    ulong earlier = 0;
    for (uint run = 0; run < get_group_id(0); run++) earlier += run_counts[run * DIGITS + digit];
    places[digit] += earlier;
  }
}
