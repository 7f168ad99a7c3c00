/* The radix sort for a GPU, where no block waits for another. */
typedef ulong place;
#include "count_runs.cl"
#include "sort_short.cl"

/* One pass, after count_runs. Each block goes through its run a tile at a time. */
KERNEL void sort_runs(SORT_PARAMETERS, uint pass, ulong run_length, global const uint *run_counts,
                      local ulong *local_memory) {
  local tile_memory *memory = (local tile_memory *)local_memory;
  place_run(memory->offsets, run_counts);
  place next = memory->offsets[thread_index()];
  ulong start = get_group_id(0) * run_length, end = min(start + run_length, count);
  for (; start < end; start += TILE) {
    tile here = tile_at(SOURCE_OF(pass), start, end, ROWS, pass);
    reset_tile(memory);
    block_barrier();
    uint digits[BATCHES], own = count_tile(digits, here, memory);
    move_tile(TARGET_OF(pass), next - rank_tile(digits, own, here, memory), here, memory);
    next += own;
  }
}
