#include "core/queue/event.h"

#include <stdlib.h>

#include "core/memory/reclaim.h"
#include "core/queue/stream.h"

static void finalize(struct object *object) {
  struct event *event = (struct event *)object;
  object->context->backend->event_close(&event->native);
  free(event);
}

kiln_status kiln_event_create(kiln_context handle, kiln_event *out) {
  API_CALL_WITH_OUTPUT(call, out);
  struct context *context;
  KILN_TRY(hold_context(&call, handle, &context));
  struct event *event = malloc(sizeof *event);
  if (!event) return FAIL_NO_MEMORY();
  *event = (struct event){.object = {.context = context, .finalize = finalize},
                          .native = {.context = &context->native, .timed = true}};
  mutex_init(&event->lock);
  kiln_status status = context->backend->event_open(&event->native);
  if (status == KILN_OK) return object_publish(&event->object, OBJECT_EVENT, &out->id);
  free(event);
  return status;
}

kiln_status kiln_event_destroy(kiln_event handle) {
  API_CALL_DESTROYING(call, handle);
  return call_close(handle.id, OBJECT_EVENT);
}

kiln_status kiln_event_record(kiln_stream stream, kiln_event handle) {
  API_CALL(call);
  struct timeline *timeline;
  struct event *event;
  KILN_TRY(hold_timeline(&call, stream, &timeline));
  KILN_TRY(hold_event(&call, handle, &event));
  LOCK_SCOPE(&event->lock);
  uint64_t capture, stamp = timeline_tick(timeline);
  KILN_TRY(timeline_capture(timeline, &capture));
  KILN_TRY(call.context->backend->event_record(&timeline->native, &event->native));
  event->mark = (struct mark){timeline, stamp, capture != 0};
  return KILN_OK;
}

/* A captured graph can't wait for work outside it, so that work must be over already. */
static kiln_status check_done_before_capture(struct event *event) {
  bool done;
  KILN_TRY(event->object.context->backend->event_query(&event->native, &done));
  if (done) return KILN_OK;
  return FAIL(KILN_ERROR_UNSUPPORTED, "the stream is being captured, and can't wait for unfinished work outside the "
                                      "capture; sync the event first");
}

kiln_status kiln_stream_wait(kiln_stream stream, kiln_event handle) {
  API_CALL(call);
  struct timeline *timeline;
  struct event *event;
  uint64_t capture;
  KILN_TRY(hold_timeline(&call, stream, &timeline));
  KILN_TRY(hold_event(&call, handle, &event));
  KILN_TRY(timeline_capture(timeline, &capture));
  LOCK_SCOPE(&event->lock);
  struct mark mark = event->mark;
  bool may_be_captured = mark.captured || atomic_load(&event->used_natively);
  if (capture && !may_be_captured) return check_done_before_capture(event);
  if (may_be_captured) atomic_store(&timeline->native.shared, true); /* waiting for such an event joins its capture */

  KILN_TRY(call.context->backend->stream_wait(&timeline->native, &event->native));
  if (!capture && !mark.captured) timeline_stamp(timeline);
  if (mark.timeline && !may_be_captured) usage_add(&timeline->followed, mark.timeline, mark.stamp);
  return KILN_OK;
}

static struct mark read_mark(struct event *event) {
  LOCK_SCOPE(&event->lock);
  return event->mark;
}

/* The event was seen done. That speaks for `before` only if nobody has recorded it again since. */
static void note_done(struct event *event, struct mark before) {
  if (before.timeline && !before.captured && read_mark(event).stamp == before.stamp &&
      !atomic_load(&event->used_natively))
    timeline_note_passed(before.timeline, before.stamp);
  reclaim_after_wait(event->object.context);
}

static kiln_status refuse_captured(struct event *event, struct mark mark) {
  if (!mark.captured || atomic_load(&event->used_natively)) return KILN_OK;
  return FAIL(KILN_ERROR_UNSUPPORTED, "the event was recorded while its stream was being captured, so only a stream "
                                      "can wait for it; record it again outside the capture");
}

static kiln_status await(struct event *event) {
  struct mark mark = read_mark(event);
  KILN_TRY(refuse_captured(event, mark));
  KILN_TRY(event_await(event->object.context, &event->native));
  note_done(event, mark);
  return KILN_OK;
}

kiln_status kiln_event_sync(kiln_event handle) {
  API_CALL(call);
  struct event *event;
  KILN_TRY(hold_event(&call, handle, &event));
  return await(event);
}

kiln_status kiln_event_query(kiln_event handle, int *done) {
  API_CALL_WITH_OUTPUT(call, done);
  struct event *event;
  KILN_TRY(hold_event(&call, handle, &event));
  struct mark mark = read_mark(event);
  KILN_TRY(refuse_captured(event, mark));
  bool finished;
  KILN_TRY(call.context->backend->event_query(&event->native, &finished));
  if (finished) note_done(event, mark);
  *done = finished;
  return KILN_OK;
}

static kiln_status check_recorded(struct event *event, const char *which) {
  if (read_mark(event).timeline) return KILN_OK;
  return FAIL(KILN_ERROR_INVALID_ARGUMENT, "the %s event was never recorded; call kiln_event_record first", which);
}

kiln_status kiln_event_elapsed(kiln_event start_handle, kiln_event end_handle, double *seconds) {
  API_CALL_WITH_OUTPUT(call, seconds);
  struct event *start, *end;
  KILN_TRY(hold_event(&call, start_handle, &start));
  KILN_TRY(hold_event(&call, end_handle, &end));
  KILN_TRY(check_recorded(start, "start"));
  KILN_TRY(check_recorded(end, "end"));
  KILN_TRY(await(start));
  KILN_TRY(await(end));
  return call.context->backend->event_elapsed(&start->native, &end->native, seconds);
}
