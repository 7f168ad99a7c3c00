/* Host stand-ins for the CUDA functions that the built-in families call, with the results that CUDA documents. */
#include <fenv.h>
#include <math.h>

#include <limits>

/* glibc declares these names, but doesn't export them. */
#define __cosf cosf
#define __sinf sinf
#define __tanf tanf
#define __sincosf sincosf
#define __expf expf
#define __exp10f exp10f
#define __logf logf
#define __log2f log2f
#define __log10f log10f
#define __powf powf

/* glibc's is less accurate than CUDA's. */
inline double accurate_cbrt(double x) { return cbrtl(x); }
#define cbrt accurate_cbrt

inline float __fsub_rn(float x, float y) { return x - y; }
inline double __dsub_rn(double x, double y) { return x - y; }
inline float __fdiv_rn(float x, float y) { return x / y; }
inline float __fmul_rn(float x, float y) { return x * y; }
inline float __fmaf_ieee_rn(float x, float y, float z) { return fmaf(x, y, z); }
inline float __saturatef(float x) { return fminf(fmaxf(x, 0), 1); }
inline float __fsqrt_rn(float x) { return sqrtf(x); }
inline float __fdividef(float x, float y) { return x / y; }

/* Newer versions of glibc have their own. */
namespace host {
inline long double sin_pi(long double x) {
  long double turn = remainderl(x, 2);
  if (turn == truncl(turn)) return copysignl(0, x);
  return sinl(M_PIl * (fabsl(turn) > 0.5L ? copysignl(1, turn) - turn : turn));
}
inline long double cos_pi(long double x) { return sin_pi(0.5L - fabsl(remainderl(x, 2))); }
} // namespace host
#if !__GLIBC_PREREQ(2, 41)
inline double sinpi(double x) { return host::sin_pi(x); }
inline double cospi(double x) { return host::cos_pi(x); }
inline float sinpif(float x) { return host::sin_pi(x); }
inline float cospif(float x) { return host::cos_pi(x); }
#endif
#if !__GLIBC_PREREQ(2, 42)
inline double rsqrt(double x) { return 1 / sqrtl(x); }
inline float rsqrtf(float x) { return 1 / sqrtl(x); }
#endif

inline int __clz(int x) { return x ? __builtin_clz(x) : 32; }
inline int __clzll(long long x) { return x ? __builtin_clzll(x) : 64; }
inline float __int_as_float(int bits) { return __builtin_bit_cast(float, bits); }
inline int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
inline unsigned __byte_perm(unsigned low, unsigned high, unsigned choices) {
  unsigned long long bytes = (unsigned long long)high << 32 | low;
  unsigned result = 0;
  for (int i = 0; i < 4; i++) result |= (bytes >> 8 * (choices >> 4 * i & 7) & 255) << 8 * i;
  return result;
}

inline int __ffs(int x) { return __builtin_ffs(x); }
inline unsigned long long __brevll(unsigned long long x) {
  unsigned long long reversed = 0;
  for (int i = 0; i < 64; i++) reversed |= (x >> i & 1) << (63 - i);
  return reversed;
}
inline unsigned __brev(unsigned x) { return __brevll(x) >> 32; }
inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline int __mulhi(int x, int y) { return (long long)x * y >> 32; }
inline unsigned __umulhi(unsigned x, unsigned y) { return (unsigned long long)x * y >> 32; }
inline long long __mul64hi(long long x, long long y) { return (__int128_t)x * y >> 64; }
inline unsigned long long __umul64hi(unsigned long long x, unsigned long long y) { return (__uint128_t)x * y >> 64; }

namespace host {
inline long double to_integral(long double x, int mode) {
  return mode == FE_TOWARDZERO ? truncl(x) : mode == FE_UPWARD ? ceill(x) : mode == FE_DOWNWARD ? floorl(x) : rintl(x);
}

/* A long double holds every value of every OpenCL type. */
template <class To> To rounded(long double x, int mode) {
  using limits = std::numeric_limits<To>;
  if constexpr (limits::is_integer) {
    if (x != x) return To(1) << (8 * sizeof(To) - 1);
    return (To)fminl(fmaxl(to_integral(x, mode), limits::min()), limits::max());
  } else {
    To nearest = (To)x;
    bool down = mode == FE_DOWNWARD || (mode == FE_TOWARDZERO && x > 0);
    if (mode == FE_TONEAREST || !(down ? nearest > x : nearest < x)) return nearest;
    return nextafter(nearest, down ? -limits::infinity() : limits::infinity());
  }
}

inline unsigned short to_half(double x, int mode) {
  unsigned sign = signbit(x) ? 0x8000 : 0;
  if (!isfinite(x)) return x != x ? 0x7fff : sign | 0x7c00;
  int exponent = fabs(x) < 0x1p-14 ? -14 : ilogb(x);
  int bits = (exponent + 14) * 1024 + (int)fabsl(to_integral(ldexp(x, 10 - exponent), mode));
  bool stays_finite = mode == FE_TOWARDZERO || mode == (sign ? FE_UPWARD : FE_DOWNWARD);
  return sign | (bits < 0x7c00 ? bits : 0x7c00 - stays_finite);
}
} // namespace host

inline float __fmaf_ieee_rz(float x, float y, float z) { return host::rounded<float>(fmal(x, y, z), FE_TOWARDZERO); }

#define IN_EACH_MODE(To, name, From, function)                       \
  inline To name##_rn(From x) { return function(x, FE_TONEAREST); }  \
  inline To name##_rz(From x) { return function(x, FE_TOWARDZERO); } \
  inline To name##_ru(From x) { return function(x, FE_UPWARD); }     \
  inline To name##_rd(From x) { return function(x, FE_DOWNWARD); }
#define CONVERSION(To, name, From) IN_EACH_MODE(To, name, From, host::rounded<To>)
CONVERSION(int, __float2int, float)
CONVERSION(unsigned, __float2uint, float)
CONVERSION(long long, __float2ll, float)
CONVERSION(unsigned long long, __float2ull, float)
CONVERSION(int, __double2int, double)
CONVERSION(unsigned, __double2uint, double)
CONVERSION(long long, __double2ll, double)
CONVERSION(unsigned long long, __double2ull, double)
CONVERSION(float, __int2float, int)
CONVERSION(float, __uint2float, unsigned)
CONVERSION(float, __ll2float, long long)
CONVERSION(float, __ull2float, unsigned long long)
CONVERSION(float, __double2float, double)
CONVERSION(double, __ll2double, long long)
CONVERSION(double, __ull2double, unsigned long long)

/* half.hpp has these in PTX. */
IN_EACH_MODE(unsigned short, narrow_to_half, double, host::to_half)
inline float widen_half(unsigned short bits) {
  int exponent = bits >> 10 & 31, fraction = bits & 1023;
  float size = exponent ? ldexpf(fraction + 1024, exponent - 25) : ldexpf(fraction, -24);
  if (exponent == 31) size = fraction ? NAN : INFINITY;
  return bits & 0x8000 ? -size : size;
}
