/* Evaluates OpenCL C expressions on many operands, through the translator, and compares with exact results.
 * Numbers are long doubles, which hold every value of every OpenCL type. */
#ifndef KILN_TESTS_BUILTINS_SWEEP_H
#define KILN_TESTS_BUILTINS_SWEEP_H

#include <math.h>

#include "base/common.h"
#include "test.h"

typedef long double number;

struct type {
  const char *name;
  int bits;
  bool is_signed, is_real;
  int digits, top; /* of a real: its bits of precision, and the power of two that its numbers stay below */
};
enum { CHAR, UCHAR, SHORT, USHORT, INT, UINT, LONG, ULONG, HALF, FLOAT, DOUBLE, TYPE_COUNT };
extern const struct type types[TYPE_COUNT];

number type_lowest(const struct type *type);
number type_highest(const struct type *type);
number type_least_normal(const struct type *type);

enum rounding { DEFAULT, NEAREST, TOWARD_ZERO, UP, DOWN, ROUNDING_COUNT };
number to_integral(number x, enum rounding mode);
number to_real(number x, enum rounding mode, const struct type *type);

/* x, y and z have the sweep's type; n is an int. They take every pair of special values, and then random ones.
 * In a sweep of half on a GPU, x goes on to take every value. */
struct operands {
  number x, y, z;
  int n;
};

struct check {
  /* Besides the operands it may use their type T, VECTOR(lanes) of it, and the variables `T other`,
   * `int integer` and `long8 scratch`, which HALVES points to. */
  char expression[160];
  const struct type *result; /* NULL for the sweep's type */
  number (*exact)(const struct operands *in, const struct check *check);
  /* The error allowed, in units in the last place of the result or, if it is larger, of `scale`. Zeros, infinities and
   * NaNs must be just that, unless `scale` or `any_zero` says otherwise. A result in half may never be more than one
   * unit out, which is stricter than OpenCL. */
  double ulps;
  number (*scale)(const struct operands *in, const struct check *check);
  bool (*applies)(const struct operands *in, const struct check *check); /* NULL for always */
  int variant;                                                           /* for these functions */
  bool any_zero;
  const struct type *type; /* set by sweep */
};

/* Define functions for a check, from an expression in x, y, z, n and check. */
#define OPERAND_FUNCTION(Result, name, ...)                                    \
  static Result name(const struct operands *in, const struct check *check) {   \
    __attribute__((unused)) number x = in->x, y = in->y, z = in->z, n = in->n; \
    (void)check;                                                               \
    return __VA_ARGS__;                                                        \
  }
#define EXACT(name, ...) OPERAND_FUNCTION(number, name, __VA_ARGS__)
#define CONDITION(name, ...) OPERAND_FUNCTION(bool, name, __VA_ARGS__)

/* Reports each check that misses, with its first miss, and then fails the test. `option` may be NULL. */
void sweep(const struct type *type, const struct check *checks, size_t count, const char *option);

#endif
