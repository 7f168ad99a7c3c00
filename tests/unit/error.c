#include "base/error.h"

#include "os/thread.h"
#include "test.h"

static kiln_status kiln_refusing_call(void) {
  ERROR_SCOPE();
  error_set(KILN_ERROR_DRIVER, 7, "inner %d", 1);
  return FAIL_NATIVE(KILN_ERROR_IO, kiln_error_native(), "outer: %s", error_reason());
}

static kiln_status kiln_recovering_call(void) {
  ERROR_SCOPE();
  if (kiln_refusing_call() != KILN_OK) error_discard();
  return KILN_OK;
}

TEST(a_message_names_the_call_once_and_keeps_its_cause) {
  assert_int_equal(kiln_refusing_call(), KILN_ERROR_IO);
  assert_string_equal(kiln_error_message(), "kiln_refusing_call: outer: inner 1");
  assert_int_equal(kiln_error_status(), KILN_ERROR_IO);
  assert_int_equal(kiln_error_native(), 7);
}

TEST(recovering_leaves_the_last_failure_alone) {
  error_set(KILN_ERROR_COMPILE, 0, "earlier");
  const char *message = kiln_error_message();
  assert_ok(kiln_recovering_call());
  assert_ptr_equal(kiln_error_message(), message);
  assert_string_equal(message, "earlier");
  assert_int_equal(kiln_error_status(), KILN_ERROR_COMPILE);
}

static void *refuse(void *status) {
  *(kiln_status *)status = kiln_refusing_call();
  return NULL;
}

TEST(each_thread_has_its_own_failure) {
  kiln_error_clear();
  thread other;
  kiln_status status = KILN_OK;
  assert_true(thread_start(&other, "test", refuse, &status));
  thread_join(other);
  assert_int_equal(status, KILN_ERROR_IO);
  assert_string_equal(kiln_error_message(), "");
  assert_int_equal(kiln_error_status(), KILN_OK);
}

TEST(any_status_has_a_name) {
  assert_string_equal(kiln_status_name(KILN_ERROR_DRIVER), "KILN_ERROR_DRIVER");
  assert_string_equal(kiln_status_name((kiln_status)99), "unknown status");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_message_names_the_call_once_and_keeps_its_cause),
      cmocka_unit_test(recovering_leaves_the_last_failure_alone),
      cmocka_unit_test(each_thread_has_its_own_failure),
      cmocka_unit_test(any_status_has_a_name),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
