#include "core/queue/host_command.h"

#include <stdlib.h>
#include <string.h>

#include "core/device/context.h"

/* It holds addresses rather than places, since a task outlives the call that made it. */
struct host_command {
  struct host_task task;
  struct command command;
  char *to;
  const char *from;
};

static void copy_rows(char *to, const char *from, const struct copy *copy) {
  for (uint64_t row = 0; row < copy->rows; row++)
    memmove(to + row * copy->to_pitch, from + row * copy->from_pitch, copy->row_bytes);
}

static void fill_bytes(char *to, const struct fill *fill) {
  char run[4 * KIB];
  for (size_t i = 0; i < min_u64(sizeof run, fill->bytes); i += fill->pattern_bytes)
    memcpy(run + i, fill->pattern, fill->pattern_bytes);
  for (uint64_t done = 0; done < fill->bytes; done += sizeof run)
    memcpy(to + done, run, min_u64(sizeof run, fill->bytes - done));
}

static void run_task(struct host_task *task, kiln_status earlier_work) {
  struct host_command *work = (struct host_command *)task;
  if (earlier_work == KILN_OK) {
    if (work->command.kind == COMMAND_COPY) copy_rows(work->to, work->from, &work->command.copy);
    else fill_bytes(work->to, &work->command.fill);
  }
  free(work);
}

kiln_status host_command_queue(struct timeline *timeline, const struct command *command) {
  bool copies = command->kind == COMMAND_COPY;
  if (copies && copy_is_pageable(&command->copy)) {
    KILN_TRY(timeline_sync(timeline));
    copy_rows(place_host(command->copy.to), place_host(command->copy.from), &command->copy);
    return KILN_OK;
  }

  struct host_command *work = malloc(sizeof *work);
  if (!work) return FAIL_NO_MEMORY();
  *work = (struct host_command){.task = {run_task},
                                .command = *command,
                                .to = place_host(copies ? command->copy.to : command->fill.to),
                                .from = copies ? place_host(command->copy.from) : NULL};
  kiln_status status = timeline->context->backend->submit_task(&timeline->native, &work->task);
  if (status != KILN_OK) free(work);
  return status;
}
