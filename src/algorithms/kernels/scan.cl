/* A scan. A slice is scanned on its own, and the total before it is added as it is written. */
#include "slice.cl"

typedef PACK_OF(total) stage_item;
typedef PACK_OF(TO_STORED) to_pack;
#define STAGE_ITEM_ELEMENTS PACK

typedef struct {
  stage_item rows[ROWS];
} slice;

INLINE void load_slice(slice *held, input in, extent part, uint room) {
  pack packs[ROWS];
  EACH_ROW(row, part) packs[row] = load_pack(in, part.first, room, row);
  EACH_ROW(row, part) EACH(j, PACK) {
    bool exists = has_element(room, row, j);
    held->rows[row].at[j] = exists ? total_of(VARIABLES_OF(in, packs[row], part.first, row, j)) : identity();
  }
}

/* Scans one row in place, going on from `before_row`. Gives the total up to its end. */
INLINE total scan_row(stage_item *items, total before_row, local block_memory *memory) {
  total own = items->at[0];
  EACH(j, PACK - 1) own = combine(own, items->at[j + 1]);
  total through_lane = scan_lanes(own, memory), below = total_below(through_lane, 1, memory);
  total running = lane_index() ? combine(before_row, below) : before_row;
  EACH(j, PACK) {
    total next = combine(running, items->at[j]);
    items->at[j] = EXCLUSIVE ? running : next;
    running = next;
  }
  return combine(before_row, total_in_lane(through_lane, LANES - 1, memory));
}

INLINE total read_slice(slice *held, input in, extent part, local block_memory *memory) {
  if (part.whole && in.aligned) load_slice(held, in, part, WHOLE);
  else load_slice(held, in, part, part.room);
  total sum = identity();
  EACH_ROW(row, part) sum = scan_row(&held->rows[row], sum, memory);
  return sum;
}

INLINE void stage_slice(local stage_item *stage, const slice *held, input in, extent part, local block_memory *memory) {
  EACH_ROW(row, part) (stage + lane_index())[row * LANES] = held->rows[row];
  lane_barrier();
}

INLINE to_pack finish_pack(total before, stage_item staged) {
  to_pack results;
  EACH(j, PACK) results.at[j] = TO_WRITE(combine(before, staged.at[j]));
  return results;
}

INLINE void write_slice(output out, local const stage_item *stage, extent part, total before, total own) {
  if (part.whole && (size_t)out.to % sizeof(to_pack) == 0) {
    global to_pack *to = (global to_pack *)(out.to + part.first);
    EACH_ROW(row, part) to[row * LANES] = finish_pack(before, (stage + lane_index())[row * LANES]);
    return;
  }
  /* One element for each lane at a time, which needs no alignment. */
  ulong start = part.first - lane_index() * PACK;
  uint length = elements_from(start, out.room, part.rows * ROW);
  for (uint at = lane_index(); at < length; at += LANES)
    out.to[start + at] = TO_WRITE(combine(before, stage[at / PACK].at[at % PACK]));
}

#include "tiles.cl"
