#include "clc/options.h"
#include "test.h"

static struct options options;

#define PARSE(...) (options_free(&options), options_parse((const char *const[]){__VA_ARGS__, NULL}, &options))

static void assert_describes_as(const struct text *expected, bool same) {
  CLEANUP(text_free) struct text key = {0};
  options_describe(&options, &key);
  assert_int_equal(key.length == expected->length && memcmp(key.data, expected->data, key.length) == 0, same);
}

TEST(an_option_may_be_one_item_or_two) {
  CLEANUP(text_free) struct text key = {0};
  assert_ok(PARSE("-DX=1", "-Imy folder"));
  options_describe(&options, &key);
  assert_string_equal(options.include_folders.items[0], "my folder");
  assert_ok(PARSE("-D", "X=1", "-I", "my folder"));
  assert_describes_as(&key, true);
  assert_ok(PARSE("-D X", "-I \"my folder\""));
  assert_describes_as(&key, true);
  assert_ok(PARSE("-DX=2", "-Imy folder"));
  assert_describes_as(&key, false);
  assert_ok(PARSE("-Ikernels - copy", "-I\"old -DEBUG\""));
}

TEST(sorts_options_by_who_reads_them) {
  assert_ok(PARSE("-cl-fast-relaxed-math", "-cl-std=CL1.1", "-cl-nv-verbose", "--maxrregcount=32", "-UA", "-DB=a -1"));
  assert_true(options.flags & OPTION_FINITE_MATH_ONLY && options.flags & OPTION_MAD_ENABLE);
  assert_int_equal(options.language_version, 110);
  assert_int_equal(options.opencl.count, 2);
  assert_int_equal(options.vendor.count, 2);
  assert_null(options.macros.items[0].value);
  assert_string_equal(options.macros.items[1].value, "a -1");
}

TEST(refuses_malformed_options) {
  static const char *const cases[][2] = {
      {"-D", "needs a macro's name"},         {"-I", "needs a folder"},
      {"-D1=2", "doesn't name a macro"},      {"-DA=1\n#error", "line break"},
      {"-DA=1 -DB=2", "several options"},     {"-w -Werror", "several options"},
      {"-cl-mad-enabled", "spelling"},        {"-cl-std=1.2", "-cl-std=CL1.2"},
      {"-I . -D SCALE=3", "several options"}, {"-I\"a b\" -I\"c\"", "several options"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    assert_fails(PARSE("-DGOOD", cases[i][0]), KILN_ERROR_INVALID_ARGUMENT, cases[i][1]);
    assert_int_equal(options.macros.count, 0);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(an_option_may_be_one_item_or_two),
      cmocka_unit_test(sorts_options_by_who_reads_them),
      cmocka_unit_test(refuses_malformed_options),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
