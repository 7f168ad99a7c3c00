/* What the sub-group and work-group functions are made of. A sub-group is a warp, and the last of a block may be
 * partial. A mask may name lanes that don't exist, but a value read from one is garbage. */
#pragma once
#include "common.hpp"
#include "fp16.hpp"
#include "integer.hpp"
#include "linear_id.hpp"

enum : uint { warp_lanes = 32, whole_warp = ~0u };

__device__ inline uint lane_index() { return place_in_block() % warp_lanes; }
__device__ inline uint warp_index() { return place_in_block() / warp_lanes; }
__device__ inline uint warp_count() { return (block_threads() + warp_lanes - 1) / warp_lanes; }

/* The first test is the same for the whole block, and is known when the kernel requires a block size. */
__device__ inline bool warps_are_whole() { return block_threads() % warp_lanes == 0; }
__device__ inline uint lanes_in_warp() {
  return warps_are_whole() ? warp_lanes : min(block_threads() - warp_index() * warp_lanes, uint(warp_lanes));
}

/* ---- Moving values of any size between lanes ---- */

template <class T, class Move> __device__ __forceinline__ T move_by_words(T value, Move move) {
  uint words[(sizeof(T) + 3) / 4] = {};
  ::memcpy(words, &value, sizeof value);
#pragma unroll
  for (uint &word : words) word = move(word);
  ::memcpy(&value, words, sizeof value);
  return value;
}

#define SHUFFLE(name, intrinsic)                                                               \
  template <class T> __device__ __forceinline__ T name(uint lanes, T value, uint operand) {    \
    return move_by_words(value, [=](uint word) { return ::intrinsic(lanes, word, operand); }); \
  }
SHUFFLE(from_lane, __shfl_sync)
SHUFFLE(from_lane_below, __shfl_up_sync)
SHUFFLE(from_lane_above, __shfl_down_sync)
SHUFFLE(from_lane_across, __shfl_xor_sync)

/* ---- Operations, each with the value that leaves its other operand as it is ---- */

/* The type that arithmetic is done in, so that integers wrap. */
template <class T> __device__ inline auto wrapping(T x) {
  if constexpr (!is_real<T>) return 1u * unsigned_like<T>(x);
  else return x;
}

struct op_add {
  template <class T> __device__ static T of(T a, T b) { return T(wrapping(a) + wrapping(b)); }
  template <class T> __device__ static T identity() { return number_cast<T>(0); }
};
struct op_mul {
  template <class T> __device__ static T of(T a, T b) { return T(wrapping(a) * wrapping(b)); }
  template <class T> __device__ static T identity() { return number_cast<T>(1); }
};
struct op_min {
  template <class T> __device__ static T of(T a, T b) { return min(a, b); }
  template <class T> __device__ static T identity() {
    if constexpr (!is_real<T>) return highest<T>;
    else return number_cast<T>(INFINITY);
  }
};
struct op_max {
  template <class T> __device__ static T of(T a, T b) { return max(a, b); }
  template <class T> __device__ static T identity() {
    if constexpr (!is_real<T>) return lowest<T>;
    else return number_cast<T>(-INFINITY);
  }
};

/* From sm_80 on, one instruction reduces integers of up to 32 bits. */
template <class Operation, class T> constexpr bool reduces_at_once = false;
#if __CUDA_ARCH__ >= 800
#define REDUCE_AT_ONCE(name, Word)                                                                 \
  template <class T> constexpr bool reduces_at_once<op_##name, T> = !is_real<T> && sizeof(T) <= 4; \
  template <class T> __device__ inline T reduce_at_once(op_##name, uint lanes, T x) {              \
    return T(::__reduce_##name##_sync(lanes, Word(x)));                                            \
  }
REDUCE_AT_ONCE(add, uint)
REDUCE_AT_ONCE(min, +)
REDUCE_AT_ONCE(max, +)
#endif

/* ---- Reductions and scans that every lane of the warp takes part in ---- */

template <class Operation, class T> __device__ __forceinline__ T warp_scan_inclusive(T x) {
#pragma unroll
  for (uint distance = 1; distance < warp_lanes; distance *= 2) {
    T below = from_lane_below(whole_warp, x, distance);
    if (lane_index() >= distance) x = Operation::of(below, x);
  }
  return x;
}

template <class Operation, class T> __device__ __forceinline__ T exclusive_of(T inclusive) {
  T below = from_lane_below(whole_warp, inclusive, 1);
  return lane_index() ? below : Operation::template identity<T>();
}

template <class Operation, class T> __device__ __forceinline__ T warp_scan_exclusive(T x) {
  return exclusive_of<Operation>(warp_scan_inclusive<Operation>(x));
}

/* Over each run of `cluster` lanes, a power of two, in a whole warp. */
template <class Operation, class T> __device__ __forceinline__ T butterfly(T x, uint cluster) {
#pragma unroll
  for (uint distance = warp_lanes / 2; distance; distance /= 2)
    if (distance < cluster) x = Operation::of(x, from_lane_across(whole_warp, x, distance));
  return x;
}

template <class Operation, class T> __device__ __forceinline__ T warp_reduce(T x) {
  if constexpr (reduces_at_once<Operation, T>) return reduce_at_once(Operation(), whole_warp, x);
  else if (warps_are_whole()) return butterfly<Operation>(x, warp_lanes);
  else return from_lane(whole_warp, warp_scan_inclusive<Operation>(x), lanes_in_warp() - 1);
}

/* Defines stem_reduce_add, stem_scan_inclusive_add and stem_scan_exclusive_add from templates with another stem. */
#define REDUCE_AND_SCAN(stem, templates, name)                                        \
  template <class T> __device__ __forceinline__ T stem##_reduce_##name(T x) {         \
    return templates##_reduce<op_##name>(x);                                          \
  }                                                                                   \
  template <class T> __device__ __forceinline__ T stem##_scan_inclusive_##name(T x) { \
    return templates##_scan_inclusive<op_##name>(x);                                  \
  }                                                                                   \
  template <class T> __device__ __forceinline__ T stem##_scan_exclusive_##name(T x) { \
    return templates##_scan_exclusive<op_##name>(x);                                  \
  }
