#include "core/host/pageable.h"

#include "backend/copy_parts.h"
#include "core/host/host_command.h"
#include "core/host/landings.h"
#include "core/host/lanes.h"
#include "core/host/relay.h"
#include "core/host/staging.h"
#include "core/host/staging_chunks.h"
#include "core/host/task.h"
#include "core/memory/pins.h"

static char *host_start(const struct copy *copy) { return place_host(copy_is_upload(copy) ? copy->from : copy->to); }

static bool may_meet_stale_pin(const struct copy *copy) {
  return pins_may_be_stale(host_start(copy), copy_pageable_span(copy));
}

/* Whether an asynchronous download could still write to the memory, after the copy has read or filled it. */
static bool may_overtake_download(struct context *context, const struct copy *copy) {
  if (copy_is_upload(copy) && tasks_are_unfinished(context, TASK_DOWNLOADS)) return true;
  return landings_overlap(context, host_start(copy), copy_pageable_span(copy));
}

/* Whether the driver takes a copy of the bytes at once, if they aren't pinned. */
static bool is_kept_by_driver(const struct context *context, const struct copy *copy) {
  if (!copy_is_upload(copy) || !copy_is_flat(copy) || context->device->reads_pageable) return false;
  return copy->row_bytes <= context->backend->staging.largest_kept_upload;
}

/* ---- Copies that the caller waits for ---- */

static kiln_status leave_to_driver(struct timeline *timeline, const struct copy *copy) {
  const struct backend *backend = timeline->context->backend;
  if (may_meet_stale_pin(copy)) return relay_copy(timeline, copy);
  kiln_status status = backend->submit(&timeline->native, &(struct command){COMMAND_COPY, .copy = *copy});
  if (status != KILN_ERROR_INVALID_ARGUMENT || !backend->knows_address) return status;
  error_discard();
  return relay_copy(timeline, copy);
}

/* The driver would spin for as long as earlier work takes, so Kiln does that waiting. A short download goes to pinned
 * memory behind that work, and so needs no second trip to the device. */
static kiln_status copy_without_spinning(struct timeline *timeline, const struct copy *copy) {
  enum { SHORT_BYTES = 64 * KIB };
  bool done = false;
  if (!copy_is_upload(copy) && copy_bytes(copy) <= SHORT_BYTES) KILN_TRY(landings_download(timeline, copy, &done));
  if (done) return KILN_OK;
  KILN_TRY(timeline_sync(timeline));
  return leave_to_driver(timeline, copy);
}

static kiln_status copy_now(struct timeline *timeline, const struct copy *copy) {
  struct context *context = timeline->context;
  if (may_overtake_download(context, copy)) {
    KILN_TRY(timeline_sync(timeline));
    landings_deliver(context);
  }
  bool staged;
  KILN_TRY(staging_copy(timeline, copy, &staged));
  if (staged) return KILN_OK;
  bool driver_would_spin = context->wait == KILN_WAIT_SPIN_THEN_SLEEP && !is_kept_by_driver(context, copy);
  return driver_would_spin ? copy_without_spinning(timeline, copy) : leave_to_driver(timeline, copy);
}

/* ---- Asynchronous copies ----
 * Lanes can do any of them, but their tasks hold up the stream for far longer than a short copy takes. So each of these
 * ways is tried first, and sets `*done` if it could be taken. */

typedef kiln_status shortcut(struct timeline *timeline, const struct copy *copy, bool *done);

static bool is_pinned(struct context *context, const char *host) {
  return context->backend->knows_address && context->backend->knows_address(&context->native, host);
}

/* Memory that the user has pinned needs no help from the host. The driver refuses a range that is pinned in part. */
static kiln_status queue_if_pinned(struct timeline *timeline, const struct copy *copy, bool *done) {
  struct context *context = timeline->context;
  if (!is_pinned(context, host_start(copy)) || may_meet_stale_pin(copy)) return KILN_OK;
  if (landings_overlap(context, host_start(copy), copy_pageable_span(copy))) return KILN_OK;
  if (!copy_fits_one_call(copy, context->device->max_pitch)) return KILN_OK;
  struct command command = {COMMAND_COPY, .copy = *copy};
  struct place *host = copy_is_upload(copy) ? &command.copy.from : &command.copy.to;
  struct memory pinned = {.kind = KILN_MEMORY_HOST, .origin = MEMORY_FOREIGN, .host = host->memory->host};
  host->memory = &pinned;
  ERROR_QUIET();
  *done = context->backend->submit(&timeline->native, &command) == KILN_OK;
  return KILN_OK;
}

/* Whether queued work could change the memory. Beside another library, there may be some that Kiln can't see. */
static bool may_yet_change(struct context *context, const struct copy *copy) {
  if (!context->backend->knows_address || atomic_load(&context->device->shared)) return true;
  if (tasks_are_unfinished(context, TASK_CALLS_BACK) || may_overtake_download(context, copy)) return true;
  return is_pinned(context, host_start(copy)) || may_meet_stale_pin(copy);
}

/* An upload of one chunk never waits for the stream. */
static kiln_status read_ahead_of_turn(struct timeline *timeline, const struct copy *copy, bool *done) {
  struct context *context = timeline->context;
  if (!copy_is_upload(copy) || copy_bytes(copy) > CHUNK_BYTES || may_yet_change(context, copy)) return KILN_OK;
  KILN_TRY(staging_copy(timeline, copy, done));
  if (*done || !is_kept_by_driver(context, copy)) return KILN_OK;
  *done = true;
  return leave_to_driver(timeline, copy);
}

/* A wait through a native handle would deliver nothing. */
static kiln_status land(struct timeline *timeline, const struct copy *copy, bool *done) {
  struct context *context = timeline->context;
  bool suits = !copy_is_upload(copy) && !atomic_load(&context->device->shared) && !is_pinned(context, host_start(copy));
  return suits ? landings_queue(timeline, copy, done) : KILN_OK;
}

static kiln_status copy_now_if_idle(struct timeline *timeline, const struct copy *copy, bool *done) {
  if (copy_bytes(copy) <= CHUNK_BYTES) KILN_TRY(timeline_query(timeline, done));
  return *done ? copy_now(timeline, copy) : KILN_OK;
}

static kiln_status copy_later(struct timeline *timeline, struct copy copy) {
  static shortcut *const shortcuts[] = {queue_if_pinned, read_ahead_of_turn, land, copy_now_if_idle};
  copy.is_async = false;
  for (size_t i = 0; i < COUNT_OF(shortcuts); i++) {
    bool done = false;
    KILN_TRY(shortcuts[i](timeline, &copy, &done));
    if (done) return KILN_OK;
  }
  kiln_status status = lanes_queue_copy(timeline, &copy);
  if (status != KILN_ERROR_OUT_OF_MEMORY) return status;
  error_discard();
  return copy_now(timeline, &copy);
}

kiln_status pageable_copy(struct timeline *timeline, const struct copy *copy) {
  KILN_TRY(context_check(timeline->context)); /* pinned memory dies with the native context */
  if (is_on_host(copy->to) && is_on_host(copy->from)) return host_copy_queue(timeline, copy);
  return copy->is_async ? copy_later(timeline, *copy) : copy_now(timeline, copy);
}

kiln_status pageable_prepare_async(struct context *context) {
  landings_prepare(context);
  staging_prepare(context);
  return lanes_prepare(context);
}
