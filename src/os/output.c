#include "os/output.h"

#include <stdio.h>
#include <string.h>

static const char *write_ending(const struct output *output, uint64_t offset) {
  return sink_write(output->sink, offset, output->ending, strlen(output->ending));
}

/* Cuts a file back to its last whole state, and closes the output. */
static const char *give_up(struct output *output, const char *cause) {
  snprintf(output->cause, sizeof output->cause, "%s", cause);
  if (output->sink.is_file && !sink_truncate(output->sink, output->bytes) && output->bytes)
    write_ending(output, output->bytes);
  sink_close(output->sink);
  output->is_open = false;
  return output->cause;
}

const char *output_open(struct output *out, const char *path, const char *ending) {
  *out = (struct output){.ending = ending};
  const char *cause = sink_open(path, &out->sink);
  out->is_open = !cause;
  return cause;
}

const char *output_append(struct output *output, const char *bytes, size_t length) {
  const char *cause = sink_write(output->sink, output->bytes, bytes, length);
  if (!cause && output->sink.is_file) cause = write_ending(output, output->bytes + length);
  if (cause) return give_up(output, cause);
  output->bytes += length;
  return NULL;
}

const char *output_close(struct output *output) {
  const char *cause = output->sink.is_file ? NULL : write_ending(output, output->bytes);
  if (cause) return give_up(output, cause);
  output->is_open = false;
  return sink_close(output->sink);
}
