/* What a recorder does with its work, and with its failures. */
#ifndef KILN_CORE_GRAPH_GRAPH_H
#define KILN_CORE_GRAPH_GRAPH_H

#include "core/queue/stream.h"

/* What some work uses: its kernels, and then its buffers. */
struct resources {
  struct object *const *objects;
  size_t kernel_count, count;
};

/* Copies the command, and keeps its resources alive. */
kiln_status graph_append(struct stream *recorder, const struct command *command, struct resources resources);

/* Keeps the last error for kiln_graph_finish, unless the recording has one already. */
void graph_spoil(struct stream *recorder);

#endif
