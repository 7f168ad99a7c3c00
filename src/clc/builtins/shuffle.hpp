/* shuffle and shuffle2 (section 6.12.12). Only as many bits of an index count as are needed. */
#pragma once
#include "vector.hpp"

template <class T, int M, class Index, int N> __device__ inline vec<T, N> shuffle(vec<T, M> x, vec<Index, N> indices) {
  vec<T, N> result;
  FOR_EACH_LANE(i, N) result.lane[i] = x.lane[indices.lane[i] % M];
  return result;
}

template <class T, int M, class Index, int N>
__device__ inline vec<T, N> shuffle2(vec<T, M> x, vec<T, M> y, vec<Index, N> indices) {
  vec<T, N> result = shuffle(x, indices), from_y = shuffle(y, indices);
  FOR_EACH_LANE(i, N) result.lane[i] = indices.lane[i] & M ? from_y.lane[i] : result.lane[i];
  return result;
}
