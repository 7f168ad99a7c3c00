/* Work-item functions, and what each kernel's entry point does before the user's code runs. */
#pragma once

template <class Sizes> __device__ inline uint along(const Sizes &sizes, uint axis, uint beyond) {
  return axis == 0 ? sizes.x : axis == 1 ? sizes.y : axis == 2 ? sizes.z : beyond;
}

__device__ inline ulong get_local_id(uint axis) { return along(::threadIdx, axis, 0); }
__device__ inline ulong get_local_size(uint axis) { return along(::blockDim, axis, 1); }
__device__ inline ulong get_group_id(uint axis) { return along(::blockIdx, axis, 0); }
__device__ inline ulong get_num_groups(uint axis) { return along(::gridDim, axis, 1); }
__device__ inline ulong get_global_offset(uint) { return 0; }
__device__ inline uint get_work_dim(const launch_extent &extent) { return extent.dimensions; }

/* Only x can pass 32 bits. */
__device__ inline ulong get_global_id(uint axis) {
  ulong id = get_group_id(axis) * get_local_size(axis) + get_local_id(axis);
  return axis == 0 ? id : uint(id);
}

__device__ inline ulong get_global_size(uint axis, const launch_extent &extent) {
  return axis == 0 ? extent.threads[0] : axis == 1 ? extent.threads[1] : axis == 2 ? extent.threads[2] : 1;
}

/* False for the threads that rounding the grid up to whole blocks added. */
__device__ inline bool is_within(const launch_extent &extent) {
  return (get_global_id(0) < extent.threads[0]) & (uint(get_global_id(1)) < uint(extent.threads[1])) &
         (uint(get_global_id(2)) < uint(extent.threads[2]));
}

__device__ inline void assume_block(uint x, uint y, uint z) {
  __builtin_assume(::blockDim.x == x && ::blockDim.y == y && ::blockDim.z == z);
  __builtin_assume(::threadIdx.x < x && ::threadIdx.y < y && ::threadIdx.z < z);
}

/* Lets the next kernel start up, and waits until the one before has finished and its writes can be seen. */
__device__ inline void follow_previous_kernel() {
#if __CUDA_ARCH__ >= 900
  /* The signal costs about a nanosecond a block, which a large grid wouldn't win back. */
  if (::gridDim.x * ::gridDim.y * ::gridDim.z <= 512) asm volatile("griddepcontrol.launch_dependents;");
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}
