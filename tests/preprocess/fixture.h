/* Runs the preprocessor for a test. Set what differs in `fixture`; TEST_CASE puts it back afterwards. */
#ifndef KILN_TESTS_PREPROCESS_FIXTURE_H
#define KILN_TESTS_PREPROCESS_FIXTURE_H

#include "clc/preprocess.h"
#include "test.h"

extern struct fixture {
  struct preprocess_input input; /* the name is "k.cl" unless set */
  struct options options;
  struct text output, log, tokens;
  char folder[256]; /* made on first need */
  struct arena paths;
} fixture;

int fixture_reset(void **state);
#define TEST_CASE(name) cmocka_unit_test_teardown(name, fixture_reset)

void set_options(const char *const *list);
#define SET_OPTIONS(...) set_options((const char *const[]){__VA_ARGS__, NULL})

/* Fills in `fixture.input`, which it returns. */
const struct preprocess_input *input_for(const char *source);
kiln_status run(const char *source);

/* Replaces `out` with the tokens of `text`, one space apart, without its #line directives. */
const char *list_tokens(const char *text, struct text *out);

#define assert_expands(source, expected)                                              \
  do {                                                                                \
    assert_ok(run(source));                                                           \
    assert_string_equal(list_tokens(fixture.output.data, &fixture.tokens), expected); \
  } while (0)
#define assert_refused(source, message) assert_fails(run(source), KILN_ERROR_COMPILE, message)

/* Paths within the test's own folder. They last until the test ends. */
const char *path_of(const char *name);
const char *write_file(const char *name, const char *text);

#endif
