/* convert_type and vstore_half, in every rounding mode. */
#include <float.h>
#include <stdio.h>

#include "families.h"
#include "sweep.h"

enum { DEFAULT, NEAREST, TOWARD_ZERO, UP, DOWN, MODES };
static const char *const suffixes[MODES] = {"", "_rte", "_rtz", "_rtp", "_rtn"};

static number to_integral(number x, int mode) {
  return mode == TOWARD_ZERO ? truncl(x) : mode == UP ? ceill(x) : mode == DOWN ? floorl(x) : rintl(x);
}

/* To a format with `digits` bits of precision, whose normal numbers are below 2 ^ `top`. */
static number to_real(number x, int mode, int digits, int top) {
  if (x == 0 || !isfinite(x)) return x;
  number step = ldexpl(1, (ilogbl(x) > 2 - top ? ilogbl(x) : 2 - top) + 1 - digits);
  number rounded = to_integral(x / step, mode) * step, highest = ldexpl(1, top) - ldexpl(1, top - digits);
  bool stays_finite = mode == TOWARD_ZERO || mode == (x > 0 ? DOWN : UP);
  return fabsl(rounded) <= highest ? rounded : copysignl(stays_finite ? highest : INFINITY, x);
}

EXACT(whole, to_integral(x, check->variant == DEFAULT ? TOWARD_ZERO : check->variant))
EXACT(saturated, isnan(x) ? 0 : fminl(fmaxl(whole(in, check), type_lowest(check->result)), type_highest(check->result)))
EXACT(as_float, to_real(x, check->variant, FLT_MANT_DIG, FLT_MAX_EXP))
EXACT(as_double, to_real(x, check->variant, DBL_MANT_DIG, DBL_MAX_EXP))
EXACT(as_half, to_real(x, check->variant, 11, 16))
CONDITION(in_range, whole(in, check) == saturated(in, check))

void conversions_round_and_saturate(void **state) {
  struct check checks[2 * TYPE_COUNT * MODES], *next = checks;
  for (const struct type *to = types; to < types + TYPE_COUNT; to++) {
    for (int mode = 0; mode < MODES; mode++) {
      if (to->is_real)
        *next = (struct check){.result = to, .exact = to->bits == 32 ? as_float : as_double, .variant = mode};
      else *next = (struct check){.result = to, .exact = whole, .applies = in_range, .variant = mode};
      sprintf(next++->expression, "convert_%s%s(x)", to->name, suffixes[mode]);
      if (to->is_real) continue;
      *next = (struct check){.result = to, .exact = saturated, .variant = mode};
      sprintf(next++->expression, "convert_%s2_sat%s((VECTOR(2))(y, x)).y", to->name, suffixes[mode]);
    }
  }
  sweep(*state, checks, next - checks, NULL);
}

void halves_round(void **state) {
  /* Each stores x in a mode, and loads it again. */
  static const char *const forms[] = {
      "vstore_half%s(x, 5, HALVES), vload_half(5, HALVES)",
      "vstore_half3%s((VECTOR(3))(y, x, z), 1, HALVES), vload_half2(2, HALVES).x",
      "vstorea_half3%s((VECTOR(3))(y, x, z), 1, HALVES), vload_half3(1, HALVES).z",
      "vstorea_half4%s((VECTOR(4))(y, y, x, z), 1, HALVES), vloada_half3(1, HALVES).z",
      "vstore_half2%s((VECTOR(2))(y, x), 3, HALVES), vloada_half8(0, HALVES).s7",
  };
  struct check checks[COUNT_OF(forms) * MODES];
  for (size_t i = 0; i < COUNT_OF(checks); i++) {
    checks[i] = (struct check){.result = &types[FLOAT], .exact = as_half, .variant = (int)i % MODES};
    sprintf(checks[i].expression, forms[i / MODES], suffixes[i % MODES]);
  }
  sweep(*state, checks, COUNT_OF(checks), NULL);
}
