/* A selection. Each warp packs what it keeps, and its total is how many that is. */
#include "slice.cl"

typedef TO_STORED stage_item;
#define STAGE_ITEM_ELEMENTS 1

typedef struct {
  pack packs[ROWS];
  ulong kept; /* a bit for each element */
} slice;

INLINE void load_slice(slice *held, input in, extent part, uint room) {
  EACH_ROW(row, part) held->packs[row] = load_pack(in, part.first, room, row);
  held->kept = 0;
  EACH_ROW(row, part) EACH(j, PACK) {
    bool kept = has_element(room, row, j) && keep_element(VARIABLES_OF(in, held->packs[row], part.first, row, j));
    held->kept |= (ulong)kept << (row * PACK + j);
  }
}

INLINE total read_slice(slice *held, input in, extent part, local block_memory *memory) {
  if (part.whole && in.aligned) load_slice(held, in, part, WHOLE);
  else load_slice(held, in, part, part.room);
  return lane_read(lane_running_sum(popcount(held->kept), &memory->lanes), LANES - 1, &memory->lanes);
}

INLINE void stage_slice(local stage_item *stage, const slice *held, input in, extent part, local block_memory *memory) {
  EACH_ROW(row, part) {
    uint kept = (uint)(held->kept >> row * PACK) % (1u << PACK);
    uint through_lane = lane_running_sum(popcount(kept), &memory->lanes);
    local stage_item *next = stage + (through_lane - popcount(kept));
    EACH(j, PACK) {
#if COPIES_BITS
      if (kept >> j & 1) *next = held->packs[row].x.at[j];
#else
      if (kept >> j & 1) *next = TO_WRITE(map_element(VARIABLES_OF(in, held->packs[row], part.first, row, j)));
#endif
      next += kept >> j & 1;
    }
    stage += lane_read(through_lane, LANES - 1, &memory->lanes);
  }
  lane_barrier();
}

INLINE void write_slice(input in, output out, local const stage_item *stage, extent part, total before, total own) {
  global TO_STORED *to = out.to + before;
  int fitting = elements_from(before, out.room, own);
  /* Starting short of the first element lets each round of stores fill whole cache lines. */
  int at = (int)lane_index() - (int)((size_t)to / sizeof *to % LANES);
  if (at >= 0 && at < fitting) to[at] = stage[at];
#pragma unroll 4
  for (at += LANES; at < fitting; at += LANES) to[at] = stage[at];
}

#include "tiles.cl"
