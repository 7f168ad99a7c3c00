/* Work-item functions, and what each kernel's entry point does before the user's code runs. */
#pragma once
#include "extent.hpp"

template <class Sizes> __device__ inline uint along(const Sizes &sizes, uint axis, uint beyond) {
  return axis == 0 ? sizes.x : axis == 1 ? sizes.y : axis == 2 ? sizes.z : beyond;
}

__device__ inline ulong get_local_id(uint axis) { return along(::threadIdx, axis, 0); }
__device__ inline ulong get_local_size(uint axis) { return along(::blockDim, axis, 1); }
__device__ inline uint get_work_dim(const launch_extent &extent) { return extent.dimensions; }

/* In this launch, without its offset. Only x can pass 32 bits. */
__device__ inline ulong place_in_grid(uint axis) {
  ulong id = ulong(along(::blockIdx, axis, 0)) * get_local_size(axis) + get_local_id(axis);
  return axis == 0 ? id : uint(id);
}

__device__ inline ulong get_global_offset(uint axis, const launch_extent &extent) {
  return offset_along(extent, axis) - part_along(extent, axis).threads_before;
}

__device__ inline ulong get_global_id(uint axis, const launch_extent &extent) {
  return place_in_grid(axis) + offset_along(extent, axis);
}

__device__ inline ulong get_global_size(uint axis, const launch_extent &extent) {
  return axis == 0 ? extent.threads[0] : axis == 1 ? extent.threads[1] : axis == 2 ? extent.threads[2] : 1;
}

/* False for the threads that rounding the grid up to whole blocks added. */
__device__ inline bool is_within(const launch_extent &extent) {
  return (place_in_grid(0) < extent.threads[0]) & (uint(place_in_grid(1)) < uint(extent.threads[1])) &
         (uint(place_in_grid(2)) < uint(extent.threads[2]));
}

__device__ inline void assume_block(uint x, uint y, uint z) {
  __builtin_assume(::blockDim.x == x && ::blockDim.y == y && ::blockDim.z == z);
  __builtin_assume(::threadIdx.x < x && ::threadIdx.y < y && ::threadIdx.z < z);
}

/* Whether this thread is to run the kernel. The entry point asks only if the launch has flags, which most large ones
 * don't. */
template <bool TakesAnyBlock, bool MayLoadReadOnly> __device__ inline bool begin_kernel(const launch_extent &extent) {
  /* Read again, as a byte, so that ptxas does the entry point's test in its quicker uniform registers. */
  uchar flags = *(const uchar *)&extent.flags;
  bool only_starts_early = (flags & ~launched::EXTENT_SIGNALS) == launched::EXTENT_WAITS;
  if (TakesAnyBlock && !only_starts_early && !is_within(extent)) return false;
#if __CUDA_ARCH__ >= 900
  /* Signalling first would let a whole queue of kernels in, whose blocks pile up on the first multiprocessors to come
   * free. */
  if (flags & launched::EXTENT_WAITS) asm volatile("griddepcontrol.wait;" : : : "memory");
  if (flags & launched::EXTENT_SIGNALS) asm volatile("griddepcontrol.launch_dependents;");

  /* ptxas moves read-only loads (ld.global.nc) ahead of the wait, where they see stale data. It can't move them ahead
   * of a branch on a reading of the clock, which is never taken since there are at most 3 dimensions. */
  if (MayLoadReadOnly) {
    uint now;
    asm volatile("mov.u32 %0, %%clock;" : "=r"(now) : : "memory");
    return (now & extent.dimensions & ~3u) == 0;
  }
#endif
  return true;
}
