/* Knowing how far a stream has got, at no cost to the calls that queue work.
 *
 * Each context has a clock, which ticks whenever a stream is fenced or synced. Work is stamped with the clock's reading
 * after it was queued, so a fence made at tick T covers all of its stream's work with a stamp up to T. Fences are made
 * only when someone asks.
 *
 * A timeline lasts as long as its context, and may serve a new stream once the old one's work has finished. Pointers to
 * one therefore never dangle, and need no counting. */
#ifndef KILN_CORE_QUEUE_TIMELINE_H
#define KILN_CORE_QUEUE_TIMELINE_H

#include "backend/backend.h"

enum { RECENT_LAUNCHES = 4 };

struct timeline {
  struct context *context;
  _Atomic uint64_t *clock;     /* the context's */
  struct timeline *older;      /* the context's list, which only grows */
  struct timeline *next_spare; /* under the context's lock */
  struct native_stream native;

  _Atomic uint64_t queued;   /* the stamp of its latest work */
  _Atomic uint64_t finished; /* all work stamped up to this has finished */

  mutex lock;
  struct native_event fence;
  uint64_t fenced; /* what `fence` covers */
  bool takes_work;

  /* Kernel handles, for the message after a fault. Threads may race on them, which only blurs that message. */
  _Atomic uint64_t recent_launches[RECENT_LAUNCHES];
  _Atomic uint32_t launch_count;

  struct track *track; /* see trace/spans.h */
};

/* `request` holds the core's fields of the native stream. */
kiln_status timeline_open(struct context *context, struct native_stream request, struct timeline **out);
/* From now on the native stream is left alone. Returns the stamp of its last work. */
uint64_t timeline_close(struct timeline *timeline);
/* Once that work has finished: closes the native stream, and keeps the timeline for another. */
void timeline_recycle(struct timeline *timeline);
void timelines_free(struct context *context);

/* Call after queueing work. Returns the work's stamp. */
HOT uint64_t timeline_stamp(struct timeline *timeline) {
  uint64_t stamp = atomic_load(timeline->clock);
  atomic_raise(&timeline->queued, stamp);
  return stamp;
}

/* A stamp that covers all the work queued so far and none queued later. */
uint64_t timeline_tick(struct timeline *timeline);

HOT void timeline_note_launch(struct timeline *timeline, uint64_t kernel) {
  uint32_t count = atomic_load_explicit(&timeline->launch_count, memory_order_relaxed);
  atomic_store_explicit(&timeline->recent_launches[count % RECENT_LAUNCHES], kernel, memory_order_relaxed);
  atomic_store_explicit(&timeline->launch_count, count + 1, memory_order_relaxed);
}

static inline bool timeline_passed(struct timeline *timeline, uint64_t stamp) {
  return atomic_load(&timeline->finished) >= stamp;
}
static inline void timeline_note_passed(struct timeline *timeline, uint64_t stamp) {
  atomic_raise(&timeline->finished, stamp);
}

/* Like timeline_passed, but asks the driver. */
kiln_status timeline_poll(struct timeline *timeline, uint64_t stamp, bool *passed);
/* The calling thread waits. */
kiln_status timeline_await(struct timeline *timeline, uint64_t stamp);
/* `follower`'s later work waits. */
kiln_status timeline_follow(struct timeline *follower, struct timeline *leader, uint64_t stamp);
/* Waits for all its work, that queued through the native handle too. The caller holds the stream. */
kiln_status timeline_sync(struct timeline *timeline);

/* Waits for an event in the way that the context asks for. */
kiln_status event_await(struct context *context, struct native_event *event);

#endif
