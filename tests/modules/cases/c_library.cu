// The C headers, with NVRTC alone.
#include <assert.h>
#include <cmath>
#include <cstddef>
#include <float.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

template <class A, class B> constexpr bool same = false;
template <class A> constexpr bool same<A, A> = true;
static_assert(same<uint64_t, size_t> && same<std::int64_t, ptrdiff_t> && same<decltype(INT64_MAX), int64_t>, "");
static_assert(sizeof(int_least16_t) == 2 && UINT8_C(7) == 7 && INTPTR_MIN < 0, "");
static_assert(sizeof(PRIu64) == (same<uint64_t, unsigned long> ? sizeof "lu" : sizeof "llu"), "");

constexpr float masked = -INFINITY, missing = NAN;
static_assert(masked < -FLT_MAX && HUGE_VAL > DBL_MAX && HUGE_VALF > 0 && FLT_MANT_DIG == 24 && CHAR_BIT == 8, "");
static_assert(M_2_SQRTPI * M_SQRT1_2 > 0.79788456 && M_2_SQRTPI * M_SQRT1_2 < 0.79788457, "");
static_assert(M_PI_2 * 2 == M_PI && M_LOG2E * M_LN2 > 0.999999999 && same<decltype(M_PIf), float>, "");

struct record { char tag; double value[2]; };
static_assert(offsetof(record, value[1]) == 16, "");

using namespace std;
extern "C" __global__ void answer(int *out, int added) {
  float nine = 9 + added / 100000;
  static_assert(same<decltype(std::sqrt(nine)), float> && same<decltype(std::pow(2, 3)), double>, "");
  assert(out);
  *out = added + std::sqrt(nine) + sqrt(nine) + std::fmax(30.0f, 1.0) + std::abs(-1) + (int)std::sqrt(4) +
         (std::isnan(missing) && !std::signbit(missing)) + (bool)std::isinf(nine * masked) +
         (std::fpclassify(nine) == FP_NORMAL && std::isnormal(nine) && std::isgreater(nine, 1));
}
