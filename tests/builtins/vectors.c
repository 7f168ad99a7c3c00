/* The functions that see a whole vector: geometric ones, any, all, select, shuffles, vload and vstore. */
#include "families.h"
#include "sweep.h"

#define XYZ "(VECTOR(3))(x, y, z)"
#define XYZX "(VECTOR(4))(x, y, z, x)"

static number direction(number x, number y, number z) {
  if (isnan(x) || isnan(y) || isnan(z)) return NAN;
  if (isinf(x) || isinf(y) || isinf(z)) return copysignl(!!isinf(x), x) / sqrtl(!!isinf(x) + !!isinf(y) + !!isinf(z));
  return x == 0 ? x : x / sqrtl(x * x + y * y + z * z);
}

static number lane_at(const struct operands *in, int index) { return index == 1 ? in->y : index == 2 ? in->z : in->x; }

EXACT(exact_dot, x *y + y * z + z * x)
EXACT(exact_cross, y *x - z * z)
EXACT(square_of_length, x *x + y * y + z * z)
EXACT(exact_length, sqrtl(square_of_length(in, check)))
EXACT(exact_distance, hypotl(x - y, y - z))
EXACT(exact_fabs, fabsl(x))
EXACT(exact_normalize, direction(x, y, z))
EXACT(exact_unit, direction(x, 0, 0))
EXACT(exact_any_all, (x < 0 || y < 0 || z < 0) + 2 * (x < 0 && y < 0 && z < 0))
EXACT(exact_select, n < 0 ? y : x)
EXACT(exact_shuffle, lane_at(in, in->n & 3))
EXACT(exact_shuffle2, in->n & 4 ? -lane_at(in, in->n & 3) : lane_at(in, in->n & 3))
EXACT(just_z, z)
EXACT(zero, 0)

CONDITION(moderate, square_of_length(in, check) < 1e30L && square_of_length(in, check) > 1e-30L)

void vector_functions_agree(void **state) {
  static const struct check checks[] = {
      {"dot(" XYZ ", " XYZ ".yzx)", .exact = exact_dot, .ulps = 5, .scale = square_of_length, .applies = moderate},
      {"cross(" XYZ ", " XYZ ".yzx).x", .exact = exact_cross, .ulps = 3, .scale = square_of_length,
       .applies = moderate},
      {"cross(" XYZX ", " XYZX ".yzxy).w", .exact = zero},
      {"length(" XYZ ")", .exact = exact_length, .ulps = 4},
      {"length(x)", .exact = exact_fabs},
      {"distance(" XYZ ".xy, " XYZ ".yz)", .exact = exact_distance, .ulps = 6, .applies = moderate},
      {"normalize(" XYZ ").x", .exact = exact_normalize, .ulps = 5},
      {"normalize(x)", .exact = exact_unit},
      {"any(" XYZ " < 0) + 2 * all(" XYZ " < 0)", .result = &types[INT], .exact = exact_any_all},
      {"select(" XYZX ", " XYZX ".yyyy, (" XYZX " != " XYZX ") & (char)0 | (char)(n >> 31)).w", .exact = exact_select},
      {"vstore3(" XYZ ", 1, (T *)&scratch), vload2(2, (T *)&scratch).y", .exact = just_z},
      /* The rest are for float alone. */
      {"shuffle(" XYZX ", (uint2)(0, n)).y", .exact = exact_shuffle},
      {"shuffle2(" XYZX ", -" XYZX ", (uint8)n).s5", .exact = exact_shuffle2},
      {"fast_length(" XYZ ")", .exact = exact_length, .ulps = 8192, .applies = moderate},
      {"fast_distance(" XYZ ", (float3)0)", .exact = exact_length, .ulps = 8192, .applies = moderate},
      {"fast_normalize(" XYZ ").x", .exact = exact_normalize, .ulps = 8192, .applies = moderate},
  };
  sweep(*state, checks, COUNT_OF(checks) - (*state == &types[FLOAT] ? 0 : 5), NULL);
}
