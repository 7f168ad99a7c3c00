/* Which queued work still uses a resource. */
#ifndef KILN_CORE_QUEUE_USAGE_H
#define KILN_CORE_QUEUE_USAGE_H

#include "core/queue/timeline.h"

enum { TRACKED_STREAMS = 4 };

/* {0} is unused. Any number of threads may add to one at once. */
struct usage {
  struct stream_stamp {
    _Atomic(struct timeline *) timeline;
    _Atomic uint64_t stamp;
  } streams[TRACKED_STREAMS];
  _Atomic uint64_t everywhere; /* once those are taken, a stamp that counts for every stream */
};

static inline bool usage_any(struct usage *usage) {
  return atomic_load(&usage->streams[0].timeline) || atomic_load(&usage->everywhere);
}
bool usage_includes(struct usage *usage, const struct timeline *timeline);

/* Where the stream's stamp is kept, after making room for it if need be. */
_Atomic uint64_t *usage_entry(struct usage *usage, struct timeline *timeline);

HOT void usage_add(struct usage *usage, struct timeline *timeline, uint64_t stamp) {
  struct stream_stamp *first = &usage->streams[0];
  atomic_raise(atomic_load(&first->timeline) == timeline ? &first->stamp : usage_entry(usage, timeline), stamp);
}

/* Not for a resource that another thread may be using. */
void usage_replace(struct usage *usage, struct usage *with /* left empty */);

/* Extends each use to all the work that its stream has been given so far. */
void usage_extend(struct context *context, struct usage *usage);

bool usage_passed(struct context *context, struct usage *usage); /* as far as is known */
bool usage_poll(struct context *context, struct usage *usage);   /* asks the driver */
kiln_status usage_await(struct context *context, struct usage *usage);
kiln_status usage_follow(struct timeline *follower, struct usage *usage, bool *had_to_wait);

#endif
