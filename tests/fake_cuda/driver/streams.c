/* Streams and events. */
#include "internal.h"

enum { HIGHEST_PRIORITY = -5 };

struct event {
  struct object object;
  unsigned flags;
  struct point point;
  struct capture *capture; /* in which it was last recorded, or NULL */
  double milliseconds;
};

CUresult stream_find(CUstream handle, struct stream **out) {
  bool standard = !handle || handle == CU_STREAM_LEGACY || handle == CU_STREAM_PER_THREAD;
  REQUIRE(!standard || current_context(), INVALID_CONTEXT);
  *out = standard ? current_context()->default_stream : object_find(STREAM, handle);
  REQUIRE(*out, INVALID_HANDLE);
  return CUDA_SUCCESS;
}

static CUresult create_stream(CUstream *out, unsigned flags, int priority) {
  REQUIRE(flags <= CU_STREAM_NON_BLOCKING, INVALID_VALUE);
  struct stream *stream = object_create(STREAM, sizeof *stream, &current_context()->object);
  stream->context = current_context();
  stream->flags = flags;
  stream->priority = priority > 0 ? 0 : priority < HIGHEST_PRIORITY ? HIGHEST_PRIORITY : priority;
  *out = stream->object.handle;
  return CUDA_SUCCESS;
}

CALL(cuStreamCreate, CUstream *out, unsigned flags) {
  ENTER(NEEDS_CONTEXT);
  return create_stream(out, flags, 0);
}

CALL(cuStreamCreateWithPriority, CUstream *out, unsigned flags, int priority) {
  ENTER(NEEDS_CONTEXT);
  return create_stream(out, flags, priority);
}

CALL(cuCtxGetStreamPriorityRange, int *lowest, int *highest) {
  ENTER(NEEDS_CONTEXT);
  if (lowest) *lowest = 0;
  if (highest) *highest = HIGHEST_PRIORITY;
  return CUDA_SUCCESS;
}

CALL(cuStreamDestroy_v2, CUstream handle) {
  ENTER_TO_RELEASE(NEEDS_HEALTH);
  FIND(stream, stream, STREAM, handle);
  object_destroy(&stream->object);
  return call.injected;
}

CALL(cuStreamGetPriority, CUstream handle, int *out) {
  ENTER_STREAM(stream, handle);
  *out = stream->priority;
  return CUDA_SUCCESS;
}

CALL(cuStreamGetFlags, CUstream handle, unsigned *out) {
  ENTER_STREAM(stream, handle);
  *out = stream->flags;
  return CUDA_SUCCESS;
}

CALL(cuStreamGetCtx, CUstream handle, CUcontext *out) {
  ENTER_STREAM(stream, handle);
  *out = stream->context->object.handle;
  return CUDA_SUCCESS;
}

CALL(cuStreamSynchronize, CUstream handle) {
  ENTER_STREAM(stream, handle);
  TRY(capture_forbids(stream->capture));
  return wait_for(stream_submit(stream, (struct work){0}));
}

CALL(cuStreamQuery, CUstream handle) {
  ENTER_STREAM(stream, handle);
  TRY(capture_forbids(stream->capture));
  return poll_point(stream_end(stream));
}

CALL(cuStreamWaitEvent, CUstream handle, CUevent event_handle, unsigned flags) {
  ENTER_STREAM(stream, handle);
  FIND(event, event, EVENT, event_handle);
  REQUIRE(flags == 0, INVALID_VALUE);
  if (event->capture) { /* captured work runs in the order that it was queued, so joining is all that is needed */
    REQUIRE(object_alive(&event->capture->object), CAPTURED_EVENT);
    stream->capture = event->capture;
    return CUDA_SUCCESS;
  }
  TRY(capture_forbids(stream->capture));
  stream_submit(stream, (struct work){.kind = WORK_WAIT, .after = event->point});
  return CUDA_SUCCESS;
}

CALL(cuStreamAddCallback, CUstream handle, CUstreamCallback callback, void *data, unsigned flags) {
  ENTER_STREAM(stream, handle);
  REQUIRE(callback && flags == 0, INVALID_VALUE);
  TRY(capture_forbids(stream->capture));
  stream_submit(stream, (struct work){.kind = WORK_CALLBACK, .callback = callback, .data = data});
  return CUDA_SUCCESS;
}

CALL(cuLaunchHostFunc, CUstream handle, CUhostFn function, void *data) {
  ENTER_STREAM(stream, handle);
  REQUIRE(function, INVALID_VALUE);
  stream_submit(stream, (struct work){.kind = WORK_CALLBACK, .host_function = function, .data = data});
  return CUDA_SUCCESS;
}

CALL(cuEventCreate, CUevent *out, unsigned flags) {
  ENTER(NEEDS_CONTEXT);
  REQUIRE(flags <= (CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING), INVALID_VALUE);
  struct event *event = object_create(EVENT, sizeof *event, &current_context()->object);
  event->flags = flags;
  *out = event->object.handle;
  return CUDA_SUCCESS;
}

CALL(cuEventDestroy_v2, CUevent handle) {
  ENTER_TO_RELEASE(NEEDS_HEALTH);
  FIND(event, event, EVENT, handle);
  object_destroy(&event->object);
  return call.injected;
}

CALL(cuEventRecord, CUevent event_handle, CUstream handle) {
  ENTER_STREAM(stream, handle);
  FIND(event, event, EVENT, event_handle);
  REQUIRE(event->object.owner == &stream->context->object, INVALID_HANDLE);
  event->capture = stream_capture(stream);
  if (!event->capture)
    event->point = stream_submit(stream, (struct work){.kind = WORK_STAMP, .data = &event->milliseconds});
  return CUDA_SUCCESS;
}

CALL(cuEventQuery, CUevent handle) {
  ENTER(NEEDS_HEALTH);
  FIND(event, event, EVENT, handle);
  TRY(capture_forbids(event->capture));
  REQUIRE(!event->capture, CAPTURED_EVENT);
  return poll_point(event->point);
}

CALL(cuEventSynchronize, CUevent handle) {
  ENTER(NEEDS_HEALTH);
  FIND(event, event, EVENT, handle);
  TRY(capture_forbids(event->capture));
  REQUIRE(!event->capture, CAPTURED_EVENT);
  return wait_for(event->point);
}

CALL(cuEventElapsedTime, float *milliseconds, CUevent start_handle, CUevent end_handle) {
  ENTER(NEEDS_HEALTH);
  FIND(event, start, EVENT, start_handle);
  FIND(event, end, EVENT, end_handle);
  REQUIRE(start->point.stream && end->point.stream, INVALID_HANDLE);
  REQUIRE(!((start->flags | end->flags) & CU_EVENT_DISABLE_TIMING), INVALID_HANDLE);
  TRY(poll_point(start->point));
  TRY(poll_point(end->point));
  *milliseconds = (float)(end->milliseconds - start->milliseconds);
  return CUDA_SUCCESS;
}
