/* Which queued work still uses a resource, and releasing the resource once none does. */
#ifndef KILN_CORE_QUEUE_USAGE_H
#define KILN_CORE_QUEUE_USAGE_H

#include "core/queue/timeline.h"

enum { TRACKED_STREAMS = 4 };

/* {0} is unused. Any number of threads may add to one at once. */
struct uses {
  struct use {
    _Atomic(struct timeline *) timeline;
    _Atomic uint64_t stamp;
  } streams[TRACKED_STREAMS];
  _Atomic uint64_t everywhere; /* once those are taken, a stamp that counts for every stream */
};

static inline bool uses_any(struct uses *uses) {
  return atomic_load(&uses->streams[0].timeline) || atomic_load(&uses->everywhere);
}
bool uses_include(struct uses *uses, const struct timeline *timeline);

/* Where the stream's stamp is kept, after making room for it if need be. */
_Atomic uint64_t *uses_entry(struct uses *uses, struct timeline *timeline);

HOT void uses_add(struct uses *uses, struct timeline *timeline, uint64_t stamp) {
  struct use *first = &uses->streams[0];
  atomic_raise(atomic_load(&first->timeline) == timeline ? &first->stamp : uses_entry(uses, timeline), stamp);
}

/* Not for a resource that another thread may be using. */
void uses_replace(struct uses *uses, struct uses *with /* left empty */);

/* Extends each use to all the work that its stream has been given so far. */
void uses_extend(struct context *context, struct uses *uses);

bool uses_passed(struct context *context, struct uses *uses); /* as far as is known */
bool uses_poll(struct context *context, struct uses *uses);   /* asks the driver */
kiln_status uses_await(struct context *context, struct uses *uses);
kiln_status uses_follow(struct timeline *follower, struct uses *uses, bool *had_to_wait);

/* A resource that nothing refers to any more but queued work. */
struct retiree {
  struct retiree *next;
  struct uses *uses;
  void (*release)(struct context *context, struct retiree *retiree);
};

/* Makes no call to the driver: releasing may wait for the whole device, so it is left to retirees_collect. */
void retire(struct context *context, struct retiree *retiree);
/* Releases those whose work has finished. Calls that wait anyway do this. */
void retirees_collect(struct context *context);
/* Waits for all of the context's work, and releases every retiree even if that fails. */
kiln_status retirees_drain(struct context *context);

#endif
