/* Integer functions, against arithmetic that is wide enough not to wrap. */
#include "families.h"
#include "sweep.h"

typedef __int128_t wide;

static uint64_t bits_of(number value, const struct type *type) {
  return (uint64_t)(wide)value & UINT64_MAX >> (64 - type->bits);
}

static number wrapped(wide value, const struct type *type) {
  number bits = (uint64_t)value & UINT64_MAX >> (64 - type->bits);
  return bits > type_highest(type) ? bits - ldexpl(1, type->bits) : bits;
}

/* A sum that a long double must round is out of range either way. */
static number saturated(number value, const struct type *type) {
  return fminl(fmaxl(value, type_lowest(type)), type_highest(type));
}

static wide high_product(number x, number y, const struct type *type) {
  return (wide)((__uint128_t)(wide)x * (__uint128_t)(wide)y) >> type->bits;
}

static number rotated(number x, number y, const struct type *type) {
  __uint128_t shifted = (__uint128_t)bits_of(x, type) << bits_of(y, type) % type->bits;
  return wrapped((wide)(shifted | shifted >> type->bits), type);
}

static number reversed(number x, const struct type *type) {
  wide result = 0;
  for (int i = 0; i < type->bits; i++) result = result << 1 | (bits_of(x, type) >> i & 1);
  return wrapped(result, type);
}

/* n picks a bit field that fits the type, which may be empty or all of it. */
#define FIELD "(uint)n % 5, (uint)n % (8 * sizeof(T) + 1 - (uint)n % 5)"
#define OFFSET ((unsigned)in->n % 5)
static unsigned field_bits(const struct operands *in, const struct type *type) {
  return (unsigned)in->n % (type->bits + 1 - OFFSET);
}

static wide field_of(wide value, const struct operands *in, const struct type *type) {
  return value >> OFFSET & (((wide)1 << field_bits(in, type)) - 1);
}

static wide sign_extended(wide field, unsigned bits) {
  return bits && field >> (bits - 1) ? field - ((wide)1 << bits) : field;
}

#define TYPE check->type
EXACT(exact_abs, fabsl(x))
EXACT(exact_abs_diff, fabsl(x - y))
EXACT(exact_add_sat, saturated(x + y, TYPE))
EXACT(exact_sub_sat, saturated(x - y, TYPE))
EXACT(exact_mad_sat, saturated(fmal(x, y, z), TYPE))
EXACT(exact_hadd, (number)(((wide)x + (wide)y) >> 1))
EXACT(exact_rhadd, (number)(((wide)x + (wide)y + 1) >> 1))
EXACT(exact_max, fmaxl(x, y))
EXACT(exact_min, fminl(x, y))
EXACT(exact_clamp, fminl(fmaxl(x, y), z))
EXACT(exact_mul_hi, wrapped(high_product(x, y, TYPE), TYPE))
EXACT(exact_mad_hi, wrapped(high_product(x, y, TYPE) + (wide)z, TYPE))
EXACT(exact_clz, x < 0 ? 0 : x == 0 ? TYPE->bits : TYPE->bits - 1 - ilogbl(x))
EXACT(exact_popcount, __builtin_popcountll(bits_of(x, TYPE)))
EXACT(exact_ctz, x == 0 ? TYPE->bits : __builtin_ctzll(bits_of(x, TYPE)))
EXACT(exact_bit_reverse, reversed(x, TYPE))
EXACT(exact_insert,
      wrapped((wide)x + (field_of((wide)bits_of(y, TYPE) << OFFSET, in, TYPE) - field_of((wide)x, in, TYPE)) *
                            ((wide)1 << OFFSET),
              TYPE))
EXACT(exact_extract, field_of((wide)x, in, TYPE))
EXACT(exact_extract_signed, sign_extended(field_of((wide)x, in, TYPE), field_bits(in, TYPE)))
EXACT(exact_rotate, rotated(x, y, TYPE))
EXACT(exact_bitselect, wrapped(((wide)x & ~(wide)z) | ((wide)y & (wide)z), TYPE))
EXACT(exact_select, z != 0 ? y : x)
EXACT(exact_upsample, ldexpl(x, TYPE->bits) + fabsl(y))
EXACT(exact_mul24, wrapped((wide)(x *y), TYPE))
EXACT(exact_mad24, wrapped((wide)(x *y + z), TYPE))

CONDITION(in_order, y <= z)
CONDITION(within_24_bits, fabsl(x) < 0x1p23 && fabsl(y) < 0x1p23)

void integers_are_exact(void **state) {
  const struct type *type = *state;
  const struct check checks[] = {
      {"abs(x)", .result = &types[ULONG], .exact = exact_abs},
      {"abs_diff(x, y)", .result = &types[ULONG], .exact = exact_abs_diff},
      {"add_sat(x, y)", .exact = exact_add_sat},
      {"sub_sat(x, y)", .exact = exact_sub_sat},
      {"mad_sat(x, y, z)", .exact = exact_mad_sat},
      {"hadd(x, y)", .exact = exact_hadd},
      {"rhadd(x, y)", .exact = exact_rhadd},
      {"max(x, y)", .exact = exact_max},
      {"min(x, y)", .exact = exact_min},
      {"clamp(x, y, z)", .exact = exact_clamp, .applies = in_order},
      {"mul_hi(x, y)", .exact = exact_mul_hi},
      {"mad_hi(x, y, z)", .exact = exact_mad_hi},
      {"clz(x)", .exact = exact_clz},
      {"ctz(x)", .exact = exact_ctz},
      {"bit_reverse(x)", .exact = exact_bit_reverse},
      {"bitfield_insert((VECTOR(2))x, (VECTOR(2))y, " FIELD ").y", .exact = exact_insert},
      {"bitfield_extract_unsigned(x, " FIELD ")", .result = &types[ULONG], .exact = exact_extract},
      {"bitfield_extract_signed(x, " FIELD ")", .result = &types[LONG], .exact = exact_extract_signed},
      {"popcount(x)", .exact = exact_popcount},
      {"rotate(x, y)", .exact = exact_rotate},
      {"bitselect(x, y, z)", .exact = exact_bitselect},
      {"select(x, y, z)", .exact = exact_select},
      /* The rest aren't for every width. */
      {"upsample(x, abs(y))", .exact = exact_upsample},
      {"mul24(x, y)", .exact = exact_mul24, .applies = within_24_bits},
      {"mad24(x, y, z)", .exact = exact_mad24, .applies = within_24_bits},
  };
  sweep(type, checks, COUNT_OF(checks) - (type->bits == 64 ? 3 : type->bits == 32 ? 0 : 2), NULL);
}

enum { FIRST_SIGNED = 1, SECOND_SIGNED = 2 };

static number dot_of_bytes(const struct operands *in, int signs) {
  number sum = 0;
  for (int shift = 0; shift < 32; shift += 8) {
    wide a = (wide)in->x >> shift & 255, b = (wide)in->y >> shift & 255;
    sum += (signs & FIRST_SIGNED ? sign_extended(a, 8) : a) * (signs & SECOND_SIGNED ? sign_extended(b, 8) : b);
  }
  return sum;
}

EXACT(exact_dot, dot_of_bytes(in, check->variant))
EXACT(exact_dot_sat, saturated(dot_of_bytes(in, check->variant) + wrapped((wide)z, check->result), check->result))

void integer_dot_products_are_exact(void **state) {
#define DOTS(A, B, suffix, Sum, signs)                                                              \
  {"dot(as_" A "(x), as_" B "(y))", &types[Sum], exact_dot, .variant = (signs)},                    \
      {"dot_4x8packed_" suffix "(x, y)", &types[Sum], exact_dot, .variant = (signs)},               \
      {"dot_acc_sat(as_" A "(x), as_" B "(y), z)", &types[Sum], exact_dot_sat, .variant = (signs)}, \
      {"dot_acc_sat_4x8packed_" suffix "(x, y, z)", &types[Sum], exact_dot_sat, .variant = (signs)},
  static const struct check checks[] = {
      /* clang-format off */
      DOTS("uchar4", "uchar4", "uu_uint", UINT, 0)
      DOTS("char4", "uchar4", "su_int", INT, FIRST_SIGNED)
      DOTS("uchar4", "char4", "us_int", INT, SECOND_SIGNED)
      DOTS("char4", "char4", "ss_int", INT, FIRST_SIGNED | SECOND_SIGNED)
      /* clang-format on */
  };
  sweep(*state, checks, COUNT_OF(checks), NULL);
}
