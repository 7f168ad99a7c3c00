/* A reduction: total_runs, unless the input is short, and then one block of this. */
#include "fold.cl"

KERNEL void reduce(INPUT_PARAMETERS, uint runs, global const total *run_totals, global uchar *to, ulong to_offset) {
  local block_memory memory;
  bool is_tiny = REAL_WARPS && count <= RUN_ROWS * ROW * WARPS; /* with all its rows, one warp would do all the work */
  total result = is_tiny ? fold_run(INPUT, 0, count, RUN_ROWS, &memory)
                         : fold_first_runs(INPUT, run_totals, runs, count, &memory);
  if (thread_index() != 0) return;
#ifdef FINDS_INDEX
  *(global TO_STORED *)(to + to_offset) = (TO_STORED)result.index;
#else
  *(global TO_STORED *)(to + to_offset) = TO_WRITE(result);
#endif
}
