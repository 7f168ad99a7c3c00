/* The one way by which launches, copies and fills reach a stream. */
#ifndef KILN_CORE_QUEUE_SUBMIT_H
#define KILN_CORE_QUEUE_SUBMIT_H

#include "core/graph/graph.h"
#include "core/memory/buffer.h"
#include "core/module/module.h"
#include "core/queue/stream.h"

/* What the call holds after its stream. */
HOT struct resources call_resources(const struct call *call, size_t kernel_count) {
  return (struct resources){call->held + 1, kernel_count, call->held_count - 1};
}

/* Work of several commands takes three steps. After submit_begin, call submit_end whatever happens. */

HOT kiln_status submit_begin(struct timeline *timeline, struct resources resources) {
  for (size_t i = resources.kernel_count; i < resources.count; i++)
    KILN_TRY(block_prepare(((struct buffer *)resources.objects[i])->block, timeline));
  return KILN_OK;
}

kiln_status submit_queue(struct timeline *timeline, const struct command *command);

HOT void submit_end(struct timeline *timeline, struct resources resources) {
  uint64_t stamp = timeline_stamp(timeline);
  for (size_t i = 0; i < resources.kernel_count; i++) {
    usage_add(&((struct kernel *)resources.objects[i])->module->usage, timeline, stamp);
    timeline_note_launch(timeline, resources.objects[i]->id);
  }
  for (size_t i = resources.kernel_count; i < resources.count; i++)
    usage_add(&((struct buffer *)resources.objects[i])->block->usage, timeline, stamp);
}

/* Queues one command, or records it if the stream is a recorder. */
HOT kiln_status submit_command(struct stream *stream, const struct command *command, struct resources resources) {
  struct timeline *timeline = stream->timeline;
  if (!timeline) return graph_append(stream, command, resources);
  KILN_TRY(submit_begin(timeline, resources));
  kiln_status status = submit_queue(timeline, command);
  submit_end(timeline, resources);
  return status;
}

/* For Kiln's own commands, which are neither traced nor checked. */
kiln_status submit_queue_unobserved(struct timeline *timeline, const struct command *command);

#endif
