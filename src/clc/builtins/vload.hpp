/* vloadN and vstoreN (section 6.12.7). The address need only be aligned for one element, so each goes by itself. */
#pragma once
#include "vector.hpp"

template <int N, class T> __device__ inline vec<T, N> vload(ulong offset, T *from) {
  vec<T, N> result = {};
  FOR_EACH_LANE(i, N) result.lane[i] = from[offset * N + i];
  return result;
}

template <class T, int N> __device__ inline void vstore(vec<T, N> value, ulong offset, T *to) {
  FOR_EACH_LANE(i, N) to[offset * N + i] = value.lane[i];
}
