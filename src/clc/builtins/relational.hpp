/* Relational functions (section 6.12.6). The tests are on scalars, and give 1 or 0. */
#pragma once
#include "vector.hpp"

template <class T> __device__ inline int isequal(T x, T y) { return x == y; }
template <class T> __device__ inline int isnotequal(T x, T y) { return x != y; }
template <class T> __device__ inline int isgreater(T x, T y) { return x > y; }
template <class T> __device__ inline int isgreaterequal(T x, T y) { return x >= y; }
template <class T> __device__ inline int isless(T x, T y) { return x < y; }
template <class T> __device__ inline int islessequal(T x, T y) { return x <= y; }
template <class T> __device__ inline int islessgreater(T x, T y) { return x < y || x > y; }
template <class T> __device__ inline int isordered(T x, T y) { return x == x && y == y; }
template <class T> __device__ inline int isunordered(T x, T y) { return x != x || y != y; }

/* Without its sign, a number's bits rise with its size: zero, subnormal, normal, infinite, NaN. */
template <class T> constexpr unsigned_like<T> least_normal_bits = sizeof(T) == 4 ? 1ull << 23 : 1ull << 52;
template <class T> constexpr unsigned_like<T> infinite_bits = (sizeof(T) == 4 ? 255 : 2047) * least_normal_bits<T>;
template <class T> __device__ inline unsigned_like<T> size_bits(T x) { return bit_cast<unsigned_like<T>>(x) << 1 >> 1; }

template <class T> __device__ inline int isnan(T x) { return x != x; }
template <class T> __device__ inline int isinf(T x) { return size_bits(x) == infinite_bits<T>; }
template <class T> __device__ inline int isfinite(T x) { return size_bits(x) < infinite_bits<T>; }
template <class T> __device__ inline int isnormal(T x) { return isfinite(x) && size_bits(x) >= least_normal_bits<T>; }
template <class T> __device__ inline int signbit(T x) { return bit_cast<signed_like<T>>(x) < 0; }

template <class T> __device__ inline T bitselect(T a, T b, T choice) {
  using Bits = unsigned_like<T>;
  Bits from_b = bit_cast<Bits>(choice);
  return bit_cast<T>(Bits((bit_cast<Bits>(a) & ~from_b) | (bit_cast<Bits>(b) & from_b)));
}

/* These go by the top bit of each lane, except that a scalar select goes by the whole value. */
template <class T> __device__ inline int any(T x) { return x < 0; }
template <class T, int N> __device__ inline int any(vec<T, N> v) {
  T bits = 0;
  FOR_EACH_LANE(i, N) bits |= v.lane[i];
  return bits < 0;
}

template <class T> __device__ inline int all(T x) { return x < 0; }
template <class T, int N> __device__ inline int all(vec<T, N> v) { return !any(~v); }

template <class T, class C> __device__ inline T select(T a, T b, C choice) { return choice ? b : a; }
template <class T, class C, int N> __device__ inline vec<T, N> select(vec<T, N> a, vec<T, N> b, vec<C, N> choice) {
  return choose(choice, b, a);
}
