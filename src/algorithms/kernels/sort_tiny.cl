/* Sorts the tiny segments on a GPU, many in each block. Each key counts those of its segment that go before it.
 *
 * A block reads a window of neighbouring keys, and owns the segments that start in all but its last LONGEST_TINY
 * places. A bit for each element says where segments start, so a word of them is a row's. */
#pragma once
#include "digits.cl"

#define WINDOW (WINDOW_ROWS * BLOCK)
#define WINDOW_OWNED (WINDOW - LONGEST_TINY)
#define STRETCH 16 /* keys whose comparisons are gathered in one number */
#define COUNTED_AT_ONCE 4

/* Places count from the row's first. With no head near, they are too far away for any tiny segment. */
typedef struct __attribute__((aligned(16))) {
  uint heads;
  int head_before, head_after;
  uint may_have_tiny;
} row_bounds;

typedef struct {
  row_bounds rows[WINDOW / LANES];
  KEY ranks[WINDOW + COUNTED_AT_ONCE];
  char shifts[WINDOW]; /* how far each key moves */
} window_memory;

INLINE uint lowest_bit(uint bits) { return 31 - clz(bits & -bits); }

/* A segment that starts before the window isn't the block's, so no earlier word is read. */
INLINE row_bounds bounds_of_row(global const uint *heads, int row) {
  row_bounds bounds = {heads[row], -2 * LONGEST_TINY, 2 * LONGEST_TINY + LANES};
  EACH(nearer, LONGEST_TINY / LANES) {
    int distance = LONGEST_TINY / LANES - nearer;
    uint earlier = row >= distance ? heads[row - distance] : 0, later = heads[row + distance];
    if (earlier) bounds.head_before = 31 - clz(earlier) - distance * LANES;
    if (later) bounds.head_after = lowest_bit(later) + distance * LANES;
  }
  int first_end = bounds.heads ? (int)lowest_bit(bounds.heads) : bounds.head_after;
  int last_start = bounds.heads ? 31 - (int)clz(bounds.heads) : bounds.head_before;
  bounds.may_have_tiny = popcount(bounds.heads) > 1 || first_end - bounds.head_before <= LONGEST_TINY ||
                         bounds.head_after - last_start <= LONGEST_TINY;
  return bounds;
}

/* Where a key stands in its segment. The length is 0 unless the block has to sort it. */
typedef struct {
  uint before, length;
} standing;

INLINE standing standing_of(row_bounds row, uint place) {
  uint later_lanes = UINT_MAX << lane_index() << 1, up_to = row.heads & ~later_lanes, later = row.heads & later_lanes;
  int start = select(row.head_before, 31 - (int)clz(up_to), (int)up_to);
  int end = select(row.head_after, (int)lowest_bit(later), (int)later);
  uint before = lane_index() - start, length = end - start;
  bool is_owned = place - before < WINDOW_OWNED && length > 1 && length <= LONGEST_TINY;
  return (standing){before, is_owned ? length : 0};
}

INLINE bool goes_before(KEY other, uint other_place, KEY own, uint own_place) {
  if (sizeof(KEY) <= sizeof(uint)) return upsample((uint)other, other_place) < upsample((uint)own, own_place);
  return other < own || (other == own && other_place < own_place);
}

/* Counts among the first STRETCH of `length` keys. It reads a little past them, and so gathers a bit for each key. The
 * bits add up in a float, since a GPU adds those beside the comparisons, and not in turns with them. */
INLINE uint count_before(local const KEY *ranks, uint length, KEY own, uint own_place) {
  float bits = 0;
  EACH(group, STRETCH / COUNTED_AT_ONCE) {
    uint start = group * COUNTED_AT_ONCE;
    if (start > 0 && start >= length) break;
    KEY others[COUNTED_AT_ONCE];
    EACH(i, COUNTED_AT_ONCE) others[i] = ranks[start + i];
    EACH(i, COUNTED_AT_ONCE) if (goes_before(others[i], start + i, own, own_place)) bits += 1 << (start + i);
  }
  return popcount((uint)bits << (32 - min(length, (uint)STRETCH)));
}

INLINE uint rank_in_segment(local const KEY *ranks, standing key) {
  KEY own = ranks[key.before];
  uint count = count_before(ranks, key.length, own, key.before);
#pragma unroll 1
  for (uint first = STRETCH; first < key.length; first += STRETCH)
    count += count_before(ranks + first, key.length - first, own, max(key.before, first) - first);
  return count;
}

/* `all` and `heads` start at the window, which has `size` keys. */
INLINE void sort_window(records all, global const uint *heads, uint size, local window_memory *memory) {
  if (thread_index() < WINDOW / LANES) memory->rows[thread_index()] = bounds_of_row(heads, thread_index());
  block_barrier();

  local const row_bounds *rows = memory->rows + warp_index() * WINDOW_ROWS;
  uint first = warp_index() * WINDOW_ROWS * LANES + lane_index();
  int room = (int)size - (int)first;
  records own = records_from(all, first);
  KEY keys[WINDOW_ROWS];
  VALUE values[WINDOW_ROWS];
  uint may_have_tiny = 0;
  EACH(row, WINDOW_ROWS) {
    may_have_tiny |= rows[row].may_have_tiny;
    bool is_wanted = rows[row].may_have_tiny && (int)row * LANES < room;
    keys[row] = is_wanted ? own.keys[row * LANES] : 0;
    values[row] = HAS_VALUES && is_wanted ? own.values[row * LANES] : 0;
  }
  EACH(row, WINDOW_ROWS) (memory->ranks + first)[row * LANES] = ordered(keys[row]);
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (!may_have_tiny) return;

#pragma unroll 1
  for (uint place = first; place < first + WINDOW_ROWS * LANES; place += LANES) {
    standing key = standing_of(*rows++, place);
    memory->shifts[place] = key.length ? rank_in_segment(memory->ranks + place - key.before, key) - key.before : 0;
  }
  EACH(row, WINDOW_ROWS) {
    int shift = (memory->shifts + first)[row * LANES];
    uint place = first + row * LANES + shift;
    if (shift) all.keys[place] = keys[row];
    if (shift && HAS_VALUES) all.values[place] = values[row];
  }
}
