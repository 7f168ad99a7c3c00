#include "core/queue/submit.h"

#include "core/check/check.h"
#include "core/memory/reclaim.h"
#include "core/queue/host_command.h"
#include "core/trace/spans.h"
#include "core/transfer/pageable.h"

HOT kiln_status queue_on_device(struct timeline *timeline, const struct command *command) {
  struct context *context = timeline->context;
  kiln_status status = context->backend->submit(&timeline->native, command);
  /* A driver finds the room for a kernel's private variables only at its launch. */
  return reclaim_for_retry(context, status) ? context->backend->submit(&timeline->native, command) : status;
}

kiln_status submit_queue_unobserved(struct timeline *timeline, const struct command *command) {
  switch (command->kind) {
  case COMMAND_LAUNCH: break;
  case COMMAND_NATIVE: return timeline->context->backend->submit(&timeline->native, command); /* never twice */
  case COMMAND_COPY:
    if (copy_is_pageable(&command->copy)) return pageable_copy(timeline, &command->copy);
    if (is_host_command(command)) return host_copy_queue(timeline, &command->copy);
    break;
  case COMMAND_FILL:
    if (is_host_command(command)) return host_fill_queue(timeline, &command->fill);
    break;
  }
  return queue_on_device(timeline, command);
}

COLD static kiln_status queue_traced(struct timeline *timeline, const struct command *command) {
  struct span *span = span_begin(timeline, command);
  kiln_status status = submit_queue_unobserved(timeline, command);
  span_end(span, status == KILN_OK);
  return status;
}

kiln_status submit_queue(struct timeline *timeline, const struct command *command) {
  const struct context *context = timeline->context;
  if (!context_is_observed(context)) return submit_queue_unobserved(timeline, command);
  switch (command->kind) {
  case COMMAND_LAUNCH:
    if (context->check_timeline) return check_launch(timeline, command, queue_traced);
    break;
  case COMMAND_COPY:
  case COMMAND_FILL:
  case COMMAND_NATIVE: break;
  }
  return queue_traced(timeline, command);
}
