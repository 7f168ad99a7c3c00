/* Releasing a resource once no queued work uses it. */
#ifndef KILN_CORE_QUEUE_DEFERRED_H
#define KILN_CORE_QUEUE_DEFERRED_H

#include "core/queue/usage.h"

/* A resource that nothing refers to any more but queued work. */
struct deferred {
  struct deferred *next;
  struct usage *usage;
  void (*release)(struct context *context, struct deferred *deferred);
};

/* Makes no call to the driver: releasing may wait for the whole device, so it is left to deferred_collect. */
void defer_release(struct context *context, struct deferred *deferred);
/* Releases those whose work has finished. Calls that wait anyway do this. */
void deferred_collect(struct context *context);
/* Waits for all of the context's work, and releases every deferred even if that fails. */
kiln_status deferred_drain(struct context *context);

#endif
