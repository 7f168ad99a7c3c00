/* Where a checked twin's lanes meet; see passes/checks/meetings.c. */
#pragma once
#include "checker.hpp"
#include "warp.hpp"

/* A place is, from its top bits down: how few linked calls are under way, its meeting's number, and this bit. */
enum : uint { in_spin = 1, number_bits = 23, most_linked_calls = 254 };

/* These places come after all others. */
enum : uint { before_whole_warp = ~3u, before_barrier = ~1u };

struct linked_call {
  checker *checks;
  __device__ explicit linked_call(checker *checks) : checks(checks) { checks->linked_calls++; }
  __device__ ~linked_call() { checks->linked_calls--; }
};

__device__ inline uint place_of(const checker *checks, uint number) {
  return (most_linked_calls - min(checks->linked_calls, uint(most_linked_calls))) << number_bits + 1 | number << 1;
}

/* Every lane of the warp comes here sooner or later, or ends. Those at the lowest place go on, and are given their mask.
 * The others wait, but not for ever if those in front may be spinning, as on a lock that they hold. */
OUT_OF_LINE uint meet_at(uint place) {
#if __CUDA_ARCH__ >= 700
  enum : uint { most_spins = 1 << 16 };
  for (uint spins = 0;;) {
    ::__syncwarp(whole_warp);
    uint together = ::__match_any_sync(whole_warp, place);
    uint leaders = ::__ballot_sync(whole_warp, lane_index() == ::__ffs(together) - 1);
    if (::__popc(leaders) == 1) return together;

    uint lowest = place;
    for (; leaders; leaders &= leaders - 1) lowest = min(lowest, from_lane(whole_warp, place, ::__ffs(leaders) - 1));
    spins += lowest & in_spin;
    uint giving_up = ::__ballot_sync(whole_warp, place < before_whole_warp && spins >= most_spins);
    if (place == lowest || together & giving_up) return together;
  }
#else /* older cards keep a warp together */
  return ::__activemask();
#endif
}

__device__ inline uint meet_lanes(const checker *checks, uint number) { return meet_at(place_of(checks, number)); }
__device__ inline uint meet_spinning(const checker *checks, uint number) {
  return meet_at(place_of(checks, number) | in_spin);
}
__device__ inline void meet_whole_warp() { meet_at(before_whole_warp); }
__device__ inline void meet_at_barrier() { meet_at(before_barrier); }
