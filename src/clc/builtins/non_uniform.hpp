/* The sub-group functions that only some work-items may reach: votes, ballots, shuffles, and clustered and non-uniform
 * arithmetic. They work among the active lanes, which are those that reach the call together. */
#pragma once
#include "warp.hpp"

/* The last parameter of each. A checked twin, whose lanes may have parted, passes its own mask. */
#define ACTIVE_LANES uint active = ::__activemask()

/* See the pass rejoin_lanes. */
__device__ inline uint active_lanes() { return ::__activemask(); }
__device__ inline void rejoin(uint lanes) {
  ::__syncwarp(lanes);
#if __CUDA_ARCH__ >= 900
  /* In a kernel that calls printf or another file, ptxas lets them go on apart after that. It must join a whole warp
   * for an aligned instruction, and this one needs neither memory nor a barrier. */
  if (lanes == whole_warp)
    asm volatile("{ .reg .b32 unused; movmatrix.sync.aligned.m8n8.trans.b16 unused, %0; }" : : "r"(lanes));
#endif
}

__device__ inline uint lowest_lane(uint lanes) { return ::__ffs(lanes) - 1; }
__device__ inline uint highest_lane(uint lanes) { return 31 - ::__clz(lanes); }
__device__ inline uint lanes_below() { return (1u << lane_index()) - 1; }
__device__ inline uint lanes_up_to_here() { return (2u << lane_index()) - 1; }
__device__ inline uint existing_lanes() { return whole_warp >> (warp_lanes - lanes_in_warp()); }
__device__ inline uint lanes_in_cluster(uint cluster) {
  return cluster >= warp_lanes ? whole_warp : ((1u << cluster) - 1) << (lane_index() & -cluster);
}

/* ---- Shuffles ---- */

#define ACTIVE_SHUFFLE(name, from)                                                        \
  template <class T> __device__ __forceinline__ T name(T x, uint operand, ACTIVE_LANES) { \
    return from(active, x, operand);                                                      \
  }
ACTIVE_SHUFFLE(sub_group_shuffle, from_lane)
ACTIVE_SHUFFLE(sub_group_shuffle_xor, from_lane_across)
ACTIVE_SHUFFLE(sub_group_shuffle_up, from_lane_below)
ACTIVE_SHUFFLE(sub_group_shuffle_down, from_lane_above)
ACTIVE_SHUFFLE(sub_group_non_uniform_broadcast, from_lane)

template <class T> __device__ __forceinline__ T sub_group_broadcast_first(T x, ACTIVE_LANES) {
  return from_lane(active, x, lowest_lane(active));
}

/* ---- Votes and ballots ---- */

__device__ inline int sub_group_elect(ACTIVE_LANES) { return lane_index() == lowest_lane(active); }
__device__ inline int sub_group_non_uniform_any(int predicate, ACTIVE_LANES) { return ::__any_sync(active, predicate); }
__device__ inline int sub_group_non_uniform_all(int predicate, ACTIVE_LANES) { return ::__all_sync(active, predicate); }
template <class T> __device__ inline int sub_group_non_uniform_all_equal(T x, ACTIVE_LANES) {
  return sub_group_non_uniform_all(x == sub_group_broadcast_first(x, active), active);
}

using ballot = vec<uint, 4>;
__device__ inline ballot sub_group_ballot(int predicate, ACTIVE_LANES) { return {{::__ballot_sync(active, predicate)}}; }
__device__ inline ballot get_sub_group_eq_mask() { return {{1u << lane_index()}}; }
__device__ inline ballot get_sub_group_lt_mask() { return {{lanes_below()}}; }
__device__ inline ballot get_sub_group_le_mask() { return {{lanes_up_to_here()}}; }
__device__ inline ballot get_sub_group_gt_mask() { return {{existing_lanes() & ~lanes_up_to_here()}}; }
__device__ inline ballot get_sub_group_ge_mask() { return {{existing_lanes() & ~lanes_below()}}; }

__device__ inline int sub_group_ballot_bit_extract(ballot bits, uint lane) {
  return bits.lane[0] >> lane % warp_lanes & 1;
}
__device__ inline int sub_group_inverse_ballot(ballot bits) { return sub_group_ballot_bit_extract(bits, lane_index()); }
__device__ inline uint sub_group_ballot_bit_count(ballot bits) { return ::__popc(bits.lane[0]); }
__device__ inline uint sub_group_ballot_inclusive_scan(ballot bits) {
  return ::__popc(bits.lane[0] & lanes_up_to_here());
}
__device__ inline uint sub_group_ballot_exclusive_scan(ballot bits) { return ::__popc(bits.lane[0] & lanes_below()); }
__device__ inline uint sub_group_ballot_find_lsb(ballot bits) { return lowest_lane(bits.lane[0]); }
__device__ inline uint sub_group_ballot_find_msb(ballot bits) { return highest_lane(bits.lane[0]); }

/* ---- Arithmetic ---- */

#define BIT_OPERATION(name, symbol, neutral)                                   \
  struct op_##name {                                                           \
    template <class T> __device__ static T of(T a, T b) { return a symbol b; } \
    template <class T> __device__ static T identity() { return T(neutral); }   \
  };
BIT_OPERATION(and, &, -1)
BIT_OPERATION(or, |, 0)
BIT_OPERATION(xor, ^, 0)

/* Scans the `peers` of this lane, which are some of the `active` ones. Each lane points to the peer before the run that
 * it has summed so far. Taking that peer's sum and pointer doubles the run. */
template <class Operation, class T> __device__ inline T scan_peers(T x, uint active, uint peers) {
  constexpr uint none = ~0u;
  uint before = highest_lane(peers & lanes_below());
#pragma unroll
  for (uint run = 1; run < warp_lanes; run *= 2) {
    uint source = before == none ? lane_index() : before;
    T earlier = from_lane(active, x, source);
    if (before != none) x = Operation::of(earlier, x);
    before = from_lane(active, before, source);
  }
  return x;
}

template <class Operation, class T> __device__ __forceinline__ T active_scan_exclusive(T x, uint active) {
  uint earlier = active & lanes_below();
  x = from_lane(active, scan_peers<Operation>(x, active, active), earlier ? highest_lane(earlier) : lane_index());
  return earlier ? x : Operation::template identity<T>();
}

template <class Operation, class T> __device__ __forceinline__ T active_reduce(T x, uint cluster, uint active) {
  if constexpr (reduces_at_once<Operation, T>)
    if (cluster >= warp_lanes) return reduce_at_once(Operation(), active, x);
  if (active == whole_warp) return butterfly<Operation>(x, cluster);
  uint peers = active & lanes_in_cluster(cluster);
  return from_lane(active, scan_peers<Operation>(x, active, peers), highest_lane(peers));
}

#define NON_UNIFORM(name)                                                                                              \
  template <class T> __device__ __forceinline__ T sub_group_non_uniform_reduce_##name(T x, ACTIVE_LANES) {             \
    return active_reduce<op_##name>(x, warp_lanes, active);                                                            \
  }                                                                                                                    \
  template <class T> __device__ __forceinline__ T sub_group_non_uniform_scan_inclusive_##name(T x, ACTIVE_LANES) {     \
    return scan_peers<op_##name>(x, active, active);                                                                   \
  }                                                                                                                    \
  template <class T> __device__ __forceinline__ T sub_group_non_uniform_scan_exclusive_##name(T x, ACTIVE_LANES) {     \
    return active_scan_exclusive<op_##name>(x, active);                                                                \
  }                                                                                                                    \
  template <class T> __device__ __forceinline__ T sub_group_clustered_reduce_##name(T x, uint cluster, ACTIVE_LANES) { \
    return active_reduce<op_##name>(x, cluster, active);                                                               \
  }
NON_UNIFORM(add)
NON_UNIFORM(mul)
NON_UNIFORM(min)
NON_UNIFORM(max)
NON_UNIFORM(and)
NON_UNIFORM(or)
NON_UNIFORM(xor)

/* A logical operation needs only a count of the peers whose predicate holds. */
#define LOGICAL(name, result)                                                                          \
  __device__ inline int logical_##name(int predicate, uint among, uint active) {                       \
    uint peers = active & among, holds = ::__ballot_sync(active, predicate) & peers;                   \
    return result;                                                                                     \
  }                                                                                                    \
  __device__ inline int sub_group_non_uniform_reduce_logical_##name(int x, ACTIVE_LANES) {             \
    return logical_##name(x, whole_warp, active);                                                      \
  }                                                                                                    \
  __device__ inline int sub_group_non_uniform_scan_inclusive_logical_##name(int x, ACTIVE_LANES) {     \
    return logical_##name(x, lanes_up_to_here(), active);                                              \
  }                                                                                                    \
  __device__ inline int sub_group_non_uniform_scan_exclusive_logical_##name(int x, ACTIVE_LANES) {     \
    return logical_##name(x, lanes_below(), active);                                                   \
  }                                                                                                    \
  __device__ inline int sub_group_clustered_reduce_logical_##name(int x, uint cluster, ACTIVE_LANES) { \
    return logical_##name(x, lanes_in_cluster(cluster), active);                                       \
  }
LOGICAL(and, holds == peers)
LOGICAL(or, holds != 0)
LOGICAL(xor, ::__popc(holds) & 1)
