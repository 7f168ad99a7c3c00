/* The parts of a reduction or scan of segments that work on elements. segments.cl has those that work on offsets.
 *
 * The work is cut into runs of equal length, whatever the segments' lengths are. A block is one warp, and takes one
 * run, a slice at a time. There are two launches, so that no block waits for another. The first totals each run's tail,
 * which is what follows its last head, the first element of a segment. From the tails, the second learns what its run's
 * unfinished segment holds so far. A reduction then leaves out the tail, and so reads each element only once.
 *
 * A slice is loaded a row at a time into local memory, where each lane then has a share of neighbouring elements. A
 * CPU's block is one thread, which simply goes from head to head. */
#pragma once
#include "totals.cl"

#define SHARE 16
#define SLICE (LANES * SHARE)
#define OFFSET_ROWS (HAS_SHORT_SEGMENTS ? 8 : 4) /* loads in flight for each lane */
#define OFFSET_BATCH (OFFSET_ROWS * LANES)
#define MOST_MARKED (SLICE + OFFSET_BATCH) /* boundaries for which a reduction scans a slice once */

/* The first launch leaves each run's tail in an array of these, which is long enough for a warp to read whole ones. */
#define RUN_BATCH (64 / sizeof(total) < 16 ? 64 / sizeof(total) : 16)
typedef struct __attribute__((aligned(16))) {
  total of_run[RUN_BATCH];
} tail_batch;

typedef struct {
  total stage[SLICE + SLICE / 32];
  union {
    uchar of_element[SLICE];
    uint4 of_lane[LANES];
  } heads;
  ushort places[SCANS ? 1 : 1 + MOST_MARKED]; /* of the boundaries in the slice, after one that is no place */
  block_memory block;
} slice_memory;

/* The gaps keep the lanes' shares in different banks. */
INLINE local total *staged(local slice_memory *memory, uint place) { return &memory->stage[place + place / 32]; }
INLINE local total *own_share(local slice_memory *memory) { return staged(memory, lane_index() * SHARE); }
INLINE local total *own_place(local slice_memory *memory, uint row) {
  return staged(memory, row * LANES) + lane_index();
}

/* Starts to fetch the slice after the one at `start`. */
INLINE void prefetch_next_slice(global const void *array, uint element_bytes, ulong start, ulong end) {
  prefetch_elements(array, element_bytes, start + SLICE, end, SLICE);
}

/* Stages the totals of the slice at `start`, with nothing for the elements that aren't from `first` to `end`. */
INLINE void stage_slice(input in, ulong start, ulong first, ulong end, local slice_memory *memory) {
  if (HAS_FROM) prefetch_next_slice(in.from, sizeof *in.from, start, end);
  if (HAS_WITH) prefetch_next_slice(in.with, sizeof *in.with, start, end);
  uint low = elements_from(start, first, SLICE), high = elements_from(start, end, SLICE);
  total held[SHARE];
  if (low == 0 && high == SLICE) {
    EACH(row, SHARE) held[row] = total_of(in, VARIABLES_AT(in, start + lane_index() + row * LANES));
  } else if (low < high) {
    /* Reading the nearest element that exists leaves no branches between the loads. */
    EACH(row, SHARE) {
      uint place = row * LANES + lane_index(), nearest = clamp(place, low, high - 1);
      total element = total_of(in, VARIABLES_AT(in, start + nearest));
      held[row] = place == nearest ? element : nothing();
    }
  } else {
    EACH(row, SHARE) held[row] = nothing();
  }
  lane_barrier();
  EACH(row, SHARE) *own_place(memory, row) = held[row];
  lane_barrier();
}

/* Gives a bit for each head that has been marked in this lane's share, and clears the marks. */
INLINE uint take_heads(local slice_memory *memory) {
  lane_barrier();
  uint4 marks = memory->heads.of_lane[lane_index()];
  memory->heads.of_lane[lane_index()] = 0;
  lane_barrier();
  uint4 nibbles = marks * 0x01020408u >> 24; /* gathers the lowest bit of each byte */
  return nibbles.x | nibbles.y << 4 | nibbles.z << 8 | nibbles.w << 12;
}

/* Slices start at whole rows, so that their loads are aligned. */
INLINE ulong first_slice(ulong element) { return element / LANES * LANES; }

#if BLOCK == 1
#if defined(KEEPS_ORDER) || defined(FINDS_INDEX) || !WORK_IS_FLOATING
#define SLICES_AT_ONCE 1
INLINE total fold_slices(input in, ulong first, uint slices) {
  total sum = nothing();
  EACH(j, SLICE) sum = combine(in, sum, total_of(in, VARIABLES_AT(in, first + j)));
  return sum;
}
#else
/* No compiler reorders floating sums. With a total for each place in a slice, it can still add whole vectors. */
#define SLICES_AT_ONCE 32
INLINE total fold_slices(input in, ulong first, uint slices) {
  total sums[SLICE];
  EACH(j, SLICE) sums[j] = nothing();
  for (; slices; slices--, first += SLICE)
    EACH(j, SLICE) sums[j] = combine(in, sums[j], total_of(in, VARIABLES_AT(in, first + j)));
  EACH(j, 4) sums[j] = combine(in, combine(in, sums[j], sums[j + 8]), combine(in, sums[j + 4], sums[j + 12]));
  return combine(in, combine(in, sums[0], sums[2]), combine(in, sums[1], sums[3]));
}
#endif

/* Whole slices are totalled by themselves, which lets their sums overlap and keeps the rounding small. */
INLINE total fold_stretch(input in, ulong first, ulong end, local slice_memory *memory) {
  total sum = nothing();
  while (first + SLICE <= end) {
    uint slices = min((end - first) / SLICE, (ulong)SLICES_AT_ONCE);
    sum = combine(in, sum, fold_slices(in, first, slices));
    first += slices * SLICE;
  }
  for (; first < end; first++) sum = combine(in, sum, total_of(in, VARIABLES_AT(in, first)));
  return sum;
}
#else
INLINE total fold_stretch(input in, ulong first, ulong end, local slice_memory *memory) {
  total sum = nothing();
  for (ulong start = first_slice(first); first < end && start < end; start += SLICE) {
    stage_slice(in, start, first, end, memory);
    total own = own_share(memory)[0];
    EACH(j, SHARE - 1) own = combine(in, own, own_share(memory)[j + 1]);
    sum = combine(in, sum, fold_lanes(in, own, &memory->block));
  }
  return sum;
}
#endif

/* The total so far of a segment whose head is in run `first`, at the start of this block's run. */
INLINE total carry_into_run(input in, global const total *tails, ulong first, local slice_memory *memory) {
  uint own_run = get_group_id(0), first_run = min(first, (ulong)own_run);
  total sum = nothing();
  for (uint start = first_run / RUN_BATCH; first_run < own_run && start * RUN_BATCH < own_run; start += LANES) {
    uint batch = start + lane_index();
    tail_batch loaded = ((global const tail_batch *)tails)[batch];
    total own = nothing();
    EACH(j, RUN_BATCH) {
      uint run = batch * RUN_BATCH + j;
      if (run >= first_run && run < own_run) own = combine(in, own, loaded.of_run[j]);
    }
    sum = combine(in, sum, fold_lanes(in, own, &memory->block));
  }
  return combine(in, starting_total(in), sum);
}

/* Replaces each staged total by the result of a scan. For a reduction it becomes the total of all that comes before it
 * in its segment, and at a head the total of the whole segment before. Gives what carries over to the next slice. */
INLINE total scan_slice(input in, uint heads, total carry, local slice_memory *memory) {
  total items[SHARE], own = nothing();
  EACH(j, SHARE) {
    items[j] = own_share(memory)[j];
    own = combine(in, heads >> j & 1 ? starting_total(in) : own, items[j]);
  }

  /* A lane takes in the lanes below it as far as the nearest with a head. */
  uint headed = lane_ballot(heads != 0, &memory->block.lanes) & UINT_MAX >> (31 - lane_index());
  uint reach = lane_index() - (headed ? 31 - clz(headed) : 0);
  EACH(step, LANE_BITS) {
    total below = total_below(own, 1u << step, &memory->block);
    if (reach >= 1u << step) own = combine(in, below, own);
  }
  if (!headed) own = combine(in, carry, own);

  total below = total_below(own, 1, &memory->block), running = lane_index() ? below : carry;
  EACH(j, SHARE) {
    total before = heads >> j & 1 ? starting_total(in) : running, through = combine(in, before, items[j]);
    own_share(memory)[j] = !SCANS ? running : EXCLUSIVE ? before : through;
    running = through;
  }
  lane_barrier();
  return total_in_lane(own, LANES - 1, &memory->block);
}
