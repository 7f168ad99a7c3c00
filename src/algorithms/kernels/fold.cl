/* Combines the totals of a warp, a block, and a run of elements. The order is fixed, so the bits are too. */
#pragma once
#include "operation.cl"

enum { TOTAL_WORDS = (sizeof(total) + 3) / 4 };
typedef union {
  uint words[TOTAL_WORDS];
  total value;
} total_bits;

typedef struct {
  total warp_totals[WARPS];
  total before_tile;
  uint tile;
  lane_memory lanes;
} block_memory;

INLINE total_bits bits_of(total value) {
  total_bits bits = {{0}};
  bits.value = value;
  return bits;
}

INLINE total total_in_lane(total value, uint lane, local block_memory *memory) {
  total_bits bits = bits_of(value);
  EACH(word, TOTAL_WORDS) bits.words[word] = lane_broadcast(bits.words[word], lane, &memory->lanes);
  return bits.value;
}

INLINE total total_below(total value, uint distance, local block_memory *memory) {
  total_bits bits = bits_of(value);
  EACH(word, TOTAL_WORDS) bits.words[word] = lane_read_up(bits.words[word], distance, &memory->lanes);
  return bits.value;
}

/* The total of this lane and those below it. */
INLINE total scan_lanes(total value, local block_memory *memory) {
  EACH(step, LANE_BITS) {
    total below = total_below(value, 1u << step, memory);
    if (lane_index() >= 1u << step) value = combine(below, value);
  }
  return value;
}

INLINE total fold_lanes(total value, local block_memory *memory) {
  return total_in_lane(scan_lanes(value, memory), LANES - 1, memory);
}

typedef struct {
  total before_warp, all;
} block_totals;

INLINE block_totals scan_warps(total warp_total, local block_memory *memory) {
  block_totals totals = {identity(), warp_total};
  if (WARPS == 1) return totals;
  if (lane_index() == 0) memory->warp_totals[warp_index()] = warp_total;
  block_barrier();
  totals.all = identity();
  EACH(warp, WARPS) {
    if (warp == warp_index()) totals.before_warp = totals.all;
    totals.all = combine(totals.all, memory->warp_totals[warp]);
  }
  block_barrier();
  return totals;
}

/* The total of each of a thread's packs. */
typedef struct {
  total of_row[FOLD_ROWS];
} pack_totals;

#define EACH_FOLD_ROW(row, rows) EACH(row, FOLD_ROWS) if (row < (rows))

INLINE void fold_packs(pack_totals *totals, uint rows, input in, ulong first, uint room) {
  pack packs[FOLD_ROWS];
  EACH_FOLD_ROW(row, rows) packs[row] = load_pack(in, first, room, row);
  EACH_FOLD_ROW(row, rows) EACH(j, PACK) {
    if (!has_element(room, row, j)) continue;
    total element = total_of(VARIABLES_OF(in, packs[row], first, row, j));
    totals->of_row[row] = j ? combine(totals->of_row[row], element) : element;
  }
}

/* The total of the elements from `start` up to `end`. Each warp goes through a stretch of them, `rows` at a time. */
INLINE total fold_run(input in, ulong start, ulong end, uint rows, local block_memory *memory) {
  const uint step = rows * ROW;
  ulong steps = (end - start + WARPS * step - 1) / (WARPS * step);
  total sum = identity();
  for (ulong at = start + warp_index() * steps * step; steps > 0; steps--, at += step) {
    ulong first = at + lane_index() * PACK;
    pack_totals totals;
    EACH_FOLD_ROW(row, rows) totals.of_row[row] = identity();
    if (in.aligned && at + step <= end) fold_packs(&totals, rows, in, first, WHOLE);
    else if (first < end) fold_packs(&totals, rows, in, first, elements_from(first, end, step));
#ifdef KEEPS_ORDER
    EACH_FOLD_ROW(row, rows) totals.of_row[row] = fold_lanes(totals.of_row[row], memory);
#endif
    total of_step = totals.of_row[0];
    EACH_FOLD_ROW(row, rows) if (row > 0) of_step = combine(of_step, totals.of_row[row]);
    sum = combine(sum, of_step);
  }
#ifndef KEEPS_ORDER
  sum = fold_lanes(sum, memory);
#endif
  return scan_warps(sum, memory).all;
}

/* Each block writes the total of one run of elements. */
KERNEL void total_runs(INPUT_PARAMETERS, ulong run_length, global total *run_totals) {
  local block_memory memory;
  ulong start = get_group_id(0) * run_length;
  total sum = fold_run(INPUT, start, min(start + run_length, count), FOLD_ROWS, &memory);
  if (thread_index() == 0) run_totals[get_group_id(0)] = sum;
}

/* The total of the first `runs` runs, which end at element `end`. A short input has no `run_totals`, since reading its
 * elements again takes less time than launching total_runs. */
INLINE total fold_first_runs(input in, global const total *run_totals, uint runs, ulong end,
                             local block_memory *memory) {
  if (!run_totals) return fold_run(in, 0, end, FOLD_ROWS, memory);
  uint share = (runs + BLOCK - 1) / BLOCK, first = thread_index() * share;
  total sum = identity();
  for (uint run = first; run < min(first + share, runs); run++) sum = combine(sum, run_totals[run]);
  return scan_warps(fold_lanes(sum, memory), memory).all;
}
