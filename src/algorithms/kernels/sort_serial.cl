/* The radix sort for a CPU, where a block is one thread that moves its keys one by one. */
#include "count_runs.cl"

INLINE void scatter(records to, records from, ulong start, ulong end, uint pass, local ulong *places) {
  for (ulong i = start; i < end; i++) copy_record(to, places[digit_of(from.keys[i], pass)]++, from, i);
}

KERNEL void sort_runs(SORT_PARAMETERS, uint pass, ulong run_length, global const uint *run_counts,
                      local ulong *places) {
  place_run(places, run_counts);
  ulong start = get_group_id(0) * run_length;
  scatter(TARGET_OF(pass), SOURCE_OF(pass), start, min(start + run_length, count), pass, places);
}

/* All passes of a short input. */
KERNEL void sort_alone(SORT_PARAMETERS, uint rows, local ulong *places) {
  local uint counts[DIGITS];
  for (uint pass = 0; pass < PASSES; pass++) {
    count_digits(counts, SOURCE_OF(pass).keys, 0, count, pass);
    places[0] = 0;
    for (uint digit = 1; digit < DIGITS; digit++) places[digit] = places[digit - 1] + counts[digit - 1];
    scatter(TARGET_OF(pass), SOURCE_OF(pass), 0, count, pass, places);
  }
  for (ulong i = 0; PASSES % 2 && i < count; i++) copy_record(TARGET_OF(PASSES), i, SOURCE_OF(PASSES), i);
}
