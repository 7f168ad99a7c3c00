/* Statuses, the last error, names and versions. */
#include "support.h"

#include <stdio.h>

static kiln_status bad_call(void) { return kiln_stream_sync((kiln_stream){0}); }

TEST(statuses_keep_their_numbers_and_names) {
  static const char *const names[] = {
      "KILN_OK",
      "KILN_ERROR_INVALID_ARGUMENT",
      "KILN_ERROR_INVALID_HANDLE",
      "KILN_ERROR_OUT_OF_RANGE",
      "KILN_ERROR_OUT_OF_MEMORY",
      "KILN_ERROR_NO_DEVICE",
      "KILN_ERROR_NOT_FOUND",
      "KILN_ERROR_COMPILE",
      "KILN_ERROR_UNSUPPORTED",
      "KILN_ERROR_DEVICE_LOST",
      "KILN_ERROR_IO",
      "KILN_ERROR_DRIVER",
  };
  for (size_t i = 0; i < LENGTH(names); i++) assert_string_equal(kiln_status_name((kiln_status)i), names[i]);
  assert_non_null(kiln_status_name((kiln_status)999));
  assert_non_null(kiln_status_name((kiln_status)-1));
}

TEST(the_last_failure_stays_until_it_is_cleared) {
  assert_string_equal(kiln_error_message(), "");
  assert_fails(bad_call(), KILN_ERROR_INVALID_HANDLE, "kiln_stream_sync: ");
  assert_ok(kiln_context_sync(rig.context));
  assert_ok(kiln_buffer_destroy(make_words(4, 1)));
  assert_contains(kiln_error_message(), "kiln_stream_sync: ");
  assert_int_equal(kiln_error_status(), KILN_ERROR_INVALID_HANDLE);
  assert_int_equal(kiln_error_native(), 0);

  kiln_error_clear();
  assert_string_equal(kiln_error_message(), "");
  assert_int_equal(kiln_error_status(), KILN_OK);
}

static kiln_status fail_differently(unsigned index, void *started_clean) {
  ((bool *)started_clean)[index] = !kiln_error_message()[0];
  kiln_event_sync((kiln_event){0});
  return KILN_OK;
}

TEST(each_thread_has_its_own_failure) {
  bad_call();
  bool started_clean = false;
  run_threads(1, fail_differently, &started_clean);
  assert_true(started_clean);
  assert_contains(kiln_error_message(), "kiln_stream_sync");
}

TEST(a_driver_failure_keeps_its_code) {
  int64_t value;
  assert_fails(kiln_device_attribute(rig.device, 0x7fff0, 0, &value), KILN_ERROR_NOT_FOUND, "kiln_device_attribute");
  assert_int_not_equal(kiln_error_native(), 0);
}

static kiln_status try_twice(kiln_status first, int *reached) {
  KILN_TRY(first);
  ++*reached;
  KILN_TRY(bad_call());
  ++*reached;
  return KILN_OK;
}

TEST(try_returns_the_first_failure) {
  int reached = 0;
  assert_int_equal(try_twice(KILN_ERROR_IO, &reached), KILN_ERROR_IO);
  assert_int_equal(reached, 0);
  assert_int_equal(try_twice(KILN_OK, &reached), KILN_ERROR_INVALID_HANDLE);
  assert_int_equal(reached, 1);
}

static int use_must(void) {
  KILN_MUST(kiln_context_sync(rig.context));
  kiln_must(bad_call(), "user.c", 42);
  puts("went on");
  return 0;
}

TEST(must_prints_the_place_and_exits) {
  const outcome *result = run_role("must", NULL);
  assert_int_equal(result->status, 1);
  assert_contains(result->output, "user.c:42");
  assert_contains(result->output, "kiln_stream_sync");
  assert_null(strstr(result->output, "went on"));
}

TEST(types_have_names_and_sizes) {
  static const struct {
    const char *name;
    size_t bytes;
  } types[] = {{"int8", 1},  {"uint8", 1},  {"int16", 2},   {"uint16", 2},  {"int32", 4},  {"uint32", 4},
               {"int64", 8}, {"uint64", 8}, {"float16", 2}, {"float32", 4}, {"float64", 8}};
  for (size_t i = 0; i < LENGTH(types); i++) {
    assert_string_equal(kiln_type_name((kiln_type)(KILN_I8 + i)), types[i].name);
    assert_int_equal(kiln_type_bytes((kiln_type)(KILN_I8 + i)), types[i].bytes);
  }
  assert_int_equal(kiln_type_bytes(KILN_UNTYPED), 0);
  assert_int_equal(kiln_type_bytes((kiln_type)99), 0);
  assert_non_null(kiln_type_name((kiln_type)99));
}

TEST(versions) {
  kiln_version version = kiln_library_version();
  assert_int_equal(version.major, KILN_VERSION_MAJOR);
  assert_int_equal(version.minor, KILN_VERSION_MINOR);
  assert_int_equal(version.patch, KILN_VERSION_PATCH);

  assert_ok(kiln_driver_version(rig.device, &version));
  assert_true(version.major >= (rig.cuda ? 11 : 1));
  assert_invalid(kiln_driver_version(NULL, &version), "NULL");

  require(device_has(KILN_FEATURE_CUDA_SOURCE));
  assert_ok(kiln_toolkit_version(&version));
  assert_true(version.major >= 11);
}

static int ask_for_missing_toolkit(void) {
  kiln_version version;
  assert_fails(kiln_toolkit_version(&version), KILN_ERROR_UNSUPPORTED, "/missing/libnvrtc.so");
  assert_false(device_has(KILN_FEATURE_CUDA_SOURCE));
  return 0;
}

TEST(a_missing_toolkit_says_what_was_tried) {
  assert_role_passes("no toolkit", KILN_LIST("KILN_NVRTC_LIBRARY=/missing/libnvrtc.so"));
}

int main(int argc, char **argv) {
  if (is_role(argc, argv, "must")) return use_must();
  if (is_role(argc, argv, "no toolkit")) return ask_for_missing_toolkit();
  return RUN_ON_DEVICES(argc, argv, DEVICE_TEST(statuses_keep_their_numbers_and_names),
                        DEVICE_TEST(the_last_failure_stays_until_it_is_cleared),
                        DEVICE_TEST(each_thread_has_its_own_failure), DEVICE_TEST(a_driver_failure_keeps_its_code),
                        DEVICE_TEST(try_returns_the_first_failure), DEVICE_TEST(must_prints_the_place_and_exits),
                        DEVICE_TEST(types_have_names_and_sizes), DEVICE_TEST(versions),
                        DEVICE_TEST(a_missing_toolkit_says_what_was_tried));
}
