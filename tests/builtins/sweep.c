#include "sweep.h"

#include <float.h>
#include <stdlib.h>

#include "base/text.h"
#include "runner.h"

enum { USUAL_ROWS = 8192, HALF_VALUES = 65536, OPERANDS = 4 };

const struct type types[TYPE_COUNT] = {
    {"char", 8, .is_signed = true},
    {"uchar", 8, .is_signed = false},
    {"short", 16, .is_signed = true},
    {"ushort", 16, .is_signed = false},
    {"int", 32, .is_signed = true},
    {"uint", 32, .is_signed = false},
    {"long", 64, .is_signed = true},
    {"ulong", 64, .is_signed = false},
    {"half", 16, true, true, 11, 16},
    {"float", 32, true, true, FLT_MANT_DIG, FLT_MAX_EXP},
    {"double", 64, true, true, DBL_MANT_DIG, DBL_MAX_EXP},
};

number type_highest(const struct type *type) {
  if (type->is_real) return ldexpl(1, type->top) - ldexpl(1, type->top - type->digits);
  return ldexpl(1, type->bits - type->is_signed) - 1;
}

number type_lowest(const struct type *type) { return type->is_signed ? -type_highest(type) - !type->is_real : 0; }

number type_least_normal(const struct type *type) { return ldexpl(1, 2 - type->top); }

number to_integral(number x, enum rounding mode) {
  return mode == TOWARD_ZERO ? truncl(x) : mode == UP ? ceill(x) : mode == DOWN ? floorl(x) : rintl(x);
}

static number unit_in_last_place(number x, const struct type *type) {
  return ldexpl(1, ilogbl(fmaxl(fabsl(x), type_least_normal(type))) + 1 - type->digits);
}

number to_real(number x, enum rounding mode, const struct type *type) {
  if (x == 0 || !isfinite(x)) return x;
  number step = unit_in_last_place(x, type), rounded = to_integral(x / step, mode) * step;
  bool stays_finite = mode == TOWARD_ZERO || mode == (x > 0 ? DOWN : UP);
  return fabsl(rounded) <= type_highest(type) ? rounded : copysignl(stays_finite ? type_highest(type) : INFINITY, x);
}

/* Only a GPU has its own instructions for half to prove, so other places take a sample of the values. */
static unsigned half_step(void) { return runner_is_on_gpu() ? 1 : 13; }

static size_t rows_of(const struct type *type) {
  return USUAL_ROWS + (type == &types[HALF] ? HALF_VALUES / half_step() : 0);
}

/* Values cross to the kernel and back as the widest type of their kind. */
union cell {
  double real;
  int64_t with_sign;
  uint64_t without_sign;
};

static const char *cell_name(const struct type *type) { return type->is_real ? "double" : "long"; }

static number from_cell(const struct type *type, union cell cell) {
  return type->is_real ? cell.real : type->is_signed ? (number)cell.with_sign : (number)cell.without_sign;
}

static uint64_t random_bits(void) {
  static uint64_t state = 1;
  state ^= state << 13;
  state ^= state >> 7;
  return state ^= state << 17;
}

enum { SPECIALS = 56 }; /* the first SPECIALS * SPECIALS rows hold each pair */

static double real_operand(const struct type *type, size_t pick) {
  double least = (double)unit_in_last_place(0, type), normal = (double)type_least_normal(type);
  const double specials[SPECIALS / 2] = {
      0,      least,  normal,  0x1p-25, 0x1p-14, 0.25,     0.5,
      0.75,   1,      1.5,     2,       2.5,     3,        10,
      127.5,  255.5,  32767.5, 65504,   65520,   0x1p23,   0x1p31,
      0x1p32, 0x1p63, 0x1p64,  1e30,    NAN,     INFINITY, (double)type_highest(type),
  };
  if (pick < SPECIALS) return pick % 2 ? -specials[pick / 2] : specials[pick / 2];
  int widest = type->top + type->digits / 2, reach = (int[]){2, 7, widest < 40 ? 12 : 40, widest}[random_bits() % 4];
  return ldexp((double)(int64_t)random_bits(), (int)(random_bits() % (2 * reach)) - reach - 63);
}

static uint64_t integer_operand(const struct type *type, size_t pick) {
  const int powers[SPECIALS / 8] = {0, 3, 7, type->bits / 2, type->bits * 3 / 4, type->bits - 2, type->bits - 1};
  uint64_t bits = pick < SPECIALS ? ((uint64_t)1 << powers[pick / 8]) + pick / 2 % 4 - 1 : random_bits();
  if (pick >= SPECIALS) bits >>= 64 - type->bits + random_bits() % 2 * (random_bits() % type->bits);
  bits = (pick % 2 ? -bits : bits) << (64 - type->bits);
  return type->is_signed ? (uint64_t)((int64_t)bits >> (64 - type->bits)) : bits >> (64 - type->bits);
}

static union cell operand(const struct type *type, size_t pick) {
  if (!type->is_real) return (union cell){.without_sign = integer_operand(type, pick)};
  return (union cell){.real = (double)to_real(real_operand(type, pick), NEAREST, type)};
}

static double half_of_bits(unsigned bits) {
  int exponent = bits >> 10 & 31, fraction = bits & 1023;
  double size = exponent ? ldexp(fraction + 1024, exponent - 25) : ldexp(fraction, -24);
  if (exponent == 31) size = fraction ? NAN : INFINITY;
  return bits & 0x8000 ? -size : size;
}

static void fill_operands(const struct type *type, union cell *cells) {
  for (size_t row = 0; row < rows_of(type); row++, cells += OPERANDS) {
    bool special = row < SPECIALS * SPECIALS;
    cells[0] = operand(type, special ? row / SPECIALS : SPECIALS + random_bits() % 2);
    if (row >= USUAL_ROWS) cells[0].real = half_of_bits((row - USUAL_ROWS) * half_step());
    cells[1] = operand(type, special ? row % SPECIALS : SPECIALS + random_bits() % 2);
    cells[2] = operand(type, random_bits() % (2 * SPECIALS));
    cells[3] = row % 4 ? (union cell){.with_sign = (int64_t)(row % 23) - 11} : operand(&types[INT], row / 4 % 99);
  }
}

static void write_kernel(const struct type *type, const struct check *checks, size_t count, struct text *out) {
  text_printf(out,
              "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
              "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
              "#define T %s\n"
              "#define JOIN(type, lanes) type##lanes\n"
              "#define VECTOR_OF(type, lanes) JOIN(type, lanes)\n"
              "#define VECTOR(lanes) VECTOR_OF(T, lanes)\n"
              "#define HALVES (half *)&scratch\n"
              "kernel void sweep(global const %s *in, global long *out) {\n"
              "  size_t row = get_global_id(0);\n"
              "  in += %d * row;\n"
              "  T x = in[0], y = in[1], z = in[2], other;\n"
              "  long8 scratch = 0;\n"
              "  int n = as_long(in[3]), integer;\n",
              type->name, cell_name(type), OPERANDS);
  for (size_t i = 0; i < count; i++)
    text_printf(out, "  out[%zu + row] = as_long((%s)(%s));\n", i * rows_of(type),
                cell_name(checks[i].result ? checks[i].result : type), checks[i].expression);
  text_puts(out, "}\n");
}

static bool is_close(const struct check *check, const struct operands *in, number got, number exact) {
  if (!check->result->is_real) return got == exact;
  if (isnan(exact) || isnan(got)) return isnan(exact) && isnan(got);
  if (exact == 0 && !check->scale) return got == 0 && (check->any_zero || !signbit(got) == !signbit(exact));
  const struct type *type = check->result;
  number nearest = to_real(exact, NEAREST, type);
  if (got == nearest || isinf(exact) || check->ulps == 0) return got == nearest;

  /* Infinity counts as the step after the highest number. */
  number beyond = ldexpl(1, type->top), size = fmaxl(fabsl(exact), check->scale ? check->scale(in, check) : 0);
  number ulps = type == &types[HALF] ? fmin(check->ulps, 1) : check->ulps;
  return fabsl((isinf(got) ? copysignl(beyond, got) : got) - exact) <=
         ulps * unit_in_last_place(fminl(size, beyond), type);
}

static bool passes(struct check check, const struct type *type, const union cell *cells, const union cell *results) {
  check.type = type;
  if (!check.result) check.result = type;
  size_t misses = 0, compared = 0;
  for (size_t row = 0; row < rows_of(type); row++, cells += OPERANDS) {
    struct operands in = {from_cell(type, cells[0]), from_cell(type, cells[1]), from_cell(type, cells[2]),
                          (int)cells[3].with_sign};
    if (check.applies && !check.applies(&in, &check)) continue;
    compared++;
    number got = from_cell(check.result, results[row]), exact = check.exact(&in, &check);
    if (!is_close(&check, &in, got, exact) && misses++ < 2)
      print_error("%s on %s gives %.20Lg, not %.20Lg, for x = %.20Lg, y = %.20Lg, z = %.20Lg, n = %d\n",
                  check.expression, type->name, got, exact, in.x, in.y, in.z, in.n);
  }
  if (misses || !compared) print_error("  %zu misses in %zu\n", misses, compared);
  return compared && !misses;
}

void sweep(const struct type *type, const struct check *checks, size_t count, const char *option) {
  static union cell operands[(USUAL_ROWS + HALF_VALUES) * OPERANDS];
  size_t rows = rows_of(type);
  fill_operands(type, operands);
  CLEANUP(text_free) struct text source = {0};
  write_kernel(type, checks, count, &source);
  if (!runner_build(source.data, option)) return;
  union cell *results = test_calloc(count * rows, sizeof *results);
  runner_launch("sweep", kiln_blocks(rows, 1), operands, rows * OPERANDS * sizeof *operands, results,
                count * rows * sizeof *results);

  size_t failures = 0;
  for (size_t i = 0; i < count; i++) failures += !passes(checks[i], type, operands, results + i * rows);
  test_free(results);
  assert_int_equal(failures, 0);
}
