/* cmocka, with the headers that it needs first and assertions on Kiln's errors. */
#ifndef KILN_TESTS_TEST_H
#define KILN_TESTS_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include <kiln/api/status.h>

#include "platform/platform.h"

/* CTest reports a program that exits with this as skipped. */
enum { EXIT_SKIPPED = 77 };

#define TEST(name) static void name(void **state __attribute__((unused)))

/* cmocka leaves a failed test by longjmp; the trap tells compilers and analysers so. */
static inline _Noreturn void fail_at(const char *file, int line) {
  _fail(file, line);
  __builtin_trap();
}

static inline void check_contains(const char *text, const char *part, const char *file, int line) {
  if (text && strstr(text, part)) return;
  print_error("expected \"%s\" in: %s\n", part, text ? text : "(null)");
  fail_at(file, line);
}

static inline void check_status(kiln_status got, kiln_status want, const char *part, const char *file, int line) {
  if (got != want) {
    print_error("expected %s, got %s: %s\n", kiln_status_name(want), kiln_status_name(got), kiln_error_message());
    fail_at(file, line);
  }
  check_contains(kiln_error_message(), part, file, line);
}

/* The runners list a skipped case by the line that this prints. */
static inline void skip_unless_at(bool holds, const char *need, const char *file, int line) {
  if (holds) return;
  print_message("needs %s\n", need);
  _skip(file, line);
}

#define skip_unless(condition, need) skip_unless_at(condition, need, __FILE__, __LINE__)
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)
#define assert_ok(call) check_status(call, KILN_OK, "", __FILE__, __LINE__)
/* The call gives `status`, with `part` in its message. */
#define assert_fails(call, status, part) check_status(call, status, part, __FILE__, __LINE__)

#endif
