/* Operators on half, and the built-ins that take a vector of it two lanes at a time. */
#include "families.h"
#include "sweep.h"

EXACT(sum, x + y)
EXACT(difference, x - y)
EXACT(product, x *y)
EXACT(quotient, x / y)
EXACT(negated, -x)
EXACT(fused, fmal(x, y, z))
EXACT(lesser, fminl(x, y))
EXACT(greater, fmaxl(x, y))
EXACT(clamped, fminl(fmaxl(x, y), z))
EXACT(size, fabsl(x))
EXACT(root, sqrtl(x))
EXACT(next_whole, x + 1)
EXACT(comparisons, (x == y) + 2 * (x != y) + 4 * (x < y) + 8 * (x > y) + 16 * (x <= y) + 32 * (x >= y))
EXACT(logic, (x == 0) + 2 * (x != 0 && y != 0) + 4 * (x != 0 || y != 0))
EXACT(truncated, truncl(x))
EXACT(just_n, n)
EXACT(pi, M_PIl)
EXACT(limits, 65504.0L + 0x1p-14L + 0x1p-10L)

CONDITION(in_order, !isnan(x) && y <= z)
CONDITION(is_finite, isfinite(x))

#define COMPARE(a, b)                                                                                            \
  "(" a "==" b ") + 2 * (" a "!=" b ") + 4 * (" a "<" b ") + 8 * (" a ">" b ") + 16 * (" a "<=" b ") + 32 * (" a \
  ">=" b ")"

/* Operands in the low lane of a pair, in the high lane, and in the lane that a vector of three has left over. */
#define LOW(operand) "(half2)(" #operand ", 1)"
#define HIGH(operand) "(half4)(1, 2, 3, " #operand ")"
#define ODD(operand) "(half3)(1, 2, " #operand ")"
#define OPERATOR(symbol, model)                                                                             \
  {"x " symbol " y", .exact = (model)}, {"(" LOW(x) symbol LOW(y) ").x", .exact = (model)},                 \
      {"(" HIGH(x) symbol HIGH(y) ").w", .exact = (model)}, {"(" ODD(x) symbol "y).z", .exact = (model)}, { \
    "other = x, other " symbol "= y", .exact = (model)                                                      \
  }

void half_operators_agree(void **state) {
  static const struct check checks[] = {
      OPERATOR("+", sum),
      OPERATOR("-", difference),
      OPERATOR("*", product),
      OPERATOR("/", quotient),
      {"-x", .exact = negated},
      {"(-" HIGH(x) ").w", .exact = negated},
      {"other = x, ++other", .exact = next_whole},
      {COMPARE("x", "y"), &types[INT], .exact = comparisons},
      {"!x + 2 * (x && y) + 4 * (x || y)", &types[INT], .exact = logic},
      {"-(!" LOW(x) ").x - 2 * (" LOW(x) "&&" LOW(y) ").x - 4 * (" LOW(x) "||" LOW(y) ").x", &types[INT],
       .exact = logic},
      {"(int)x", &types[INT], truncated, .applies = is_finite},
      {"(half)n", .exact = just_n},
      {"M_PI_H", .exact = pi},
      {"(double)HALF_MAX + HALF_MIN + HALF_EPSILON", &types[DOUBLE], .exact = limits},

      {"sqrt(x)", .exact = root},
      {"fma(" LOW(x) "," LOW(y) "," LOW(z) ").x", .exact = fused},
      {"mad(" HIGH(x) "," HIGH(y) "," HIGH(z) ").w", .exact = fused},
      {"fmin(" ODD(x) ", y).z", .exact = lesser, .any_zero = true},
      {"fmax(" HIGH(x) "," HIGH(y) ").w", .exact = greater, .any_zero = true},
      {"clamp(" LOW(x) ", y, z).x", .exact = clamped, .any_zero = true, .applies = in_order},
      {"fabs(" HIGH(x) ").w", .exact = size},
  };
  sweep(*state, checks, COUNT_OF(checks), NULL);
}
