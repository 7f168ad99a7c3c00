/* Integer functions (section 6.12.3), on scalars. Sums that may wrap are done unsigned. */
#pragma once

template <class T> constexpr bool is_half = false;
template <> inline constexpr bool is_half<half> = true;
template <class T> constexpr bool is_real = T(0.5) != T(0);
template <> inline constexpr bool is_real<half> = true;

template <class T> constexpr int width_of = 8 * sizeof(T);
template <class T> constexpr bool has_sign = T(-1) < T(0);
template <class T> constexpr T highest = T(~0ull >> (64 - width_of<T> + has_sign<T>));
template <class T> constexpr T lowest = T(~highest<T>);

template <class T> __device__ inline T max(T x, T y) { return x < y ? y : x; }
template <class T> __device__ inline T min(T x, T y) { return y < x ? y : x; }
template <class T> __device__ inline T clamp(T x, T low, T high) { return min(max(x, low), high); }

template <class T> __device__ inline unsigned_like<T> abs_diff(T x, T y) {
  return unsigned_like<T>(max(x, y)) - unsigned_like<T>(min(x, y));
}
template <class T> __device__ inline unsigned_like<T> abs(T x) {
  return x > 0 ? unsigned_like<T>(x) : -unsigned_like<T>(x);
}

template <class T> __device__ inline T hadd(T x, T y) { return (x & y) + ((x ^ y) >> 1); }
template <class T> __device__ inline T rhadd(T x, T y) { return (x | y) - ((x ^ y) >> 1); }

template <class T> __device__ inline T add_sat(T x, T y) {
  T sum = T(unsigned_like<T>(x) + unsigned_like<T>(y));
  return y > 0 ? (sum < x ? highest<T> : sum) : (sum > x ? lowest<T> : sum);
}
template <class T> __device__ inline T sub_sat(T x, T y) {
  T difference = T(unsigned_like<T>(x) - unsigned_like<T>(y));
  return y > 0 ? (difference > x ? lowest<T> : difference) : (difference < x ? highest<T> : difference);
}

template <class T> __device__ inline T mul_hi(T x, T y) { return T(int(1u * x * y) >> width_of<T>); }
__device__ inline int mul_hi(int x, int y) { return ::__mulhi(x, y); }
__device__ inline uint mul_hi(uint x, uint y) { return ::__umulhi(x, y); }
__device__ inline slong mul_hi(slong x, slong y) { return ::__mul64hi(x, y); }
__device__ inline ulong mul_hi(ulong x, ulong y) { return ::__umul64hi(x, y); }

template <class T> __device__ inline T mad_hi(T a, T b, T c) {
  return T(unsigned_like<T>(mul_hi(a, b)) + unsigned_like<T>(c));
}

/* The sum is worked out in two halves. It fits if the high one only extends the low one's sign. */
template <class T> __device__ inline T mad_sat(T a, T b, T c) {
  using Bits = unsigned_like<T>;
  Bits low = Bits(1u * Bits(a) * Bits(b) + Bits(c));
  T high = T(Bits(mul_hi(a, b)) + (low < Bits(c)) - (has_sign<T> && signed_like<T>(c) < 0));
  if (high == -(has_sign<T> && signed_like<T>(low) < 0)) return T(low);
  return has_sign<T> && signed_like<T>(high) < 0 ? lowest<T> : highest<T>;
}

/* Operands beyond 24 bits give what the implementation likes, and a full multiplication is the fastest. */
template <class T> __device__ inline T mul24(T x, T y) { return T(uint(x) * uint(y)); }
template <class T> __device__ inline T mad24(T x, T y, T z) { return T(uint(x) * uint(y) + uint(z)); }

template <class T> __device__ inline T clz(T x) {
  if constexpr (sizeof(T) == 8) return ::__clzll(x);
  else return ::__clz(unsigned_like<T>(x)) - (32 - width_of<T>);
}
template <class T> __device__ inline T ctz(T x) {
  if constexpr (sizeof(T) == 8) return ::__clzll(::__brevll(x));
  else return min(::__clz(::__brev(x)), width_of<T>);
}
template <class T> __device__ inline T popcount(T x) {
  if constexpr (sizeof(T) == 8) return ::__popcll(x);
  else return ::__popc(unsigned_like<T>(x));
}

template <class T> __device__ inline T rotate(T x, T count) {
  unsigned_like<T> bits = x;
  uint left = uint(count) % width_of<T>, right = -left % width_of<T>;
  return T(bits << left | bits >> right);
}

template <class T> __device__ inline auto upsample(T high, unsigned_like<T> low) {
  using Wide = integers<2 * sizeof(T)>;
  typename Wide::without_sign bits = typename Wide::without_sign(high) << width_of<T> | low;
  if constexpr (has_sign<T>) return typename Wide::with_sign(bits);
  else return bits;
}
