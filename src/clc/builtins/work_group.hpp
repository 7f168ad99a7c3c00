/* Work-group functions. Each warp works by shuffles, and the warps meet in a little shared memory. */
#pragma once
#include "warp.hpp"

/* One value from each warp. A function passes a barrier before it writes here, since the last one may still read. */
template <class T> __device__ inline T *warp_results() {
  __shared__ T results[warp_lanes];
  return results;
}

__device__ inline int work_group_any(int predicate) { return ::__syncthreads_or(predicate) != 0; }
__device__ inline int work_group_all(int predicate) { return ::__syncthreads_and(predicate) != 0; }

template <class T> __device__ inline T work_group_broadcast(T value, ulong x, ulong y = 0, ulong z = 0) {
  ::__syncthreads();
  if (place_in_block() == place_in_block(x, y, z)) *warp_results<T>() = value;
  ::__syncthreads();
  return *warp_results<T>();
}

/* Combines what the first `count` warps publish, from their last lanes. */
template <class Operation, class T> __device__ __forceinline__ T across_warps(T of_this_warp, uint count) {
  T *results = warp_results<T>();
  ::__syncthreads();
  if (lane_index() == lanes_in_warp() - 1) results[warp_index()] = of_this_warp;
  ::__syncthreads();
  T total = Operation::template identity<T>();
  if (warps_are_whole()) return warp_reduce<Operation>(lane_index() < count ? results[lane_index()] : total);
#pragma unroll 1
  for (uint i = 0; i < count; i++) total = Operation::of(total, results[i]);
  return total;
}

template <class Operation, class T> __device__ __forceinline__ T block_reduce(T x) {
  return across_warps<Operation>(warp_reduce<Operation>(x), warp_count());
}

template <class Operation, class T> __device__ __forceinline__ T block_scan_inclusive(T x) {
  T in_warp = warp_scan_inclusive<Operation>(x);
  return Operation::of(across_warps<Operation>(in_warp, warp_index()), in_warp);
}

template <class Operation, class T> __device__ __forceinline__ T block_scan_exclusive(T x) {
  T in_warp = warp_scan_inclusive<Operation>(x), before = across_warps<Operation>(in_warp, warp_index());
  return Operation::of(before, exclusive_of<Operation>(in_warp));
}

REDUCE_AND_SCAN(work_group, block, add)
REDUCE_AND_SCAN(work_group, block, min)
REDUCE_AND_SCAN(work_group, block, max)
