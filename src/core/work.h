/* The one way by which launches, copies and fills reach a stream. */
#ifndef KILN_CORE_WORK_H
#define KILN_CORE_WORK_H

#include "core/stream.h"

/* What some work uses. The buffers and kernels among these count, and other objects are passed over. */
struct resources {
  struct object *const *objects;
  size_t count;
};

static inline struct resources call_resources(const struct call *call) {
  return (struct resources){call->held, call->held_count};
}

/* Queues the command, or records it if the stream is a recorder. */
kiln_status work_submit(struct stream *stream, const struct command *command, struct resources resources);

/* The same in three steps, for work of several commands. After work_begin, call work_end whatever happens. */
kiln_status work_begin(struct timeline *timeline, struct resources resources);
kiln_status work_queue(struct timeline *timeline, const struct command *command);
void work_end(struct timeline *timeline, struct resources resources);

/* For Kiln's own commands, which are neither traced nor checked. */
kiln_status work_queue_unobserved(struct timeline *timeline, const struct command *command);

#endif
