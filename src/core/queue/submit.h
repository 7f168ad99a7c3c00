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

/* Work of several commands takes three steps. After work_begin, call work_end whatever happens. */

HOT kiln_status work_begin(struct timeline *timeline, struct resources resources) {
  for (size_t i = resources.kernel_count; i < resources.count; i++)
    KILN_TRY(block_prepare(((struct buffer *)resources.objects[i])->block, timeline));
  return KILN_OK;
}

kiln_status work_queue(struct timeline *timeline, const struct command *command);

HOT void work_end(struct timeline *timeline, struct resources resources) {
  uint64_t stamp = timeline_stamp(timeline);
  for (size_t i = 0; i < resources.kernel_count; i++) {
    uses_add(&((struct kernel *)resources.objects[i])->module->uses, timeline, stamp);
    timeline_note_launch(timeline, resources.objects[i]->id);
  }
  for (size_t i = resources.kernel_count; i < resources.count; i++)
    uses_add(&((struct buffer *)resources.objects[i])->block->uses, timeline, stamp);
}

/* Queues one command, or records it if the stream is a recorder. */
HOT kiln_status work_submit(struct stream *stream, const struct command *command, struct resources resources) {
  struct timeline *timeline = stream->timeline;
  if (!timeline) return graph_append(stream, command, resources);
  KILN_TRY(work_begin(timeline, resources));
  kiln_status status = work_queue(timeline, command);
  work_end(timeline, resources);
  return status;
}

/* For Kiln's own commands, which are neither traced nor checked. */
kiln_status work_queue_unobserved(struct timeline *timeline, const struct command *command);

#endif
