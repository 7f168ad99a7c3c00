#include "sample.h"

/* It has one parameter of each kind, and a block size. */
kernel __attribute__((reqd_work_group_size(4, 1, 1))) void sum(global int *out, pair given, float scale,
                                                               local int *spare) {
  spare[get_local_id(0)] = (given.a + given.b) * scale;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_global_id(0) == 0) *out = spare[0] + spare[1] + spare[2] + spare[3] + table[OPTION];
}

/* Blocks are rounded up for this one, so it shows whether the threads beyond the grid still return at once. */
kernel void answer(global int *out, int added) { *out = 42 + added + (int)get_global_id(0); }
