/* An open file or pipe to write to: the system's half of output.h. */
#ifndef KILN_OS_SINK_H
#define KILN_OS_SINK_H

#include "base/common.h"

struct sink {
  intptr_t handle;
  bool is_file;
};

/* These give NULL, or the cause of their failure in the system's words, which last until the thread's next failure. */
const char *sink_open(const char *path, struct sink *out);
const char *sink_write(struct sink sink, uint64_t offset, const char *bytes, size_t length); /* a pipe has no offset */
const char *sink_truncate(struct sink sink, uint64_t bytes);
const char *sink_close(struct sink sink);

#endif
