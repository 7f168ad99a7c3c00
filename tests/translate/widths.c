/* NVRTC's `long` has 32 bits on Windows, so none of the C++ that Kiln hands it may have one. This needs no NVRTC. */
#include "base/embedded.h"
#include "cases.h"
#include "clc/lexer.h"
#include "printing.h"
#include "test.h"
#include "translated.h"

static int count_letter_l(const struct token *number) {
  int count = 0;
  for (uint32_t i = 0; i < number->length; i++) count += number->text[i] == 'l' || number->text[i] == 'L';
  return count;
}

/* The line of the first `long` or 1L, or 0. */
static uint32_t find_plain_long(const char *text) {
  struct lexer lexer = lexer_start(text);
  lexer.cplusplus = true;
  for (struct token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
    if (token.kind == TOKEN_NUMBER && count_letter_l(&token) == 1) return token.line;
    if (!token_is(&token, "long")) continue;
    struct token next = lexer_next(&lexer);
    if (!token_is(&next, "long")) return token.line;
  }
  return 0;
}

TEST(the_search_tells_long_from_long_long) {
  assert_int_equal(find_plain_long("long long a = 1ll; /* long */ ulong b = 0xfULL;\nunsigned long c;"), 2);
  assert_int_equal(find_plain_long("auto a = 1ul << 40;"), 1);
}

/* In the headers for both languages, what is for OpenCL C alone comes first. */
static const char *part_for_cuda(const char *header) {
  const char *for_opencl = strstr(header, "\n#ifdef __OPENCL_VERSION__\n");
  return for_opencl ? strstr(for_opencl, "\n#else\n") : header;
}

TEST(no_header_has_a_plain_long) {
  int headers = 0;
  for (const struct embedded_file *file = embedded_files; file->name; file++) {
    if (strstr(file->name, "builtins/") != file->name && strstr(file->name, "kiln/") != file->name) continue;
    if (find_plain_long(part_for_cuda(file->text))) fail_msg("%s has a plain long", file->name);
    headers++;
  }
  assert_true(headers > 30);
}

static bool translates_with_no_plain_long(const char *path, const char *source) {
  struct translation translation;
  assert_ok(translate_source(path, source, case_options(path), &translation));
  uint32_t line = find_plain_long(translation.source);
  if (line) print_error("line %u of the translation of %s has a plain long\n", line, path);
  return !line;
}

static bool case_has_no_plain_long(const char *path) { return translates_with_no_plain_long(path, NULL); }

TEST(no_translation_has_a_plain_long) {
  for_each_case(PORTABLE_CASES, case_has_no_plain_long);
  for_each_case(VERSION_2_CASES, case_has_no_plain_long);
  for_each_case(NVIDIA_CASES, case_has_no_plain_long);
  assert_true(translates_with_no_plain_long("printing.cl", printing_source));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_search_tells_long_from_long_long),
      cmocka_unit_test(no_header_has_a_plain_long),
      cmocka_unit_test(no_translation_has_a_plain_long),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
