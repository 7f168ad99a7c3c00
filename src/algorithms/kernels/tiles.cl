/* The kernels of a scan, selection or reduction by key on a GPU. They take the input a tile at a time, and differ in
 * how a tile learns the total of all that comes before it. Each warp has a slice of the tile, which goes through three
 * steps. The file that includes this defines them, and the types `slice` and `stage_item`:
 *
 *   read_slice    loads it into registers, and gives its total
 *   stage_slice   moves its results into the warp's part of local memory
 *   write_slice   writes those out, once the total before them is known */
#pragma once

#define WARP_STAGE(rows) (stage + warp_index() * (rows)*ROW / STAGE_ITEM_ELEMENTS)

#if !CHAINS

/* Each block takes one run, and waits for no other. Its tiles are short, which spreads a small input widely. */
KERNEL void process_runs(INPUT_PARAMETERS, ulong run_length, global const total *run_totals, OUTPUT_PARAMETERS,
                         local stage_item *stage) {
  local block_memory memory;
  input in = INPUT;
  output out = OUTPUT;
  uint run = get_group_id(0);
  ulong start = run * run_length, end = min(start + run_length, count);
  total before_run = run ? fold_first_runs(in, run_totals, run, start, &memory) : nothing();
  total within_run = nothing(); /* kept apart, so that a large total doesn't swallow small ones */
  for (; start < end; start += RUN_ROWS * ROW * WARPS) {
    slice held;
    extent part = slice_of(start, RUN_ROWS, count);
    total own = read_slice(&held, in, part, &memory);
    stage_slice(WARP_STAGE(RUN_ROWS), &held, in, part, &memory);
    block_totals totals = scan_warps(in, own, &memory);
    total before = combine(in, before_run, combine(in, within_run, totals.before_warp));
    write_slice(in, out, WARP_STAGE(RUN_ROWS), part, before, own);
    within_run = combine(in, within_run, totals.all);
    lane_barrier();
  }
  if (end == count) write_end(in, out, combine(in, before_run, within_run));
}

#else
#include "look_back.cl"

/* A block works on two tiles at once. It reads one and publishes its total before it looks back for the other, which
 * waits in local memory. By then the earlier tiles have had time to publish theirs, so that a block seldom waits.
 * The chain starts as zeros. */
KERNEL void process_chain(INPUT_PARAMETERS, global chain *shared_chain, OUTPUT_PARAMETERS, local stage_item *stage) {
  local block_memory memory;
  input in = INPUT;
  output out = OUTPUT;
  global link *links = (global link *)(shared_chain + 1);
  const ulong length = ROWS * ROW * WARPS;
  const uint tiles = (count + length - 1) / length;
  struct {
    uint number;
    total own;
    block_totals totals;
  } fresh = {tiles}, staged = {tiles};

  if (thread_index() == 0) memory.tile = take_tile(&shared_chain->next_tile);
  block_barrier();
  fresh.number = memory.tile;
  for (;;) {
    slice held = {0};
    extent part = slice_of(fresh.number * length, ROWS, count);
    if (fresh.number < tiles) {
      if (HAS_FROM) prefetch_tile(in.from, sizeof *in.from, fresh.number + TILES_AHEAD, length, count);
      if (HAS_WITH) prefetch_tile(in.with, sizeof *in.with, fresh.number + TILES_AHEAD, length, count);
      if (HAS_KEYS) prefetch_tile(in.keys, sizeof *in.keys, fresh.number + TILES_AHEAD, length, count);
      fresh.own = read_slice(&held, in, part, &memory);
      fresh.totals = scan_warps(in, fresh.own, &memory);
      if (thread_index() == BLOCK - 1) {
        publish(&links[fresh.number], LINK_OWN_TOTAL, fresh.totals.all);
        memory.tile = take_tile(&shared_chain->next_tile);
      }
    } else {
      block_barrier(); /* as scan_warps does, or before_tile could change while slower warps still read it */
    }
    if (warp_index() == 0 && staged.number < tiles) {
      total before = look_back(in, links, staged.number, &memory), through = combine(in, before, staged.totals.all);
      if (lane_index() == 0) {
        publish(&links[staged.number], LINK_RUNNING_TOTAL, through);
        memory.before_tile = before;
      }
      if (staged.number == tiles - 1) write_end(in, out, through);
    }
    block_barrier();

    if (staged.number < tiles)
      write_slice(in, out, WARP_STAGE(ROWS), slice_of(staged.number * length, ROWS, count),
                  combine(in, memory.before_tile, staged.totals.before_warp), staged.own);
    if (fresh.number >= tiles) return;
    staged = fresh;
    fresh.number = memory.tile;
    lane_barrier();
    stage_slice(WARP_STAGE(ROWS), &held, in, part, &memory);
  }
}

#endif
