#include "core/queue/timeline.h"

#include <stdlib.h>

#include "core/device/context.h"
#include "core/trace/spans.h"

static void keep_spare(struct timeline *timeline) {
  struct context *context = timeline->context;
  LOCK_SCOPE(&context->lock);
  timeline->next_spare = context->spare_timelines;
  context->spare_timelines = timeline;
}

static kiln_status take_spare_or_new(struct context *context, struct timeline **out) {
  LOCK_SCOPE(&context->lock);
  struct timeline *timeline = *out = context->spare_timelines;
  if (timeline) {
    context->spare_timelines = timeline->next_spare;
    return KILN_OK;
  }

  timeline = calloc(1, sizeof *timeline);
  if (!timeline) return FAIL_NO_MEMORY();
  timeline->context = context;
  timeline->clock = &context->clock;
  timeline->fence.context = &context->native;
  kiln_status status = context->backend->event_open(&timeline->fence);
  if (status != KILN_OK) {
    free(timeline);
    return status;
  }
  mutex_init(&timeline->lock);
  timeline->older = atomic_load(&context->timelines);
  atomic_store(&context->timelines, *out = timeline);
  return KILN_OK;
}

kiln_status timeline_open(struct context *context, struct native_stream request, struct timeline **out) {
  struct timeline *timeline;
  KILN_TRY(take_spare_or_new(context, &timeline));
  timeline->native = request;
  timeline->native.context = &context->native;
  kiln_status status = context->backend->stream_open(&timeline->native);
  if (status != KILN_OK) {
    keep_spare(timeline);
    return status;
  }
  LOCK_SCOPE(&timeline->lock);
  timeline->takes_work = true;
  *out = timeline;
  return KILN_OK;
}

uint64_t timeline_tick(struct timeline *timeline) { return atomic_fetch_add(timeline->clock, 1); }

/* Makes the fence cover `stamp`. The caller holds the lock. */
static kiln_status extend_fence(struct timeline *timeline, uint64_t stamp) {
  if (timeline->fenced >= stamp) return KILN_OK;
  uint64_t covered = timeline_tick(timeline);
  if (timeline->takes_work) KILN_TRY(timeline->context->backend->event_record(&timeline->native, &timeline->fence));
  timeline->fenced = covered;
  return KILN_OK;
}

/* Once this returns, the fence stands for at least the work up to `*covered`, whoever records it again. */
static kiln_status fence(struct timeline *timeline, uint64_t stamp, uint64_t *covered) {
  LOCK_SCOPE(&timeline->lock);
  KILN_TRY(extend_fence(timeline, stamp));
  *covered = timeline->fenced;
  return KILN_OK;
}

uint64_t timeline_close(struct timeline *timeline) {
  ERROR_QUIET();
  mutex_lock(&timeline->lock);
  uint64_t last = timeline_stamp(timeline);
  timeline->takes_work = extend_fence(timeline, last) != KILN_OK;
  bool fenced = !timeline->takes_work;
  mutex_unlock(&timeline->lock);
  if (fenced) return last;

  (void)timeline->context->backend->stream_sync(&timeline->native); /* nothing else could tell when its work ends */
  LOCK_SCOPE(&timeline->lock);
  timeline->takes_work = false;
  return last;
}

void timeline_recycle(struct timeline *timeline) {
  timeline->context->backend->stream_close(&timeline->native);
  timeline_note_passed(timeline, timeline_tick(timeline));
  atomic_store(&timeline->launch_count, 0);
  spans_end_track(timeline);
  keep_spare(timeline);
}

void timelines_free(struct context *context) {
  for (struct timeline *timeline = atomic_load(&context->timelines), *older; timeline; timeline = older) {
    older = timeline->older;
    context->backend->event_close(&timeline->fence);
    free(timeline);
  }
}

kiln_status timeline_poll(struct timeline *timeline, uint64_t stamp, bool *passed) {
  *passed = timeline_passed(timeline, stamp);
  if (*passed) return KILN_OK;
  uint64_t covered;
  KILN_TRY(fence(timeline, stamp, &covered));
  KILN_TRY(timeline->context->backend->event_query(&timeline->fence, passed));
  if (*passed) timeline_note_passed(timeline, covered);
  return KILN_OK;
}

kiln_status timeline_await(struct timeline *timeline, uint64_t stamp) {
  if (timeline_passed(timeline, stamp)) return KILN_OK;
  uint64_t covered;
  KILN_TRY(fence(timeline, stamp, &covered));
  KILN_TRY(event_await(timeline->context, &timeline->fence));
  timeline_note_passed(timeline, covered);
  return KILN_OK;
}

kiln_status timeline_follow(struct timeline *follower, struct timeline *leader, uint64_t stamp) {
  if (follower == leader || timeline_passed(leader, stamp)) return KILN_OK;
  uint64_t covered;
  KILN_TRY(fence(leader, stamp, &covered));
  KILN_TRY(follower->context->backend->stream_wait(&follower->native, &leader->fence));
  timeline_stamp(follower);
  return KILN_OK;
}

kiln_status timeline_sync(struct timeline *timeline) {
  struct context *context = timeline->context;
  if (context->wait != KILN_WAIT_DEFAULT) return timeline_await(timeline, timeline_stamp(timeline));
  uint64_t covered = timeline_tick(timeline);
  KILN_TRY(context->backend->stream_sync(&timeline->native));
  timeline_note_passed(timeline, covered);
  return KILN_OK;
}

/* The drivers' own settings for this are shared with the rest of the process, or missing, so Kiln polls instead. */
kiln_status event_await(struct context *context, struct native_event *event) {
  if (context->wait == KILN_WAIT_DEFAULT) return context->backend->event_sync(event);
  for (double pause = 0;;) {
    bool done;
    KILN_TRY(context->backend->event_query(event, &done));
    if (done) return KILN_OK;
    if (context->wait == KILN_WAIT_SLEEP) thread_back_off(&pause);
    else thread_relax();
  }
}
