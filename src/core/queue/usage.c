#include "core/queue/usage.h"

#include "core/device/context.h"

bool uses_include(struct uses *uses, const struct timeline *timeline) {
  for (size_t i = 0; i < TRACKED_STREAMS; i++)
    if (atomic_load(&uses->streams[i].timeline) == timeline) return true;
  return false;
}

_Atomic uint64_t *uses_entry(struct uses *uses, struct timeline *timeline) {
  for (struct use *use = uses->streams; use < uses->streams + TRACKED_STREAMS; use++) {
    struct timeline *owner = atomic_load(&use->timeline);
    if (!owner && atomic_compare_exchange_strong(&use->timeline, &owner, timeline)) owner = timeline;
    if (owner == timeline) return &use->stamp;
  }
  return &uses->everywhere;
}

void uses_replace(struct uses *uses, struct uses *with) {
  *uses = *with;
  *with = (struct uses){.everywhere = 0};
}

/* Walks the streams that a resource was used on; one may come twice. */
struct cursor {
  struct uses *uses;
  size_t tracked;
  struct timeline *untracked;
  struct timeline *timeline;
  uint64_t stamp;
};

static struct cursor first_use(struct context *context, struct uses *uses) {
  return (struct cursor){.uses = uses,
                         .untracked = atomic_load(&uses->everywhere) ? atomic_load(&context->timelines) : NULL};
}

static bool next_use(struct cursor *at) {
  if (at->tracked < TRACKED_STREAMS && (at->timeline = atomic_load(&at->uses->streams[at->tracked].timeline))) {
    at->stamp = atomic_load(&at->uses->streams[at->tracked++].stamp);
    return true;
  }
  if (!at->untracked) return false;
  at->timeline = at->untracked;
  at->untracked = at->timeline->older;
  at->stamp = min_u64(atomic_load(&at->uses->everywhere), atomic_load(&at->timeline->queued));
  return true;
}

void uses_extend(struct context *context, struct uses *uses) {
  for (struct cursor use = first_use(context, uses); next_use(&use);)
    uses_add(uses, use.timeline, timeline_stamp(use.timeline));
}

bool uses_passed(struct context *context, struct uses *uses) {
  for (struct cursor use = first_use(context, uses); next_use(&use);)
    if (!timeline_passed(use.timeline, use.stamp)) return false;
  return true;
}

bool uses_poll(struct context *context, struct uses *uses) {
  ERROR_QUIET();
  bool all_passed = true;
  /* Asking the rest as well places their fences early, where they cover the least extra work. */
  for (struct cursor use = first_use(context, uses); next_use(&use);) {
    bool passed;
    if (timeline_poll(use.timeline, use.stamp, &passed) != KILN_OK || !passed) all_passed = false;
  }
  return all_passed;
}

kiln_status uses_await(struct context *context, struct uses *uses) {
  for (struct cursor use = first_use(context, uses); next_use(&use);) KILN_TRY(timeline_await(use.timeline, use.stamp));
  return KILN_OK;
}

kiln_status uses_follow(struct timeline *follower, struct uses *uses, bool *had_to_wait) {
  *had_to_wait = false;
  for (struct cursor use = first_use(follower->context, uses); next_use(&use);) {
    if (use.timeline == follower || timeline_passed(use.timeline, use.stamp)) continue;
    *had_to_wait = true;
    KILN_TRY(timeline_follow(follower, use.timeline, use.stamp));
  }
  return KILN_OK;
}

void retire(struct context *context, struct retiree *retiree) {
  retiree->next = atomic_load(&context->retirees);
  while (!atomic_compare_exchange_weak(&context->retirees, &retiree->next, retiree)) continue;
}

static void release_if_finished(struct context *context, struct retiree *list, bool all_finished) {
  for (struct retiree *next; list; list = next) {
    next = list->next;
    if (all_finished || uses_poll(context, list->uses)) list->release(context, list);
    else retire(context, list);
  }
}

void retirees_collect(struct context *context) {
  if (atomic_load(&context->retirees)) release_if_finished(context, atomic_exchange(&context->retirees, NULL), false);
}

kiln_status retirees_drain(struct context *context) {
  kiln_status status;
  do {
    struct retiree *list = atomic_exchange(&context->retirees, NULL);
    status = context_sync(context);
    release_if_finished(context, list, true);
  } while (atomic_load(&context->retirees)); /* releasing one can retire another */
  return status;
}
