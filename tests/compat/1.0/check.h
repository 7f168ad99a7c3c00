/* All that these programs need beside Kiln and libc, so that nothing else can change under them. */
#ifndef CHECK_H
#define CHECK_H

#include <kiln/kiln.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(...) check(!!(__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
#define SAME_TEXT(a, b) CHECK(strcmp(a, b) == 0)
#define REFUSED(error, call) CHECK((call) == KILN_ERROR_##error)

static inline void check(int holds, const char *claim, const char *file, int line) {
  if (holds) return;
  fprintf(stderr, "%s:%d: this no longer holds: %s\n  last error: %s\n", file, line, claim, kiln_error_message());
  exit(1);
}

/* Opens $KILN_DEVICE, or exits as a skipped test. */
static inline kiln_context open_device(void) {
  kiln_context context;
  kiln_status status = kiln_context_create(NULL, &context);
  if (status == KILN_ERROR_NO_DEVICE) {
    printf("skipped: %s\n", kiln_error_message());
    exit(77);
  }
  KILN_MUST(status);
  return context;
}

#endif
