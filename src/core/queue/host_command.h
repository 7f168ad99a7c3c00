/* Copies and fills that touch host memory alone. OpenCL has no command for them, and CUDA's would hold up the caller.
 */
#ifndef KILN_CORE_QUEUE_HOST_COMMAND_H
#define KILN_CORE_QUEUE_HOST_COMMAND_H

#include "core/queue/timeline.h"

static inline bool is_host_command(const struct command *command) {
  if (command->kind == COMMAND_COPY) return is_on_host(command->copy.to) && is_on_host(command->copy.from);
  return command->kind == COMMAND_FILL && is_on_host(command->fill.to);
}

/* Has the CPU do it in stream order. With pageable memory on one side, that is this thread, after waiting. */
kiln_status host_command_queue(struct timeline *timeline, const struct command *command);

#endif
