/* The built-in functions on half. Most work in float, whose errors are far below the last digit of a half, and round
 * once at the end. Those that a GPU has paired instructions for overload their NAME_by_lane too. */
#pragma once
#include "common.hpp"
#include "fp16.hpp"
#include "geometric.hpp"
#include "math.hpp"
#include "relational.hpp"

/* ---- Math ---- */

#define HALF_UNARY(name) \
  __device__ inline half name(half x) { return to_half(name(to_float(x))); }
#define HALF_BINARY(name) \
  __device__ inline half name(half x, half y) { return to_half(name(to_float(x), to_float(y))); }
#define HALF_WITH(name, Other) \
  __device__ inline half name(half x, Other other) { return to_half(name(to_float(x), other)); }
#define HALF_WITH_TWO_RESULTS(name)                   \
  __device__ inline half name(half x, half *second) { \
    float wide, first = name(to_float(x), &wide);     \
    *second = to_half(wide);                          \
    return to_half(first);                            \
  }

/* clang-format off */
HALF_UNARY(acos)   HALF_UNARY(acosh)  HALF_UNARY(acospi) HALF_UNARY(asin)   HALF_UNARY(asinh)  HALF_UNARY(asinpi)
HALF_UNARY(atan)   HALF_UNARY(atanh)  HALF_UNARY(atanpi) HALF_UNARY(cbrt)   HALF_UNARY(ceil)   HALF_UNARY(cos)
HALF_UNARY(cosh)   HALF_UNARY(cospi)  HALF_UNARY(erf)    HALF_UNARY(erfc)   HALF_UNARY(exp2)   HALF_UNARY(expm1)
HALF_UNARY(floor)  HALF_UNARY(lgamma) HALF_UNARY(log)    HALF_UNARY(log2)   HALF_UNARY(log10)  HALF_UNARY(log1p)
HALF_UNARY(logb)   HALF_UNARY(rint)   HALF_UNARY(round)  HALF_UNARY(rsqrt)  HALF_UNARY(sin)    HALF_UNARY(sinh)
HALF_UNARY(sinpi)  HALF_UNARY(tan)    HALF_UNARY(tanh)   HALF_UNARY(tanpi)  HALF_UNARY(tgamma) HALF_UNARY(trunc)
HALF_UNARY(degrees) HALF_UNARY(radians) HALF_UNARY(sign) HALF_UNARY(normalize)

HALF_BINARY(atan2)  HALF_BINARY(atan2pi) HALF_BINARY(fdim) HALF_BINARY(fmod) HALF_BINARY(hypot)     HALF_BINARY(maxmag)
HALF_BINARY(minmag) HALF_BINARY(pow)     HALF_BINARY(powr) HALF_BINARY(step) HALF_BINARY(remainder)

HALF_WITH(ldexp, int) HALF_WITH(pown, int) HALF_WITH(rootn, int) HALF_WITH(frexp, int *) HALF_WITH(lgamma_r, int *)
HALF_WITH_TWO_RESULTS(modf) HALF_WITH_TWO_RESULTS(sincos)

/* Over the range of half, the hardware's approximations are close enough. */
__device__ inline half exp(half x) { return to_half(::__expf(to_float(x))); }
/* clang-format on */
__device__ inline half exp10(half x) { return to_half(::__exp10f(to_float(x))); }

__device__ inline half sqrt(half x) { return to_half(::__fsqrt_rn(to_float(x))); }
__device__ inline half fabs(half x) { return {ushort(x.bits & 0x7fff)}; }
__device__ inline half copysign(half x, half y) { return {ushort((x.bits & 0x7fff) | (y.bits & 0x8000))}; }
__device__ inline half fmin(half x, half y) { return min(x, y); }
__device__ inline half fmax(half x, half y) { return max(x, y); }
__device__ inline half nan(ushort code) { return {ushort(0x7e00 | code)}; }
__device__ inline int ilogb(half x) { return ilogb(to_float(x)); }

__device__ inline half remquo(half x, half y, int *quotient) {
  return to_half(remquo(to_float(x), to_float(y), quotient));
}

/* Rounding must not carry the fraction up to 1. */
__device__ inline half fract(half x, half *whole) {
  constexpr half one = {0x3c00}, below_one = {0x3bff};
  float below;
  half fraction = to_half(fract(to_float(x), &below));
  *whole = to_half(below);
  return fraction == one ? below_one : fraction;
}

/* Without its sign, a number's bits rise with its size. */
__device__ inline half nextafter(half x, half y) {
  if (x != x || y != y) return x + y;
  if (x == y) return y;
  if (x == half{}) return copysign(half{1}, y);
  bool away_from_zero = (x < y) == (x > half{});
  return {ushort(x.bits + (away_from_zero ? 1 : -1))};
}

#if __CUDA_ARCH__ >= 530
__device__ inline half fma(half a, half b, half c) {
  asm(HALF_RESULT("fma.rn.f16", "%1, %2, %0") : "+h"(c.bits) : "h"(a.bits), "h"(b.bits));
  return c;
}
template <class Result, int N> __device__ inline Result fma_by_lane(vec<half, N> a, vec<half, N> b, vec<half, N> c) {
  auto on_pairs = [](half_pair x, half_pair y, half_pair z) {
    asm("fma.rn.f16x2 %0, %1, %2, %0;" : "+r"(z.bits) : "r"(x.bits), "r"(y.bits));
    return z;
  };
  return by_pair<N>(on_pairs, a, b, c);
}
template <class Result, int N> __device__ inline Result mad_by_lane(vec<half, N> a, vec<half, N> b, vec<half, N> c) {
  return fma_by_lane<Result>(a, b, c);
}
#else
/* float would round twice. */
__device__ inline half fma(half a, half b, half c) {
  return to_half(fma(double(to_float(a)), double(to_float(b)), double(to_float(c))));
}
#endif

#define PAIRED_BINARY(name, on_vectors)                                                                    \
  template <class Result, int N> __device__ inline Result name##_by_lane(vec<half, N> x, vec<half, N> y) { \
    return on_vectors(x, y);                                                                               \
  }
PAIRED_BINARY(min, min)
PAIRED_BINARY(max, max)
PAIRED_BINARY(fmin, min)
PAIRED_BINARY(fmax, max)

template <class Result, int N> __device__ inline Result fabs_by_lane(vec<half, N> v) {
  return by_pair<N>([](half_pair x) { return half_pair{x.bits & 0x7fff7fff}; }, v);
}

/* ---- Common and relational functions. The templates for other types serve for the comparisons. ---- */

__device__ inline half clamp(half x, half low, half high) { return min(max(x, low), high); }
template <class Result, int N>
__device__ inline Result clamp_by_lane(vec<half, N> x, vec<half, N> low, vec<half, N> high) {
  return min(max(x, low), high);
}

__device__ inline half mix(half x, half y, half share) {
  return to_half(mix(to_float(x), to_float(y), to_float(share)));
}
__device__ inline half smoothstep(half low, half high, half x) {
  return to_half(smoothstep(to_float(low), to_float(high), to_float(x)));
}

__device__ inline int isinf(half x) { return fabs(x).bits == 0x7c00; }
__device__ inline int isfinite(half x) { return fabs(x).bits < 0x7c00; }
__device__ inline int isnormal(half x) { return isfinite(x) && fabs(x).bits >= 0x400; }

/* ---- Geometric functions ---- */

template <int N> __device__ inline vec<float, N> to_float(vec<half, N> v) { return cast_lanes<float>(v); }

__device__ inline half length(half x) { return fabs(x); }
__device__ inline half distance(half a, half b) { return fabs(a - b); }
template <int N> __device__ inline half dot(vec<half, N> a, vec<half, N> b) {
  return to_half(dot(to_float(a), to_float(b)));
}
template <int N> __device__ inline half length(vec<half, N> v) { return to_half(length(to_float(v))); }
template <int N> __device__ inline half distance(vec<half, N> a, vec<half, N> b) {
  return to_half(distance(to_float(a), to_float(b)));
}
template <int N> __device__ inline vec<half, N> normalize(vec<half, N> v) {
  return cast_lanes<half>(normalize(to_float(v)));
}
template <int N> __device__ inline vec<half, N> cross(vec<half, N> a, vec<half, N> b) {
  return cast_lanes<half>(cross(to_float(a), to_float(b)));
}
