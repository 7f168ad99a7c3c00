/* cl_khr_integer_dot_product. */
#pragma once
#include "integer.hpp"
#include "vector.hpp"

/* A and B are the types of the four bytes in each word. */
template <class A, class B> __device__ inline int dot_of_bytes(uint a, uint b) {
  int sum = 0;
#if __CUDA_ARCH__ >= 610
  if constexpr (has_sign<A> && has_sign<B>) asm("dp4a.s32.s32 %0, %1, %2, 0;" : "=r"(sum) : "r"(a), "r"(b));
  else if constexpr (has_sign<A>) asm("dp4a.s32.u32 %0, %1, %2, 0;" : "=r"(sum) : "r"(a), "r"(b));
  else if constexpr (has_sign<B>) asm("dp4a.u32.s32 %0, %1, %2, 0;" : "=r"(sum) : "r"(a), "r"(b));
  else asm("dp4a.u32.u32 %0, %1, %2, 0;" : "=r"(sum) : "r"(a), "r"(b));
#else
  FOR_EACH_LANE(i, 4) sum += A(a >> 8 * i) * B(b >> 8 * i);
#endif
  return sum;
}

#define INTEGER_DOT(Sum, A, B, suffix)                                                              \
  __device__ inline Sum dot_4x8packed_##suffix(uint a, uint b) { return dot_of_bytes<A, B>(a, b); } \
  __device__ inline Sum dot_acc_sat_4x8packed_##suffix(uint a, uint b, Sum sum) {                   \
    return add_sat(dot_4x8packed_##suffix(a, b), sum);                                              \
  }                                                                                                 \
  __device__ inline Sum dot(vec<A, 4> a, vec<B, 4> b) {                                             \
    return dot_4x8packed_##suffix(bit_cast<uint>(a), bit_cast<uint>(b));                            \
  }                                                                                                 \
  __device__ inline Sum dot_acc_sat(vec<A, 4> a, vec<B, 4> b, Sum sum) { return add_sat(dot(a, b), sum); }
INTEGER_DOT(uint, uchar, uchar, uu_uint)
INTEGER_DOT(int, schar, schar, ss_int)
INTEGER_DOT(int, uchar, schar, us_int)
INTEGER_DOT(int, schar, uchar, su_int)
