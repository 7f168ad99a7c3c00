/* convert_type and vstore_half, in every rounding mode. */
#include <stdio.h>

#include "families.h"
#include "sweep.h"

static const char *const suffixes[ROUNDING_COUNT] = {"", "_rte", "_rtz", "_rtp", "_rtn"};

EXACT(whole, to_integral(x, check->variant == DEFAULT ? TOWARD_ZERO : check->variant))
EXACT(saturated, isnan(x) ? 0 : fminl(fmaxl(whole(in, check), type_lowest(check->result)), type_highest(check->result)))
EXACT(as_real, to_real(x, check->variant, check->result))
EXACT(as_half, to_real(x, check->variant, &types[HALF]))
CONDITION(in_range, whole(in, check) == saturated(in, check))

void conversions_round_and_saturate(void **state) {
  struct check checks[2 * TYPE_COUNT * ROUNDING_COUNT], *next = checks;
  for (const struct type *to = types; to < types + TYPE_COUNT; to++) {
    for (int mode = 0; mode < ROUNDING_COUNT; mode++) {
      if (to->is_real) *next = (struct check){.result = to, .exact = as_real, .variant = mode};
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
  struct check checks[COUNT_OF(forms) * ROUNDING_COUNT];
  for (size_t i = 0; i < COUNT_OF(checks); i++) {
    checks[i] = (struct check){.result = &types[FLOAT], .exact = as_half, .variant = (int)i % ROUNDING_COUNT};
    sprintf(checks[i].expression, forms[i / ROUNDING_COUNT], suffixes[i % ROUNDING_COUNT]);
  }
  sweep(*state, checks, COUNT_OF(checks), NULL);
}
