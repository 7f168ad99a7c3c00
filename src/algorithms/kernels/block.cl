/* How the threads of a block work together. A block has BLOCK threads, in warps of LANES.
 *
 * Where the hardware's warps can't be used, lanes talk through local memory and barriers. So the whole block must reach
 * each call of a lane_ function, unless the settings say REAL_WARPS. On a CPU a block is one thread,
 * and all of this compiles to nothing. */
#pragma once
#include "settings.h"

#define INLINE static inline __attribute__((always_inline))
#if REAL_WARPS
#define KERNEL kernel /* a required size could override the limit on registers */
#else
#define KERNEL kernel __attribute__((reqd_work_group_size(BLOCK, 1, 1)))
#endif
#define WARPS (BLOCK / LANES)
#define CACHE_LINE 128

/* Unrolled, so that the arrays which `i` indexes stay in registers. */
#define EACH(i, count) _Pragma("unroll") for (uint i = 0; i < (count); i++)

INLINE uint thread_index(void) { return BLOCK == 1 ? 0 : (uint)get_local_id(0); }
INLINE uint lane_index(void) { return thread_index() % LANES; }
INLINE uint warp_index(void) { return WARPS == 1 ? 0 : thread_index() / LANES; }

INLINE void block_barrier(void) {
  if (BLOCK > 1) barrier(CLK_LOCAL_MEM_FENCE);
}

/* How many of `count` elements lie at or past `start`, up to `most`. */
INLINE uint elements_from(ulong start, ulong count, uint most) {
  return start < count ? (uint)min(count - start, (ulong)most) : 0;
}

/* Shares the indices below `count` among all threads of the grid. A CPU's thread takes neighbouring ones. */
#if BLOCK == 1
#define EACH_INDEX(i, count)                                                       \
  for (ulong share = (count) / get_num_groups(0) + 1, i = get_group_id(0) * share, \
             i##_end = min(i + share, (ulong)(count));                             \
       i < i##_end; i++)
#else
#define EACH_INDEX(i, count) for (ulong i = get_global_id(0); i < (count); i += get_global_size(0))
#endif

/* lane_read       the value of another lane
 * lane_read_up    the value of the lane `distance` below; unspecified if there is none
 * lane_ballot     a bit for each lane whose condition holds
 * lane_barrier    waits for the warp's lanes, and orders their accesses to local memory */
#if LANES == 1

typedef uint lane_memory;
INLINE uint lane_read(uint value, uint lane, local lane_memory *memory) { return value; }
INLINE uint lane_read_up(uint value, uint distance, local lane_memory *memory) { return value; }
INLINE uint lane_ballot(bool condition, local lane_memory *memory) { return condition; }
INLINE void lane_barrier(void) {}

#elif REAL_WARPS

/* NVIDIA's OpenCL has no sub-group functions, and on CUDA they would first ask which lanes are there. */
typedef uint lane_memory;
INLINE uint lane_read(uint value, uint lane, local lane_memory *memory) {
  asm volatile("shfl.sync.idx.b32 %0, %0, %1, 31, -1;" : "+r"(value) : "r"(lane));
  return value;
}
INLINE uint lane_read_up(uint value, uint distance, local lane_memory *memory) {
  asm volatile("shfl.sync.up.b32 %0, %0, %1, 0, -1;" : "+r"(value) : "r"(distance));
  return value;
}
INLINE uint lane_ballot(bool condition, local lane_memory *memory) {
  uint bits = condition;
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %0, 0; vote.sync.ballot.b32 %0, p, -1; }" : "+r"(bits));
  return bits;
}
#ifdef cl_khr_subgroup_ballot
INLINE void lane_barrier(void) { sub_group_barrier(CLK_LOCAL_MEM_FENCE); } /* which the checking mode knows */
#else
INLINE void lane_barrier(void) { asm volatile("bar.warp.sync -1;" : : : "memory"); }
#endif

#else

typedef struct {
  uint values[WARPS][LANES];
} lane_memory;

/* Gives the values of this warp's lanes. They last until the next call. */
INLINE local const uint *lane_exchange(uint value, local lane_memory *memory) {
  block_barrier();
  memory->values[warp_index()][lane_index()] = value;
  block_barrier();
  return memory->values[warp_index()];
}
INLINE uint lane_read(uint value, uint lane, local lane_memory *memory) { return lane_exchange(value, memory)[lane]; }
INLINE uint lane_read_up(uint value, uint distance, local lane_memory *memory) {
  return lane_read(value, (lane_index() - distance) % LANES, memory);
}

/* A bit for each lane whose value is `wanted`. */
INLINE uint lanes_holding(uint wanted, uint value, local lane_memory *memory) {
  local const uint *values = lane_exchange(value, memory);
  uint bits = 0;
  for (uint lane = 0; lane < LANES; lane++) bits |= (uint)(values[lane] == wanted) << lane;
  return bits;
}
INLINE uint lane_ballot(bool condition, local lane_memory *memory) { return lanes_holding(1, condition, memory); }
INLINE void lane_barrier(void) { block_barrier(); }

#endif

/* A bit for each lane that has the same byte as this one. */
INLINE uint lane_match(uint byte, local lane_memory *memory) {
#if MATCHES_LANES /* OpenCL C has no word for this instruction */
  asm volatile("match.any.sync.b32 %0, %0, -1;" : "+r"(byte));
  return byte;
#elif REAL_WARPS || LANES == 1
  uint differing = 0;
  EACH(bit, 8) {
    int spread = (int)(byte << (31 - bit)) >> 31; /* that bit, in all 32 */
    differing |= lane_ballot(spread < 0, memory) ^ spread;
  }
  return ~differing & UINT_MAX >> (32 - LANES);
#else
  return lanes_holding(byte, byte, memory);
#endif
}

/* The sum of the values of this lane and those below it. */
INLINE uint lane_running_sum(uint value, local lane_memory *memory) {
  EACH(step, LANE_BITS) {
    uint below = lane_read_up(value, 1u << step, memory);
    if (lane_index() >= 1u << step) value += below;
  }
  return value;
}

INLINE ulong lane_read_wide(ulong value, uint lane, local lane_memory *memory) {
  uint high = lane_read((uint)(value >> 32), lane, memory);
  return upsample(high, lane_read((uint)value, lane, memory));
}

/* These two give every lane the result for the whole warp. */
INLINE ulong lane_sum(ulong value, local lane_memory *memory) {
  EACH(step, LANE_BITS) value += lane_read_wide(value, lane_index() ^ 1u << step, memory);
  return value;
}
INLINE ulong lane_greatest(ulong value, local lane_memory *memory) {
  EACH(step, LANE_BITS) value = max(value, lane_read_wide(value, lane_index() ^ 1u << step, memory));
  return value;
}

/* Starts to fetch up to `most` elements into the cache, so that memory stays busy while blocks compute and wait. */
INLINE void prefetch_elements(global const void *array, uint element_bytes, ulong start, ulong end, uint most) {
  global const uchar *first = (global const uchar *)array + start * element_bytes;
  uint bytes = REAL_WARPS ? elements_from(start, end, most) * element_bytes : 0;
#pragma unroll 1
  for (uint at = thread_index() * CACHE_LINE; at < bytes; at += BLOCK * CACHE_LINE) prefetch(first + at, 1);
}

/* The first tiles need none of that, since each has a block from the start. */
INLINE void prefetch_tile(global const void *array, uint element_bytes, uint number, ulong length, ulong count) {
  if (number >= get_num_groups(0)) prefetch_elements(array, element_bytes, number * length, count, length);
}

/* Tiles are handed out in the order in which blocks ask for them. So a block that waits for an earlier tile waits for a
 * block that is already running. */
INLINE uint take_tile(global uint *next_tile) { return atomic_inc(next_tile); }
