#include "core/launch/arg.h"

#include <math.h>

#include "test.h"

/* -1 if it doesn't fit. */
static int bfloat16_of(kiln_arg number) {
  uint16_t bits[4];
  return arg_convert(&number, KILN_BF16, bits) ? bits[0] : -1;
}

static double value_of(uint32_t bfloat16) {
  float value;
  memcpy(&value, &(uint32_t){bfloat16 << 16}, sizeof value);
  return value;
}

TEST(bfloat16_rounds_to_the_nearest_and_ties_to_even) {
  enum { LARGEST = 0x7f7f };
  for (int bits = 0; bits < LARGEST; bits++) {
    double middle = (value_of(bits) + value_of(bits + 1)) / 2;
    assert_int_equal(bfloat16_of(kiln_arg_float(-value_of(bits))), bits | 0x8000);
    assert_int_equal(bfloat16_of(kiln_arg_float(nextafter(middle, 0))), bits);
    assert_int_equal(bfloat16_of(kiln_arg_float(middle)), bits + bits % 2);
    assert_int_equal(bfloat16_of(kiln_arg_float(nextafter(middle, INFINITY))), bits + 1);
  }
  assert_int_equal(bfloat16_of(kiln_arg_float(value_of(LARGEST))), LARGEST);
  assert_int_equal(bfloat16_of(kiln_arg_float(3.4e38)), -1);
  assert_int_equal(bfloat16_of(kiln_arg_float(-INFINITY)), 0xff80);
  assert_int_equal(bfloat16_of(kiln_arg_float(NAN)), 0x7fc0);
}

TEST(a_long_integer_is_rounded_once) {
  const int64_t tie = ((int64_t)1 << 60) + ((int64_t)1 << 52);
  assert_int_equal(bfloat16_of(kiln_arg_int(tie)), 0x5d80);
  assert_int_equal(bfloat16_of(kiln_arg_int(tie + 1)), 0x5d81);
  assert_int_equal(bfloat16_of(kiln_arg_int(-tie - 1)), 0xdd81);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(bfloat16_rounds_to_the_nearest_and_ties_to_even),
                                     cmocka_unit_test(a_long_integer_is_rounded_once)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
