/* convert_type, with _sat and the rounding modes (section 6.2.3). */
#pragma once
#include "half.hpp"
#include "integer.hpp"
#include "vector.hpp"

/* The first argument only picks the type. Those to integers saturate, but not all of them give 0 for NaN. */
#define ROUNDED(To, From, intrinsic)                                         \
  template <rounding Mode> __device__ inline To rounded(To, From x) {        \
    if constexpr (Mode == rounding::toward_zero) return ::intrinsic##_rz(x); \
    else if constexpr (Mode == rounding::up) return ::intrinsic##_ru(x);     \
    else if constexpr (Mode == rounding::down) return ::intrinsic##_rd(x);   \
    else return ::intrinsic##_rn(x);                                         \
  }
ROUNDED(int, float, __float2int)
ROUNDED(uint, float, __float2uint)
ROUNDED(slong, float, __float2ll)
ROUNDED(ulong, float, __float2ull)
ROUNDED(int, double, __double2int)
ROUNDED(uint, double, __double2uint)
ROUNDED(slong, double, __double2ll)
ROUNDED(ulong, double, __double2ull)
ROUNDED(float, int, __int2float)
ROUNDED(float, uint, __uint2float)
ROUNDED(float, slong, __ll2float)
ROUNDED(float, ulong, __ull2float)
ROUNDED(float, double, __double2float)
ROUNDED(double, slong, __ll2double)
ROUNDED(double, ulong, __ull2double)

/* Clamps to the values that both integer types hold. */
template <class To, class From> __device__ inline To saturated(From x) {
  constexpr From low = slong(lowest<To>) > slong(lowest<From>) ? From(lowest<To>) : lowest<From>;
  constexpr From high = ulong(highest<To>) < ulong(highest<From>) ? From(highest<To>) : highest<From>;
  return To(clamp(x, low, high));
}

template <class To, bool Saturate, rounding Mode, class From> __device__ inline To convert(From x) {
  if constexpr (is_half<From>) {
    if constexpr (is_half<To>) return x;
    else return convert<To, Saturate, Mode>(widen_half(x.bits));
  } else if constexpr (is_half<To>) {
    if constexpr (is_real<From>) return {narrow_to_half<Mode>(x)};
    else return {narrow_to_half<Mode>(float(x))}; /* which is exact up to far beyond the range of half */
  } else if constexpr (is_real<To>) {
    constexpr bool exact = is_real<From> ? sizeof(From) <= sizeof(To) : sizeof(From) < sizeof(To);
    if constexpr (exact || Mode == rounding::to_nearest_even) return To(x);
    else return rounded<Mode>(To(), x);
  } else if constexpr (is_real<From>) {
    auto whole = rounded<Mode>(+To(), x); /* the narrow types go by way of int */
    return Saturate && x != x ? To(0) : convert<To, Saturate, Mode>(whole);
  } else {
    return Saturate ? saturated<To>(x) : To(x);
  }
}

template <class To, bool Saturate, rounding Mode, class From, int N>
__device__ inline vec<To, N> convert(vec<From, N> v) {
  vec<To, N> result = {};
  FOR_EACH_LANE(i, N) result.lane[i] = convert<To, Saturate, Mode>(v.lane[i]);
  return result;
}
