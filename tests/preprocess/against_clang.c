/* Each source in cases/ must give the tokens that `clang -E` gives. */
#include <glob.h>
#include <stdio.h>
#include <sys/wait.h>

#include "fixture.h"

#define CASES "tests/preprocess/cases"

/* Gives the command's exit status. */
static int capture(const char *command, const char *argument, struct text *out) {
  CLEANUP(text_free) struct text line = {0};
  text_printf(&line, "%s %s", command, argument);
  FILE *pipe = popen(line.data, "r");
  assert_non_null(pipe);
  for (int byte; (byte = getc(pipe)) != EOF;) text_putc(out, (char)byte);
  int status = pclose(pipe);
  return WEXITSTATUS(status);
}

TEST(gives_the_same_tokens) {
  glob_t cases;
  assert_int_equal(glob(CASES "/*.cl", 0, NULL, &cases), 0);
  SET_OPTIONS("-I" CASES);
  for (size_t i = 0; i < cases.gl_pathc; i++) {
    CLEANUP(text_free) struct text source = {0}, theirs = {0}, expected = {0};
    fixture.input.name = cases.gl_pathv[i];
    print_message("%s\n", fixture.input.name);
    assert_int_equal(capture("clang -E -P -w -x cl -cl-std=CL1.2 -cl-no-stdinc -I" CASES, fixture.input.name, &theirs),
                     0);
    assert_ok(source_read(fixture.input.name, &source));
    assert_expands(source.data, list_tokens(text_string(&theirs), &expected));
  }
  globfree(&cases);
}

int main(void) {
  CLEANUP(text_free) struct text version = {0};
  if (capture("clang", "--version", &version) != 0) {
    puts("skipped: clang isn't installed");
    return EXIT_SKIPPED;
  }
  const struct CMUnitTest tests[] = {TEST_CASE(gives_the_same_tokens)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
