/* Math, common and relational functions, against the bounds and special cases of OpenCL C 1.2, chapter 7. */
#include <limits.h>

#include "families.h"
#include "sweep.h"

#define PI M_PIl

/* name, ulps: C has the same function. */
/* clang-format off */
#define UNARY_IN_C(X) \
  X(acos, 4) X(acosh, 4) X(asin, 4) X(asinh, 4) X(atan, 5) X(atanh, 5) X(cbrt, 2) X(ceil, 0) X(cos, 4) X(cosh, 4) \
  X(erf, 16) X(erfc, 16) X(exp, 3) X(exp2, 3) X(exp10, 3) X(expm1, 3) X(fabs, 0) X(floor, 0) X(log, 3) X(log2, 3) \
  X(log10, 3) X(log1p, 2) X(logb, 0) X(rint, 0) X(round, 0) X(sin, 4) X(sinh, 4) X(sqrt, 3) X(tan, 5) X(tanh, 5) \
  X(tgamma, 16) X(trunc, 0)
/* clang-format on */
#define BINARY_IN_C(X) X(atan2, 6) X(fdim, 0.5) X(fmod, 0) X(hypot, 4) X(remainder, 0)

#define EXACT_UNARY(name, bound) EXACT(exact_##name, name##l(x))
#define EXACT_BINARY(name, bound) EXACT(exact_##name, name##l(x, y))
#define CHECK_UNARY(name, bound) {#name "(x)", .exact = exact_##name, .ulps = (bound)},
#define CHECK_BINARY(name, bound) {#name "(x, y)", .exact = exact_##name, .ulps = (bound)},
UNARY_IN_C(EXACT_UNARY)
BINARY_IN_C(EXACT_BINARY)

static number sin_pi(number x) {
  if (isfinite(x) && x == truncl(x)) return copysignl(0, x);
  number whole = rintl(x);
  return (fmodl(whole, 2) == 0 ? 1 : -1) * sinl(PI * (x - whole));
}
static number cos_pi(number x) { return sin_pi(fabsl(fmodl(x, 2)) + 0.5L); }

static number root(number x, int n) {
  if (n == 0 || (x < 0 && n % 2 == 0)) return NAN;
  return copysignl(powl(fabsl(x), 1.0L / n), n % 2 ? x : 1);
}

static number low_quotient_bits(number x, number y) {
  if (!isfinite(x) || !isfinite(y) || y == 0) return 0;
  number near = fmodl(x, 128 * y);
  return fmodl(rintl((near - remainderl(near, y)) / y), 128);
}

static number fraction_of(number x, const struct type *type) {
  if (x == 0 || !isfinite(x)) return isinf(x) ? copysignl(0, x) : x;
  return fminl(x - floorl(x), 1 - ldexpl(1, -type->digits));
}

/* A long double holds the exact result for half, but would round the others twice. */
static number fused(number x, number y, number z, const struct type *type) {
  return type->bits == 16 ? fmal(x, y, z) : type->bits == 32 ? fmaf(x, y, z) : fma(x, y, z);
}

static number next_after(number x, number y, const struct type *type) {
  return x == y ? y : to_real(nextafterl(x, y), y > x ? UP : DOWN, type);
}

EXACT(exact_acospi, acosl(x) / PI)
EXACT(exact_asinpi, asinl(x) / PI)
EXACT(exact_atanpi, atanl(x) / PI)
EXACT(exact_atan2pi, atan2l(x, y) / PI)
EXACT(exact_sinpi, sin_pi(x))
EXACT(exact_cospi, cos_pi(x))
EXACT(exact_tanpi, sin_pi(x) / cos_pi(x))
EXACT(exact_rsqrt, 1 / sqrtl(x))
EXACT(exact_copysign, copysignl(x, y))
EXACT(exact_fmax, fmaxl(x, y))
EXACT(exact_fmin, fminl(x, y))
EXACT(exact_maxmag, fmaxmagl(x, y))
EXACT(exact_minmag, fminmagl(x, y))
EXACT(exact_fma, fused(x, y, z, check->type))
EXACT(exact_nextafter, next_after(x, y, check->type))
EXACT(exact_ldexp, ldexpl(x, n<-5000 ? -5000 : n> 5000 ? 5000 : (int)n))
EXACT(exact_pow, isinf(x) ? pow(x, y) : powl(x, y)) /* glibc gets powl(-INFINITY, -0x1p63) wrong */
EXACT(exact_pown, powl(x, n))
EXACT(exact_powr, isnan(y *logl(x)) ? NAN : powl(fabsl(x), y))
EXACT(exact_rootn, root(x, (int)n))
EXACT(exact_fract, fraction_of(x, check->type))
EXACT(exact_modf, modfl(x, &y))
EXACT(exact_mantissa, frexpl(x, &(int){0}))
EXACT(exact_exponent, isfinite(x) && x != 0 ? ilogbl(x) + 1 : 0)
EXACT(exact_ilogb, x == 0 ? INT_MIN : isfinite(x) ? ilogbl(x) : INT_MAX)
EXACT(exact_lgamma, lgammal(x))
EXACT(exact_gamma_sign, x <= 0 && x == truncl(x) ? 0 : x > 0 || sin_pi(x) > 0 ? 1 : -1)
EXACT(exact_quotient_bits, low_quotient_bits(x, y))
EXACT(exact_divide, x / y)
EXACT(exact_recip, 1 / x)
EXACT(not_a_number, NAN)
EXACT(one, 1)

EXACT(exact_clamp, fminl(fmaxl(x, y), z))
EXACT(exact_degrees, x * 180 / PI)
EXACT(exact_radians, x *PI / 180)
EXACT(exact_mix, x + (y - x) / 4)
EXACT(exact_step, !(y < x))
EXACT(exact_smoothstep, x <= -1 ? 0 : x >= 3 ? 1 : (x + 1) * (x + 1) * (5 - x) / 32)
EXACT(exact_sign, isnan(x) ? 0 : copysignl(x != 0, x))
EXACT(larger_operand, fmaxl(fabsl(x), fabsl(y)))

EXACT(comparisons, (x == y) + 2 * (x != y) + 4 * (x > y) + 8 * (x >= y))
EXACT(more_comparisons, (x < y) + 2 * (x <= y) + 4 * islessgreater(x, y) + (isunordered(x, y) ? 16 : 8))
EXACT(classes, (isnan(x) ? 1 : isinf(x) ? 2 : 4 + 8 * (fabsl(x) >= type_least_normal(check->type))))
EXACT(exact_signbit, !!signbit(x))

CONDITION(numbers, !isnan(x) && !isnan(y))
CONDITION(in_order, !isnan(x) && y <= z)
CONDITION(moderate, fabsl(x) < 1e30L && fabsl(y) < 1e30L)
CONDITION(x_is_number, !isnan(x))

void math_is_within_bounds(void **state) {
  static const struct check checks[] = {
      /* clang-format off */
      UNARY_IN_C(CHECK_UNARY) BINARY_IN_C(CHECK_BINARY)
      CHECK_UNARY(acospi, 5) CHECK_UNARY(asinpi, 5) CHECK_UNARY(atanpi, 5) CHECK_BINARY(atan2pi, 6)
      CHECK_UNARY(sinpi, 4) CHECK_UNARY(tanpi, 6) CHECK_UNARY(rsqrt, 2) CHECK_BINARY(nextafter, 0)
      CHECK_BINARY(powr, 16) CHECK_UNARY(degrees, 2) CHECK_UNARY(radians, 2) CHECK_UNARY(sign, 0) CHECK_BINARY(step, 0)
      /* clang-format on */
      {"pow(x, y)", .exact = exact_pow, .ulps = 16},
      {"cospi(x)", .exact = exact_cospi, .ulps = 4},
      {"copysign(x, y)", .exact = exact_copysign, .applies = numbers},
      {"fmax(x, y)", .exact = exact_fmax, .any_zero = true},
      {"fmin(x, y)", .exact = exact_fmin, .any_zero = true},
      {"maxmag(x, y)", .exact = exact_maxmag, .any_zero = true},
      {"minmag(x, y)", .exact = exact_minmag, .any_zero = true},
      {"fma(x, y, z)", .exact = exact_fma},
      {"mad(x, y, z)", .exact = exact_fma},
      {"ldexp(x, n)", .exact = exact_ldexp},
      {"pown(x, n)", .exact = exact_pown, .ulps = 16},
      {"rootn(x, n)", .exact = exact_rootn, .ulps = 16},
      {"sincos(x, &other)", .exact = exact_sin, .ulps = 4},
      {"sincos(x, &other), other", .exact = exact_cos, .ulps = 4},
      {"fract(x, &other)", .exact = exact_fract, .ulps = 0.5},
      {"fract(x, &other), other", .exact = exact_floor},
      {"!(fract(x * z, &other) < 0)", .result = &types[INT], .exact = one},
      {"modf(x, &other)", .exact = exact_modf},
      {"modf(x, &other), other", .exact = exact_trunc},
      {"frexp(x, &integer)", .exact = exact_mantissa},
      {"frexp(x, &integer), integer", .result = &types[INT], .exact = exact_exponent},
      {"ilogb(x)", .result = &types[INT], .exact = exact_ilogb},
      {"lgamma(x)", .exact = exact_lgamma, .ulps = 256, .scale = one}, /* OpenCL sets no bound */
      {"lgamma_r(x, &integer), integer", .result = &types[INT], .exact = exact_gamma_sign, .applies = x_is_number},
      {"remquo(x, y, &integer)", .exact = exact_remainder},
      {"remquo(x, y, &integer), integer", .result = &types[INT], .exact = exact_quotient_bits},
      {"x + nan(as_uint(n)) + nan((ulong)n)", .exact = not_a_number},
      {"nan((ushort)n)", .exact = not_a_number},

      {"max(x, y)", .exact = exact_fmax, .any_zero = true, .applies = numbers},
      {"min(x, y)", .exact = exact_fmin, .any_zero = true, .applies = numbers},
      {"clamp(x, y, z)", .exact = exact_clamp, .any_zero = true, .applies = in_order},
      {"mix(x, y, (T)0.25)", .exact = exact_mix, .ulps = 2, .scale = larger_operand, .applies = moderate},
      {"smoothstep((T)-1, (T)3, x)", .exact = exact_smoothstep, .ulps = 4, .scale = one, .applies = numbers},

      {"isequal(x, y) + 2 * isnotequal(x, y) + 4 * isgreater(x, y) + 8 * isgreaterequal(x, y)", .result = &types[INT],
       .exact = comparisons},
      {"isless(x, y) + 2 * islessequal(x, y) + 4 * islessgreater(x, y) + 8 * isordered(x, y) + 16 * isunordered(x, y)",
       .result = &types[INT], .exact = more_comparisons},
      {"isnan(x) + 2 * isinf(x) + 4 * isfinite(x) + 8 * isnormal(x)", .result = &types[INT], .exact = classes},
      {"signbit(x)", .result = &types[INT], .exact = exact_signbit, .applies = x_is_number},
      {"bitselect(x, y, (T)-0.0)", .exact = exact_copysign, .applies = numbers},
  };
  sweep(*state, checks, COUNT_OF(checks), NULL);
}

CONDITION(tame, x > 0.01L && x < 1.5L && fabsl(y) > 0.01L && fabsl(y) < 8)

/* Every fast form must at least be as good as a half_ function must, on operands that give no trouble. */
void fast_math_is_near(void **state) {
#define NEAR(call, name) {call, .exact = exact_##name, .ulps = 8192, .scale = one, .applies = tame},
/* clang-format off */
#define FAST_FORMS(prefix) \
  NEAR(prefix "cos(x)", cos) NEAR(prefix "sin(x)", sin) NEAR(prefix "tan(x)", tan) NEAR(prefix "exp(x)", exp) \
  NEAR(prefix "exp2(x)", exp2) NEAR(prefix "exp10(x)", exp10) NEAR(prefix "log(x)", log) NEAR(prefix "log2(x)", log2) \
  NEAR(prefix "log10(x)", log10) NEAR(prefix "powr(x, y)", powr) NEAR(prefix "sqrt(x)", sqrt) \
  NEAR(prefix "rsqrt(x)", rsqrt)
/* clang-format on */
#define QUOTIENTS(prefix) NEAR(prefix "divide(x, y)", divide) NEAR(prefix "recip(x)", recip)
  static const struct check named[] = {FAST_FORMS("native_") QUOTIENTS("native_") FAST_FORMS("half_")
                                           QUOTIENTS("half_")};
  static const struct check relaxed[] = {FAST_FORMS("") NEAR("sincos(x, &other), other", cos)};
  sweep(*state, named, COUNT_OF(named), NULL);
  sweep(*state, relaxed, COUNT_OF(relaxed), "-cl-fast-relaxed-math");
}
