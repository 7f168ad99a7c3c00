/* Headers by the paths that only Windows has. */
#include "fixture.h"

/* As in C:\Users\me\name. */
static const char *native_path_of(const char *name) {
  char *path = arena_strdup(&fixture.paths, path_of(name));
  for (char *slash = path; (slash = strchr(slash, '/'));) *slash = '\\';
  assert_int_equal(path[1], ':');
  return path;
}

TEST(either_slash_will_do) {
  fixture.input.name = native_path_of("k.cl");
  write_file("new/a.h", "a\n#include \"..\\b.h\"");
  write_file("b.h", "b");
  write_file("users/table/c.h", "c");
  SET_OPTIONS("-I", native_path_of("users/"));
  assert_expands("#include \"new\\a.h\"\n#include <table\\c.h>\n#include <table/c.h>\n", "a b c c");
}

TEST(a_drive_letter_makes_a_path_absolute) {
  fixture.input.name = "elsewhere\\k.cl";
  write_file("a.h", "a");
  CLEANUP(text_free) struct text source = {0};
  text_printf(&source, "#include \"%s\"\n#include <%s>\n", native_path_of("a.h"), path_of("a.h"));
  assert_expands(source.data, "a a");
}

TEST(headers_in_memory_take_either_slash) {
  static const struct source_header given[] = {
      {"lib\\a.h", "#include \".\\b.h\"\n#include \"..\\c.h\""}, {"lib/b.h", "b"}, {"c.h", "c"}};
  fixture.input.headers = given;
  fixture.input.header_count = COUNT_OF(given);
  assert_expands("#include <lib/a.h>\n", "b c");
  assert_ok(run("#include <kiln\\kernel.h>\n"));
}

TEST(once_holds_in_any_case) {
  fixture.input.name = path_of("k.cl");
  write_file("a.h", "#pragma once\na");
  assert_expands("#include \"a.h\"\n#include \"A.H\"\n#include \".\\a.h\"\n", "a");
}

TEST(backslashes_are_escaped_in_code_but_not_in_messages) {
  fixture.input.name = "C:\\new\\k.cl";
  assert_ok(run("__FILE__\n"));
  assert_string_equal(fixture.output.data, "#line 1 \"C:\\\\new\\\\k.cl\"\n\"C:\\\\new\\\\k.cl\"\n");
  assert_refused("#error no\n", "C:\\new\\k.cl:1:2: error");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST_CASE(either_slash_will_do),
      TEST_CASE(a_drive_letter_makes_a_path_absolute),
      TEST_CASE(headers_in_memory_take_either_slash),
      TEST_CASE(once_holds_in_any_case),
      TEST_CASE(backslashes_are_escaped_in_code_but_not_in_messages),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
