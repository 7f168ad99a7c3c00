#include <math.h>

#include "support.h"

static void assert_reduces(kiln_buffer from, uint64_t count, const kiln_fold_desc *desc, array wanted, uint64_t index) {
  kiln_buffer to = upload(random_bits(wanted.type, 1, count));
  array want = zeros(wanted.type, 1);
  set_bits(want, 0, bits_at(wanted, index));
  assert_ok(kiln_reduce(rig.stream, to, from, count, desc));
  assert_numbers(to, want);
}

/* Element n is the result for the first n. */
static array results_on_host(array values, kiln_type type, kiln_operation operation) {
  array results = zeros(type, values.count + 1);
  if (operation < KILN_ARGMIN) {
    scan_on_host(results, values, operation, true);
    return results;
  }
  int64_t best = -1;
  long double sign = operation == KILN_ARGMIN ? 1 : -1;
  set_number(results, 0, best);
  for (uint64_t i = 0; i < values.count; i++) {
    long double x = number_at(values, i);
    if (!isnan(x) && (best < 0 || sign * x < sign * number_at(values, best))) best = (int64_t)i;
    set_number(results, i + 1, best);
  }
  return results;
}

static void check_operation(array values, kiln_type type, kiln_operation operation) {
  array results = results_on_host(values, type, operation);
  kiln_buffer from = upload(values);
  const uint64_t counts[] = {0, 1, 2, 9, 77, values.count};
  for (size_t i = 0; i < LENGTH(counts); i++)
    assert_reduces(from, counts[i], KILN_FOLD_DESC(.operation = operation), results, counts[i]);
}

static void check_each_type(kiln_operation operation) {
  EACH_TYPE(type) {
    if (!is_sampled(type + 5 * operation, 12)) continue;
    array values = (operation == KILN_SUM ? random_terms : random_bits)(type, long_count(), type);
    check_operation(values, operation < KILN_ARGMIN ? type : KILN_I64, operation);
  }
}

TEST(sum_of_each_type) { check_each_type(KILN_SUM); }
TEST(min_of_each_type) { check_each_type(KILN_MIN); }
TEST(max_of_each_type) { check_each_type(KILN_MAX); }
TEST(argmin_of_each_type) { check_each_type(KILN_ARGMIN); }
TEST(argmax_of_each_type) { check_each_type(KILN_ARGMAX); }

TEST(bytes_sum_as_uint64_at_every_edge) {
  array values = random_bits(KILN_U8, rig.gpu ? 9000000 : long_count(), 1);
  array sums = results_on_host(values, KILN_U64, KILN_SUM);
  kiln_buffer from = upload(values);
  EACH_EDGE(count, values.count) assert_reduces(from, count, NULL, sums, count);
}

TEST(extremes_pass_over_nan) {
  array values = zeros(KILN_F32, long_count());
  for (uint64_t i = 0; i < values.count; i++) set_number(values, i, NAN);
  check_operation(values, KILN_I32, KILN_ARGMIN);
  set_number(values, 50, INFINITY); /* no better than the identity, and yet an element */
  check_operation(values, KILN_I32, KILN_ARGMIN);
  set_number(values, 200, 0.0);
  set_number(values, 299, -0.0);
  check_operation(values, KILN_I32, KILN_ARGMIN);
}

TEST(expressions_see_both_inputs_the_index_and_the_constant) {
  array x = random_terms(KILN_F16, long_count(), 1), y = random_bits(KILN_I8, x.count, 2), sums = zeros(KILN_I64, 1);
  kiln_buffer from = upload(x), with = upload(y);
  for (int c = -1; c < 2; c++) {
    long double sum = 0;
    for (uint64_t i = 0; i < x.count; i++) sum += (number_at(x, i) + c) * number_at(y, i) + i % 3;
    set_number(sums, 0, sum);
    assert_reduces(from, x.count,
                   KILN_FOLD_DESC(.map = "(x + c) * y + i % 3 // a remark", .with = with, .constant = kiln_arg_int(c)),
                   sums, 0);
  }
}

TEST(combine_keeps_the_order) {
  array maps = random_maps(long_count()), composed = compose_on_host(maps);
  kiln_buffer from = upload(maps);
  EACH_EDGE(count, rig.simulated ? 5 : maps.count) {
    if (count)
      assert_reduces(from, count, KILN_FOLD_DESC(.combine = COMPOSE, .identity = COMPOSE_IDENTITY), composed,
                     count - 1);
  }
}

TEST(floating_sums_are_close_and_repeat) {
  array values = zeros(KILN_F32, long_count());
  uint64_t seed = 1;
  long double exact = 0;
  for (uint64_t i = 0; i < values.count; i++) {
    set_number(values, i, ldexpl(random_next(&seed), -64));
    exact += number_at(values, i);
  }
  kiln_buffer from = upload(values), to = make_array(KILN_F32, 1);
  assert_ok(kiln_reduce(rig.stream, to, from, values.count, NULL));
  array first = download(to);
  assert_true(fabsl(number_at(first, 0) / exact - 1) < 1e-5);
  for (int again = 0; again < 5; again++) assert_reduces(from, values.count, NULL, first, 0);
}

TEST(as_on_other_gpus) {
  imitate(64, false);
  combine_keeps_the_order(NULL);
}

int main(int argc, char **argv) {
  return RUN_ON_DEVICES(
      argc, argv, DEVICE_TEST(sum_of_each_type), DEVICE_TEST(min_of_each_type), DEVICE_TEST(max_of_each_type),
      DEVICE_TEST(argmin_of_each_type), DEVICE_TEST(argmax_of_each_type),
      DEVICE_TEST(bytes_sum_as_uint64_at_every_edge), DEVICE_TEST(extremes_pass_over_nan),
      DEVICE_TEST(expressions_see_both_inputs_the_index_and_the_constant), DEVICE_TEST(combine_keeps_the_order),
      DEVICE_TEST(floating_sums_are_close_and_repeat), IMITATING_TEST(as_on_other_gpus));
}
