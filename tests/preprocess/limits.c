/* The limits in docs/limits.md, and large sources within them. */
#include "fixture.h"

static struct text source;

/* `format` may use the count, from 0, as its first %d, and the one after it as the others. */
static void repeat(int times, const char *format) {
  for (int i = 0; i < times; i++) text_printf(&source, format, i, i + 1, i + 1);
}

/* Runs what has been written to `source`, and empties it. */
static kiln_status run_source(void) {
  kiln_status status = run(text_string(&source));
  text_free(&source);
  return status;
}

#define assert_over_limit(message) assert_fails(run_source(), KILN_ERROR_OUT_OF_RANGE, message)

static void nest(int depth, const char *before, const char *open, const char *close, const char *after) {
  text_puts(&source, before);
  repeat(depth, open);
  text_puts(&source, "1");
  repeat(depth, close);
  text_puts(&source, after);
}

TEST(calls_nest_256_deep) {
  nest(256, "#define f(x) x\n", "f(", ")", "\n");
  assert_ok(run_source());
  nest(257, "#define f(x) x\n", "f(", ")", "\n");
  assert_over_limit("nested deeper than the limit of 256");
}

TEST(conditions_nest_256_deep) {
  static const char *const shapes[][2] = {{"(", ")"}, {"!", ""}, {"1 ? ", " : 0"}, {"0 ? 0 : ", ""}};
  for (size_t i = 0; i < COUNT_OF(shapes); i++) {
    nest(256, "#if ", shapes[i][0], shapes[i][1], "\n#endif\n");
    assert_ok(run_source());
    nest(100000, "#if ", shapes[i][0], shapes[i][1], "\n#endif\n");
    assert_over_limit("nested deeper than the limit of 256");
  }
}

TEST(doubling_macros_are_refused) {
  repeat(40, "#define m%d m%d m%d\n");
  text_puts(&source, "#define m40\nm0\n");
  assert_over_limit("k.cl:42:1: error: this macro's expansion passes the limit");
  nest(60, "#define join(x) x##x\n#define f(x) join(x)\n", "f(", ")", "\n");
  assert_over_limit("this macro's expansion passes the limit");
}

TEST(endless_includes_are_refused) {
  static const struct source_header headers[] = {
      {"self.h", "#include <self.h>"},
      {"often.h", "#include <nil.h>\n#include <nil.h>\n#include <nil.h>\n#include <nil.h>"},
      {"nil.h", ""},
  };
  fixture.input.headers = headers;
  fixture.input.header_count = COUNT_OF(headers);
  text_puts(&source, "#include <self.h>\n");
  assert_over_limit("nested deeper than the limit of 200; does self.h include itself?");
  repeat(20001, "#include <often.h>\n");
  assert_over_limit("the limits are 100000 headers");
}

TEST(guarded_headers_are_read_once) {
  static const struct source_header header = {"a.h", "/* note */\n#ifndef A\n#define A\na\n#endif\n"};
  fixture.input.headers = &header;
  fixture.input.header_count = 1;
  repeat(100001, "#include <a.h>\n");
  assert_ok(run_source());
  assert_string_equal(list_tokens(fixture.output.data, &fixture.tokens), "a");
}

TEST(long_chains_have_no_limit) {
  repeat(50000, "#if 1\n#define m%d m%d\n");
  text_puts(&source, "#define f(");
  repeat(50000, "p%d, ");
  text_puts(&source, "last) last\nf(");
  repeat(50000, ",");
  text_puts(&source, "m0)\n");
  repeat(50000, "#endif\n");
  assert_ok(run_source());
  assert_string_equal(list_tokens(fixture.output.data, &fixture.tokens), "m50000");
}

TEST(warnings_stop_at_100) {
  repeat(500, "#warning %d\n");
  assert_ok(run_source());
  assert_contains(fixture.log.data, "#warning 99\n");
  assert_null(strstr(fixture.log.data, "#warning 100\n"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST_CASE(calls_nest_256_deep),           TEST_CASE(conditions_nest_256_deep),
      TEST_CASE(doubling_macros_are_refused),   TEST_CASE(endless_includes_are_refused),
      TEST_CASE(guarded_headers_are_read_once), TEST_CASE(long_chains_have_no_limit),
      TEST_CASE(warnings_stop_at_100),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
