/* Moves and combines totals among the lanes of a warp. The order is fixed, so the bits are too. */
#pragma once
#include "elements.cl"

#if HAS_KEYS
#include "groups.cl"
#else
#include "operation.cl"
#endif

enum { TOTAL_WORDS = (TOTAL_BYTES + 3) / 4 };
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

/* Takes the first `bytes` of a total from another lane. */
INLINE total part_in_lane(total value, uint bytes, uint lane, local block_memory *memory) {
  total_bits bits = bits_of(value);
  EACH(word, TOTAL_WORDS) {
    if (4 * word < bytes) bits.words[word] = lane_read(bits.words[word], lane, &memory->lanes);
  }
  return bits.value;
}

INLINE total total_in_lane(total value, uint lane, local block_memory *memory) {
  return part_in_lane(value, TOTAL_BYTES, lane, memory);
}

INLINE total total_below(total value, uint distance, local block_memory *memory) {
  total_bits bits = bits_of(value);
  EACH(word, TOTAL_WORDS) bits.words[word] = lane_read_up(bits.words[word], distance, &memory->lanes);
  return bits.value;
}

/* The total of this lane and those below it. */
INLINE total scan_lanes(input in, total value, local block_memory *memory) {
  EACH(step, LANE_BITS) {
    total below = total_below(value, 1u << step, memory);
    if (lane_index() >= 1u << step) value = combine(in, below, value);
  }
  return value;
}

INLINE total fold_lanes(input in, total value, local block_memory *memory) {
  return total_in_lane(scan_lanes(in, value, memory), LANES - 1, memory);
}
