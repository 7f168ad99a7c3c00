/* What each thread of a checked twin keeps, and how it reports a mistake; see passes/add_checked_twins.c.
 * Most of a check is in a function that is never inlined, or a kernel would take many times as long to compile. */
#pragma once
#include "linear_id.hpp"

namespace launched {
using int64_t = slong;
#include "binary/checked_launch.h"
} // namespace launched
using launched::checked_launch;
using launched::checked_range;

#define OUT_OF_LINE static __device__ __noinline__

struct checked_object {
  ulong start, bytes;
  const schar *name; /* null for a buffer, whose name the host knows */
  uint tag;
};

/* The variables and the local memory that a thread has pointers to. */
template <int Count> struct own_objects { checked_object at[Count]; };

struct site {
  const schar *text;
  slong indices[launched::SITE_INDICES];
};
__device__ inline site site_at(const schar *text, slong a = 0, slong b = 0, slong c = 0) { return {text, {a, b, c}}; }

/* ---- The work-group's shadow ---- */

__device__ inline ulong group_number() {
  return (ulong(::blockIdx.z) * ::gridDim.y + ::blockIdx.y) * ::gridDim.x + ::blockIdx.x;
}

__device__ inline ulong *departures_from_shadow(checked_launch *launch) {
  return (ulong *)launch->departures + group_number() % launch->global_shadow_count;
}

/* Groups start in order, so the one that had it before is running, or done. */
OUT_OF_LINE ulong *await_global_shadow(checked_launch *launch) {
  ulong earlier_users = group_number() / launch->global_shadow_count * block_threads();
  while (*(volatile ulong *)departures_from_shadow(launch) < earlier_users) continue;
  ::__threadfence();
  return (ulong *)launch->global_shadows + group_number() % launch->global_shadow_count * launch->shadow_words;
}

OUT_OF_LINE void leave_global_shadow(checked_launch *launch) {
  ::__threadfence();
  ::atomicAdd(departures_from_shadow(launch), 1ull);
}

/* ---- A thread's state ---- */

struct checker {
  checked_launch *launch;
  uint argument_count;
  uint mistakes = 0;

  /* For checked_pointers.hpp. The masks have a bit for each object whose address the thread has made a number of. */
  checked_object *own;
  uint own_count;
  ushort listed_count; /* of those, which pointers with no tag may lead to */
  bool exposed_others = false;
  ulong exposed_arguments = 0, exposed_own = 0;

  /* For checked_groups.hpp. */
  uint barriers = 0;
  uint local_bytes = 0;
  ulong local_end = 0;
  ulong *shadow;
  uint watched_bytes = 0; /* until the next barrier: all of local_bytes, or none */
  uint moment = 0;        /* the part of a cell's word that says who and when, and which kinds count within the warp */
  uint ordering = 0;      /* what the thread has done since the last barrier that may order accesses */

  uint linked_calls = 0; /* for checked_lanes.hpp */

  /* `dynamic_memory` is null if the kernel never looks at its work-group. */
  template <int Count>
  __device__ checker(void *state, own_objects<Count> *table, uint in_table, uint listed, void *dynamic_memory)
      : launch((checked_launch *)state), argument_count(::__ldg(&launch->argument_count)), own(table->at),
        own_count(in_table), listed_count(listed) {
    if (dynamic_memory) join_group(dynamic_memory);
  }
  __device__ void join_group(void *dynamic_memory);

  __device__ ~checker() {
    if (::__ldg(&launch->global_shadow_count)) leave_global_shadow(launch);
  }
};

/* NVVM can fail to compile __isShared and its like for a pointer that was made of a number, as untagged ones are. */
#define IS_IN(function, space)                                                                       \
  __device__ inline bool function(void *place) {                                                     \
    uint is;                                                                                         \
    asm("{ .reg .pred p; isspacep." space " p, %1; selp.u32 %0, 1, 0, p; }" : "=r"(is) : "l"(place)); \
    return is;                                                                                       \
  }
IS_IN(is_in_local_memory, "shared")
IS_IN(is_in_private_memory, "local")

/* It lets a function reach the checker with the instructions for private memory. */
#define IS_PRIVATE(pointer) __builtin_assume(::__isLocal(pointer))

OUT_OF_LINE void end_thread(checked_launch *launch) {
  if (launch->global_shadow_count) leave_global_shadow(launch);
  asm volatile("exit;");
}

/* ---- Reporting ---- */

struct finding {
  uint kind;
  site where;
  checked_object object;
  ulong address, bytes;
  uint detail, other_item, line_code, other_line_code;
};

__device__ inline void copy_text(char *to, const schar *from, uint room) {
  uint length = 0;
#pragma unroll 1
  for (; from && from[length] && length + 1 < room; length++) to[length] = from[length];
  to[length] = 0;
}

__device__ inline void write_down(const finding &found, launched::mistake *out) {
  out->kind = found.kind;
  out->argument = found.object.name ? 0 : found.object.tag;
  for (uint axis = 0; axis < 3; axis++) {
    out->group[axis] = along(::blockIdx, axis, 0);
    out->item[axis] = along(::threadIdx, axis, 0);
  }
  out->detail = found.detail;
  out->other_item = found.other_item;
  out->line_code = found.line_code;
  out->other_line_code = found.other_line_code;
  for (uint i = 0; i < launched::SITE_INDICES; i++) out->indices[i] = found.where.indices[i];
  out->address = found.address;
  out->bytes = found.bytes;
  out->object_start = found.object.start;
  out->object_bytes = found.object.bytes;
  copy_text(out->site, found.where.text, sizeof out->site);
  copy_text(out->object_name, found.object.name, sizeof out->object_name);
}

/* The first mistake is the one after the fewest barriers, since it may have caused the others, and among those the one
 * of the lowest work-item. So it doesn't depend on which group ran when. */
__device__ inline void keep_if_first(checked_launch *launch, uint barriers, const finding &found) {
  ulong rank = ~(ulong(::min(barriers, 0xfffeu)) << 48 | (group_number() * block_threads() + place_in_block()));
  volatile ulong *first_rank = &launch->first_rank;
  if (*first_rank >= rank || ::atomicMax(&launch->first_rank, rank) >= rank) return;

  for (bool is_done = false; !is_done && *first_rank == rank;) {
    if (::atomicCAS(&launch->lock, 0, 1)) continue;
    if (*first_rank == rank) write_down(found, &launch->first);
    ::__threadfence();
    ::atomicExch(&launch->lock, 0);
    is_done = true;
  }
}

/* A bad read gives zero, so a loop that looks for some value may never end by itself. */
OUT_OF_LINE void report(checker *checks, const finding &found) {
  enum : uint { most_by_one_thread = 1 << 14 };
  ::atomicAdd(&checks->launch->mistake_count, 1ull);
  keep_if_first(checks->launch, checks->barriers, found);
  if (++checks->mistakes == most_by_one_thread) end_thread(checks->launch);
}

OUT_OF_LINE void report_assertion(checker *checks, site where) { report(checks, {launched::MISTAKE_ASSERTION, where}); }

/* What a read gives that isn't made. */
template <class T> __device__ inline T nothing() { return {}; }
