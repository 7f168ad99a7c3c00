/* Sums, minima, maxima, prefix sums and broadcasts over a block, the same in OpenCL C 1.2 and in CUDA C++.
 * The library holds a copy, so `#include <kiln/block.h>` works in any kernel source.
 *
 *   kernel void total(global float *sums, global const float *in) {
 *     BLOCK_SCRATCH(scratch);
 *     float sum = block_sum_float(in[get_global_id(0)], scratch);
 *     if (get_local_id(0) == 0) sums[get_group_id(0)] = sum;
 *   }
 *
 * For each T of int, uint, long, ulong (both of 64 bits), float, and double where the device has it:
 *
 *   T block_sum_T(T value, block_scratch scratch)
 *   T block_min_T(T value, block_scratch scratch)               these two pass over NaN
 *   T block_max_T(T value, block_scratch scratch)
 *   T block_inclusive_sum_T(T value, block_scratch scratch)     of this thread and those before it
 *   T block_exclusive_sum_T(T value, block_scratch scratch)     of those before it; 0 in the first
 *   T block_broadcast_T(T value, unsigned thread, block_scratch scratch)
 *
 * Every thread of the block must make the call, as with a barrier, and every thread gets a result. A block may have any
 * size and shape. Its threads are counted along x, then y, then z. BLOCK_SCRATCH declares up to 2,176 bytes of shared
 * memory. It goes in the kernel's outermost scope, and one scratch serves all calls. */
#ifndef KILN_BLOCK_H
#define KILN_BLOCK_H

/* ---- What differs between the languages ---- */

#ifdef __OPENCL_VERSION__
#define KILN_BLOCK_FUNCTION_ static inline
#define KILN_BLOCK_SHARED_ __local
#define KILN_BLOCK_POINTER_(T) __local T *
#define KILN_BLOCK_BARRIER_() barrier(CLK_LOCAL_MEM_FENCE)
#define KILN_BLOCK_LONG_ long
#define KILN_BLOCK_ASM_ __asm__
#define KILN_BLOCK_THREADS_ ((unsigned)(get_local_size(0) * get_local_size(1) * get_local_size(2)))
#define KILN_BLOCK_PLACE_ \
  ((unsigned)((get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0)))
#else
#define KILN_BLOCK_FUNCTION_ __device__ inline
#define KILN_BLOCK_SHARED_ __shared__
#define KILN_BLOCK_POINTER_(T) T *
#define KILN_BLOCK_BARRIER_() __syncthreads()
#define KILN_BLOCK_LONG_ long long
#define KILN_BLOCK_ASM_ asm
#define KILN_BLOCK_THREADS_ (blockDim.x * blockDim.y * blockDim.z)
#define KILN_BLOCK_PLACE_ ((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x)
#endif

#if defined(cl_khr_fp64) || !defined(__OPENCL_VERSION__)
#define KILN_BLOCK_IF_DOUBLE_(...) __VA_ARGS__
#else
#define KILN_BLOCK_IF_DOUBLE_(...)
#endif

/* All types share the scratch memory. */
typedef union kiln_block_cell_ {
  int of_int;
  unsigned of_uint, words[2];
  KILN_BLOCK_LONG_ of_long;
  unsigned KILN_BLOCK_LONG_ of_ulong;
  float of_float;
  KILN_BLOCK_IF_DOUBLE_(double of_double;)
} kiln_block_cell_;

typedef KILN_BLOCK_POINTER_(kiln_block_cell_) block_scratch;
#define BLOCK_SCRATCH(name) KILN_BLOCK_SHARED_ kiln_block_cell_ name[KILN_BLOCK_CELLS_]

#define KILN_BLOCK_PLUS_(a, b) ((a) + (b))

/* Each of the three ways below defines KILN_BLOCK_FOLD_(T, field, operation, combine, function). That
 * makes a function which combines the values of the whole block, or else those of a prefix of it. Only a sum is asked
 * for an empty prefix. */
#define KILN_BLOCK_WHOLE_ 0
#define KILN_BLOCK_INCLUSIVE_ 1
#define KILN_BLOCK_EXCLUSIVE_ 2

#if defined(__KILN_CUDA__) || defined(__opencl_c_work_group_collective_functions)

/* ---- By the device's work-group functions ---- */

#define KILN_BLOCK_CELLS_ 1
#define KILN_BLOCK_FOLD_(T, field, operation, combine, function)                           \
  KILN_BLOCK_FUNCTION_ T function(T value, int span, block_scratch scratch) {              \
    if (span == KILN_BLOCK_INCLUSIVE_) return work_group_scan_inclusive##operation(value); \
    if (span == KILN_BLOCK_EXCLUSIVE_) return work_group_scan_exclusive##operation(value); \
    return work_group_reduce##operation(value);                                            \
  }

#elif defined(__NV_CL_C_VERSION) || !defined(__OPENCL_VERSION__)

/* ---- By NVIDIA's shuffles: each warp scans its own values, and leaves its total in the scratch ---- */

#define KILN_BLOCK_CELLS_ 32

KILN_BLOCK_FUNCTION_ kiln_block_cell_ kiln_block_shuffle_up_(kiln_block_cell_ cell, unsigned bytes, unsigned distance) {
  for (unsigned i = 0; i < bytes / 4; i++)
    KILN_BLOCK_ASM_ volatile("shfl.sync.up.b32 %0, %0, %1, 0, -1;" : "+r"(cell.words[i]) : "r"(distance));
  return cell;
}

#define KILN_BLOCK_FOLD_(T, field, operation, combine, function)                          \
  KILN_BLOCK_FUNCTION_ T function(T value, int span, block_scratch scratch) {             \
    unsigned threads = KILN_BLOCK_THREADS_, place = KILN_BLOCK_PLACE_, lane = place % 32; \
    kiln_block_cell_ own, below;                                                          \
    own.field = value;                                                                    \
    for (unsigned distance = 1; distance < 32; distance *= 2) {                           \
      below = kiln_block_shuffle_up_(own, sizeof(T), distance);                           \
      if (lane >= distance) own.field = combine(below.field, own.field);                  \
    }                                                                                     \
    KILN_BLOCK_BARRIER_();                                                                \
    if (lane == 31 || place == threads - 1) scratch[place / 32].field = own.field;        \
    KILN_BLOCK_BARRIER_();                                                                \
    T total = scratch[0].field;                                                           \
    unsigned warps = span == KILN_BLOCK_WHOLE_ ? (threads + 31) / 32 : place / 32;        \
    for (unsigned i = 1; i < warps; i++) total = combine(total, scratch[i].field);        \
    if (span == KILN_BLOCK_WHOLE_) return total;                                          \
    if (span == KILN_BLOCK_EXCLUSIVE_) own = kiln_block_shuffle_up_(own, sizeof(T), 1);   \
    if (span == KILN_BLOCK_EXCLUSIVE_ && lane == 0) own.field = 0;                        \
    return warps ? combine(total, own.field) : own.field;                                 \
  }

#else

/* ---- On any device: 256 threads at a time put their values in 16 rows of the scratch, and a thread scans each row.
 * The rows are one cell longer than they need be, which spreads them over the memory's banks. The loop tests at its
 * end because PoCL's compiler doubles the code after each barrier that might be skipped. ---- */

#define KILN_BLOCK_CELLS_ (16 * 17)
#define KILN_BLOCK_AT_(index) scratch[(index) / 16 * 17 + (index) % 16]

#define KILN_BLOCK_FOLD_(T, field, operation, combine, function)                                     \
  KILN_BLOCK_FUNCTION_ T function(T value, int span, block_scratch scratch) {                        \
    unsigned threads = KILN_BLOCK_THREADS_, place = KILN_BLOCK_PLACE_;                               \
    unsigned wanted = span == KILN_BLOCK_WHOLE_ ? threads : place + (span == KILN_BLOCK_INCLUSIVE_); \
    T total = 0;                                                                                     \
    unsigned first = 0;                                                                              \
    do {                                                                                             \
      unsigned count = min(threads - first, 256u), end = min(sub_sat(wanted, first), count);         \
      KILN_BLOCK_BARRIER_();                                                                         \
      if (place - first < count) KILN_BLOCK_AT_(place - first).field = value;                        \
      KILN_BLOCK_BARRIER_();                                                                         \
      for (unsigned i = 16 * place + 1; i < min(16 * place + 16, count); i++)                        \
        KILN_BLOCK_AT_(i).field = combine(KILN_BLOCK_AT_(i - 1).field, KILN_BLOCK_AT_(i).field);     \
      KILN_BLOCK_BARRIER_();                                                                         \
      for (unsigned row = 0; row < end; row += 16) {                                                 \
        T of_row = KILN_BLOCK_AT_(min(row + 15, end - 1)).field;                                     \
        total = first + row ? combine(total, of_row) : of_row;                                       \
      }                                                                                              \
    } while ((first += 256) < threads);                                                              \
    return total;                                                                                    \
  }

#endif

/* ---- The functions for one type. Names are passed with a leading underscore, out of reach of a user's macros. ---- */

#define KILN_BLOCK_SPAN_(T, function, fold, span) \
  KILN_BLOCK_FUNCTION_ T function(T value, block_scratch scratch) { return fold(value, span, scratch); }

#define KILN_BLOCK_FUNCTIONS_(T, suffix, lesser, greater)                                            \
  KILN_BLOCK_FOLD_(T, of##suffix, _add, KILN_BLOCK_PLUS_, kiln_block_add##suffix##_)                 \
  KILN_BLOCK_FOLD_(T, of##suffix, _min, lesser, kiln_block_min##suffix##_)                           \
  KILN_BLOCK_FOLD_(T, of##suffix, _max, greater, kiln_block_max##suffix##_)                          \
  KILN_BLOCK_SPAN_(T, block_sum##suffix, kiln_block_add##suffix##_, KILN_BLOCK_WHOLE_)               \
  KILN_BLOCK_SPAN_(T, block_min##suffix, kiln_block_min##suffix##_, KILN_BLOCK_WHOLE_)               \
  KILN_BLOCK_SPAN_(T, block_max##suffix, kiln_block_max##suffix##_, KILN_BLOCK_WHOLE_)               \
  KILN_BLOCK_SPAN_(T, block_inclusive_sum##suffix, kiln_block_add##suffix##_, KILN_BLOCK_INCLUSIVE_) \
  KILN_BLOCK_SPAN_(T, block_exclusive_sum##suffix, kiln_block_add##suffix##_, KILN_BLOCK_EXCLUSIVE_) \
  KILN_BLOCK_FUNCTION_ T block_broadcast##suffix(T value, unsigned thread, block_scratch scratch) {  \
    KILN_BLOCK_BARRIER_();                                                                           \
    if (KILN_BLOCK_PLACE_ == thread) scratch->of##suffix = value;                                    \
    KILN_BLOCK_BARRIER_();                                                                           \
    return scratch->of##suffix;                                                                      \
  }

KILN_BLOCK_FUNCTIONS_(int, _int, min, max)
KILN_BLOCK_FUNCTIONS_(unsigned, _uint, min, max)
KILN_BLOCK_FUNCTIONS_(KILN_BLOCK_LONG_, _long, min, max)
KILN_BLOCK_FUNCTIONS_(unsigned KILN_BLOCK_LONG_, _ulong, min, max)
KILN_BLOCK_FUNCTIONS_(float, _float, fmin, fmax)
KILN_BLOCK_IF_DOUBLE_(KILN_BLOCK_FUNCTIONS_(double, _double, fmin, fmax))

#endif
