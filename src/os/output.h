/* What the library itself writes. It is a guest in the program, so a closed pipe or a limit on the size of files makes
 * the write fail and raises no signal, and a signal of the program's doesn't cut a write short. */
#ifndef KILN_OS_OUTPUT_H
#define KILN_OS_OUTPUT_H

#include "os/sink.h"

/* Writes to standard error, or drops the text if that fails. */
void output_stderr(const char *format, ...) PRINTF_LIKE(1);

/* A document that grows in a file or a pipe, and needs a fixed text at its end. A file has that ending after each
 * append, even one that fails, so it is whole however the program stops. A pipe gets the ending when it is closed. */
struct output {
  bool is_open;
  struct sink sink;
  uint64_t bytes; /* without the ending */
  const char *ending;
  char cause[128]; /* of the failure that closed it */
};

/* These give NULL, or the cause of their failure in the system's words. A failure closes the output. */
const char *output_open(struct output *out, const char *path, const char *ending);
const char *output_append(struct output *output, const char *bytes, size_t length);
const char *output_close(struct output *output);

#endif
