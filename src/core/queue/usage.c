#include "core/queue/usage.h"

#include "core/device/context.h"

bool usage_includes(struct usage *usage, const struct timeline *timeline) {
  for (size_t i = 0; i < TRACKED_STREAMS; i++)
    if (atomic_load(&usage->streams[i].timeline) == timeline) return true;
  return false;
}

_Atomic uint64_t *usage_entry(struct usage *usage, struct timeline *timeline) {
  for (struct stream_stamp *use = usage->streams; use < usage->streams + TRACKED_STREAMS; use++) {
    struct timeline *owner = atomic_load(&use->timeline);
    if (!owner && atomic_compare_exchange_strong(&use->timeline, &owner, timeline)) owner = timeline;
    if (owner == timeline) return &use->stamp;
  }
  return &usage->everywhere;
}

void usage_replace(struct usage *usage, struct usage *with) {
  *usage = *with;
  *with = (struct usage){.everywhere = 0};
}

/* Walks the streams that a resource was used on; one may come twice. */
struct cursor {
  struct usage *usage;
  size_t tracked;
  struct timeline *untracked;
  struct timeline *timeline;
  uint64_t stamp;
};

static struct cursor first_use(struct context *context, struct usage *usage) {
  return (struct cursor){.usage = usage,
                         .untracked = atomic_load(&usage->everywhere) ? atomic_load(&context->timelines) : NULL};
}

static bool next_use(struct cursor *at) {
  if (at->tracked < TRACKED_STREAMS && (at->timeline = atomic_load(&at->usage->streams[at->tracked].timeline))) {
    at->stamp = atomic_load(&at->usage->streams[at->tracked++].stamp);
    return true;
  }
  if (!at->untracked) return false;
  at->timeline = at->untracked;
  at->untracked = at->timeline->older;
  at->stamp = min_u64(atomic_load(&at->usage->everywhere), atomic_load(&at->timeline->queued));
  return true;
}

void usage_extend(struct context *context, struct usage *usage) {
  for (struct cursor use = first_use(context, usage); next_use(&use);)
    usage_add(usage, use.timeline, timeline_stamp(use.timeline));
}

bool usage_passed(struct context *context, struct usage *usage) {
  for (struct cursor use = first_use(context, usage); next_use(&use);)
    if (!timeline_passed(use.timeline, use.stamp)) return false;
  return true;
}

bool usage_poll(struct context *context, struct usage *usage) {
  ERROR_QUIET();
  bool all_passed = true;
  /* Asking the rest as well places their fences early, where they cover the least extra work. */
  for (struct cursor use = first_use(context, usage); next_use(&use);) {
    bool passed;
    if (timeline_poll(use.timeline, use.stamp, &passed) != KILN_OK || !passed) all_passed = false;
  }
  return all_passed;
}

kiln_status usage_await(struct context *context, struct usage *usage) {
  for (struct cursor use = first_use(context, usage); next_use(&use);)
    KILN_TRY(timeline_await(use.timeline, use.stamp));
  return KILN_OK;
}

kiln_status usage_follow(struct timeline *follower, struct usage *usage, bool *had_to_wait) {
  *had_to_wait = false;
  for (struct cursor use = first_use(follower->context, usage); next_use(&use);) {
    if (use.timeline == follower || timeline_passed(use.timeline, use.stamp)) continue;
    *had_to_wait = true;
    KILN_TRY(timeline_follow(follower, use.timeline, use.stamp));
  }
  return KILN_OK;
}
