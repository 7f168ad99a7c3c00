/* The work-item functions that OpenCL C 2.0 added. */
#pragma once

__device__ inline uint block_threads() { return ::blockDim.x * ::blockDim.y * ::blockDim.z; }
__device__ inline uint place_in_block(uint x, uint y, uint z) { return (z * ::blockDim.y + y) * ::blockDim.x + x; }
__device__ inline uint place_in_block() { return place_in_block(::threadIdx.x, ::threadIdx.y, ::threadIdx.z); }

__device__ inline ulong get_local_linear_id() { return place_in_block(); }

/* A launch's blocks are all of one size. */
__device__ inline ulong get_enqueued_local_size(uint axis) {
  return axis == 0 ? ::blockDim.x : axis == 1 ? ::blockDim.y : axis == 2 ? ::blockDim.z : 1;
}

/* It counts from 0 whatever the global offset is. */
__device__ inline ulong get_global_linear_id(const launch_extent &extent) {
  ulong x = ulong(::blockIdx.x) * ::blockDim.x + ::threadIdx.x;
  uint y = ::blockIdx.y * ::blockDim.y + ::threadIdx.y, z = ::blockIdx.z * ::blockDim.z + ::threadIdx.z;
  return (z * extent.threads[1] + y) * extent.threads[0] + x;
}
