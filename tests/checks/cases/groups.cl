#include "case.h"

CASE(lacks_a_barrier) {
  IDS;
  local float t[64];
  t[l] = i; y[i] = t[63 - l];
  //! a race on local array "t": work-item (
}

CASE(lacks_the_second_barrier) {
  IDS;
  for (int round = 0; round < 2; round++) {
    tmp[l] = x[i] + round; BARRIER; y[i] += tmp[63 - l];
    //! a race on local memory "tmp": work-item (
  }
}

CASE(counts_on_the_warp) {
  IDS;
  tmp[l] = x[i];
  y[i] = tmp[l ^ 1];
  //! reads tmp[1], a race on local memory "tmp": work-item (1) writes it at tests/checks/cases/groups.cl:20 with no barrier between, in work-item (0)
}

CASE(adds_without_atomics) {
  local int total;
  total += 1;
  //! updates total, a race on local variable "total"
}

CASE(writes_different_values) {
  local int last;
  last = get_local_id(0);
  //! writes last, a race on local variable "last"
}

CASE(reads_counts_early) {
  IDS;
  local int bins[4];
  if (l < 4) bins[l] = 0;
  BARRIER;
  atomic_inc(&bins[l % 4]); y[i] = bins[0];
  //! a race on local array "bins": another work-item
}

CASE(fences_for_a_barrier) {
  IDS;
  tmp[l] = i; mem_fence(CLK_LOCAL_MEM_FENCE); y[i] = tmp[63 - l];
  //! a race on local memory "tmp"
}

CASE(is_volatile_across_warps) {
  IDS;
  volatile local float *v = tmp;
  v[l] = i; y[i] = v[63 - l];
  //! a race on local memory "tmp"
}

CASE(does_not_wait_for_a_copy) {
  IDS;
  event_t done = async_work_group_copy(tmp, x, 64, 0); y[i] = tmp[63 - l];
  //! a race on local memory "tmp"
  wait_group_events(1, &done);
}

CASE(races_in_one_group_after_many_barriers) {
  IDS;
  for (int round = 0; round < 40; round++) {
    tmp[l] = round;
    BARRIER;
    float other = tmp[63 - l]; if (round == 37 && i == 100) tmp[1] = other;
    //! a race on local memory "tmp"
    BARRIER;
  }
}

CASE(returns_before_a_barrier) {
  IDS;
  if (i >= 100) return;
  BARRIER;
  //! waits at a barrier that only 36 of the group's 64 work-items reach, in work-item (64)
}

CASE(skips_a_barrier) {
  IDS;
  if (l < 10) BARRIER;
  //! waits at a barrier that only some of the group reach, while work-item (
  y[i] = 1;
  BARRIER;
}

CASE(loops_unevenly) {
  for (int k = get_local_id(0); k < 100; k += 64) BARRIER;
  //! waits at a barrier that only 36 of the group's 64 work-items reach, in work-item (0)
}

CASE(reduces_in_a_branch) {
  IDS;
  if (l < 32) y[i] = work_group_any(x[i] > 3);
  //! waits at work_group_any that only 32 of the group's 64 work-items reach
}

CASE(finishes_within_the_warp) {
  IDS;
  tmp[l] = x[i];
  BARRIER;
  volatile local float *v = tmp;
  if (l < 32)
    for (int step = 32; step; step /= 2) v[l] += v[l + step];
  y[i] = l ? 0 : tmp[0];
}

CASE(shuffles_after_a_branch) {
  IDS;
  if (l % 3 == 0) tmp[l] = x[i];
  float sum = l % 3 == 0 ? tmp[l] : 1;
  for (int step = 16; step; step /= 2) sum += sub_group_shuffle_xor(sum, step);
  y[i] = sum;
}

CASE(finishes_within_the_warp_after_a_branch) {
  IDS;
  volatile local float *v = tmp;
  v[l] = x[i];
  BARRIER;
  if (l < 20) v[l] += v[l + 32];
  for (int step = 16; step; step /= 2)
    if (l < step) v[l] += v[l + step];
  y[i] = l < 32 ? v[0] : 0;
}

__attribute__((noinline)) float every_other(local float *row, int l) {
  if (l & 1) row[l] = l;
  return l & 1 ? row[l] : 0;
}

CASE(votes_after_a_helper) {
  IDS;
  y[i] = popcount(sub_group_ballot(every_other(tmp, l) >= 0).x);
}

CASE(votes_in_uneven_loops) {
  IDS;
  uint seen = 0;
  for (int round = 0; round < l % 5; round++) {
    seen = seen * 3 + popcount(sub_group_ballot(1).x);
    if (l % 2) continue;
    tmp[l] = round;
    if (l % 4) seen += sub_group_non_uniform_reduce_add(l);
  }
  y[i] = seen + sub_group_scan_inclusive_add(l) + sub_group_shuffle(seen, 3);
}

float sum_of_lanes(float value) { return sub_group_non_uniform_reduce_add(value); }

CASE(calls_a_helper_apart_and_together) {
  IDS;
  if (l % 4 == 0) tmp[l] = sum_of_lanes(x[i]);
  y[i] = sum_of_lanes(l % 4 ? 1 : tmp[l]);
}

CASE(waits_out_a_long_loop) {
  IDS;
  local int count;
  if (l == 0) count = 0;
  BARRIER;
  if (i == 0)
    for (int round = 0; round < 550 * n; round++) tmp[0] = atomic_add(&count, sub_group_elect());
  y[i] = popcount(sub_group_ballot(1).x);
}

CASE(spins_on_its_own_warp) {
  IDS;
  volatile local int *total = (local int *)tmp;
  local int lock;
  if (l == 0) lock = *total = 0;
  BARRIER;
  if (i < 2) {
    while (atomic_xchg(&lock, 1)) continue;
    *total += 5;
    atomic_xchg(&lock, 0);
  }
  BARRIER;
  y[i] = *total;
}

CASE(waits_for_its_warp) {
  IDS;
  for (int round = 0; round < 70; round++) {
    tmp[l] = x[i] + round;
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    y[i] += tmp[l ^ 1];
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  }
}

CASE(agrees_after_its_warp_has_waited) {
  IDS;
  tmp[l] = 0;
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  tmp[l & ~3] = 1;
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  y[i] = tmp[l];
}

CASE(agrees_on_a_value) {
  IDS;
  local int found, size;
  if (l == 0) found = 0;
  size = n;
  y[i] = size;
  BARRIER;
  if (x[i] > 20) found = 1;
  BARRIER;
  y[i] += found;
}

CASE(agrees_on_a_pointer) {
  IDS;
  global const float *local row;
  row = x + 64 * get_group_id(0);
  y[i] = row[l];
}

CASE(disagrees_on_a_pointer) {
  global const float *local own;
  own = x + get_local_id(0);
  //! writes own, a race on local variable "own"
}

CASE(shares_a_vector) {
  IDS;
  local float4 pairs[32];
  if (l & 1) pairs[l / 2].xy = x[i];
  else pairs[l / 2].zw = x[i];
  BARRIER;
  y[i] = dot(pairs[l % 32], 1);
}

CASE(adds_by_exchange) {
  IDS;
  local int total;
  if (l == 0) total = 0;
  BARRIER;
  for (int seen = total, was; (was = atomic_cmpxchg(&total, seen, seen + l)) != seen;) seen = was;
  BARRIER;
  y[i] = total;
}

CASE(takes_a_lock) {
  IDS;
  local int lock, total;
  if (l == 0) lock = total = 0;
  BARRIER;
  for (bool is_done = l % 32; !is_done;) {
    if (atomic_xchg(&lock, 1)) continue;
    mem_fence(CLK_LOCAL_MEM_FENCE);
    total += 5;
    mem_fence(CLK_LOCAL_MEM_FENCE);
    is_done = atomic_xchg(&lock, 0);
  }
  BARRIER;
  y[i] = total;
}

CASE(copies_and_reduces) {
  IDS;
  event_t done = async_work_group_copy(tmp, x + 64 * get_group_id(0), 64, 0);
  wait_group_events(1, &done);
  y[i] = work_group_reduce_add(tmp[63 - l]);
}
