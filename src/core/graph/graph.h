/* What a recorder does with its work, and with its failures. */
#ifndef KILN_CORE_GRAPH_GRAPH_H
#define KILN_CORE_GRAPH_GRAPH_H

#include "core/queue/stream.h"

/* Copies the command, and keeps alive what it uses. */
kiln_status graph_append(struct stream *recorder, const struct command *command);

/* Keeps the last error for kiln_graph_finish, unless the recording has one already. */
void graph_spoil(struct stream *recorder);

#endif
