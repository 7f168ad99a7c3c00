#include "command.h"

#include <stdarg.h>
#include <stdio.h>

static char program[32] = "kiln";

void report_as(const struct command *command) { snprintf(program, sizeof program, "kiln %s", command->name); }

static void report(const char *format, va_list values) {
  fprintf(stderr, "%s: ", program);
  vfprintf(stderr, format, values);
  fputc('\n', stderr);
}

int usage_error(const char *format, ...) {
  va_list values;
  va_start(values, format);
  report(format, values);
  va_end(values);
  fprintf(stderr, "See '%s --help'.\n", program);
  return EXIT_USAGE;
}

int failure(const char *format, ...) {
  va_list values;
  va_start(values, format);
  report(format, values);
  va_end(values);
  return EXIT_FAILURE;
}

int exit_code_of(kiln_status status) { return status == KILN_OK ? EXIT_SUCCESS : failure("%s", kiln_error_message()); }

void *or_exit(void *memory) {
  if (!memory) exit(failure("out of memory"));
  return memory;
}
