/* Reads through a restrict pointer may become read-only loads (ld.global.nc), which ptxas is free to move ahead of
 * follow_previous_kernel(), where they would see stale data. It can't move them ahead of a branch that waits for a
 * reading of the clock. This is always true, since there are at most 3 dimensions. */
#pragma once

__device__ inline bool hold_loads_back(const launch_extent &extent) {
  uint now = 0;
#if __CUDA_ARCH__ >= 900
  asm volatile("mov.u32 %0, %%clock;" : "=r"(now) : : "memory");
#endif
  return (now & uint(extent.dimensions) & ~3u) == 0;
}
