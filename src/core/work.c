#include "core/work.h"

#include "core/buffer.h"
#include "core/check/check.h"
#include "core/graph.h"
#include "core/host_work.h"
#include "core/module.h"
#include "core/staging.h"
#include "core/trace/spans.h"

kiln_status work_begin(struct timeline *timeline, struct resources resources) {
  for (size_t i = 0; i < resources.count; i++)
    if (id_kind(resources.objects[i]->id) == OBJECT_BUFFER)
      KILN_TRY(block_prepare(((struct buffer *)resources.objects[i])->block, timeline));
  return KILN_OK;
}

kiln_status work_queue_unobserved(struct timeline *timeline, const struct command *command) {
  if (is_host_work(command)) return host_work_queue(timeline, command);
  if (command->kind == COMMAND_COPY && copy_is_pageable(&command->copy)) {
    bool staged;
    KILN_TRY(staging_copy(timeline, &command->copy, &staged));
    if (staged) return KILN_OK;
  }
  return timeline->context->backend->submit(&timeline->native, command);
}

COLD static kiln_status queue_traced(struct timeline *timeline, const struct command *command) {
  struct span *span = span_begin(timeline, command);
  kiln_status status = work_queue_unobserved(timeline, command);
  span_end(span, status == KILN_OK);
  return status;
}

kiln_status work_queue(struct timeline *timeline, const struct command *command) {
  const struct context *context = timeline->context;
  if (!context_is_observed(context)) return work_queue_unobserved(timeline, command);
  if (context->check_timeline && command->kind == COMMAND_LAUNCH) return check_launch(timeline, command, queue_traced);
  return queue_traced(timeline, command);
}

static void note_launch(struct timeline *timeline, const struct kernel *kernel) {
  uint32_t count = atomic_load_explicit(&timeline->launch_count, memory_order_relaxed);
  atomic_store_explicit(&timeline->recent_launches[count % RECENT_LAUNCHES], kernel->object.id, memory_order_relaxed);
  atomic_store_explicit(&timeline->launch_count, count + 1, memory_order_relaxed);
}

void work_end(struct timeline *timeline, struct resources resources) {
  uint64_t stamp = timeline_stamp(timeline);
  for (size_t i = 0; i < resources.count; i++) {
    struct object *object = resources.objects[i];
    if (id_kind(object->id) == OBJECT_BUFFER) uses_add(&((struct buffer *)object)->block->uses, timeline, stamp);
    if (id_kind(object->id) != OBJECT_KERNEL) continue;
    struct kernel *kernel = (struct kernel *)object;
    uses_add(&kernel->module->uses, timeline, stamp);
    note_launch(timeline, kernel);
  }
}

__attribute__((flatten)) kiln_status work_submit(struct stream *stream, const struct command *command,
                                                 struct resources resources) {
  if (stream->graph) return graph_append(stream, command, resources);
  KILN_TRY(work_begin(stream->timeline, resources));
  kiln_status status = work_queue(stream->timeline, command);
  work_end(stream->timeline, resources);
  return status;
}
