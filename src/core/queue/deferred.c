#include "core/queue/deferred.h"

#include "core/device/context.h"

void defer_release(struct context *context, struct deferred *deferred) {
  deferred->next = atomic_load(&context->deferred);
  while (!atomic_compare_exchange_weak(&context->deferred, &deferred->next, deferred)) continue;
}

static void release_if_finished(struct context *context, struct deferred *list, bool all_finished) {
  for (struct deferred *next; list; list = next) {
    next = list->next;
    if (all_finished || usage_poll(context, list->usage)) list->release(context, list);
    else defer_release(context, list);
  }
}

void deferred_collect(struct context *context) {
  if (atomic_load(&context->deferred)) release_if_finished(context, atomic_exchange(&context->deferred, NULL), false);
}

kiln_status deferred_drain(struct context *context) {
  kiln_status status;
  do {
    struct deferred *list = atomic_exchange(&context->deferred, NULL);
    status = context_sync(context);
    release_if_finished(context, list, true);
  } while (atomic_load(&context->deferred)); /* releasing one can retire another */
  return status;
}
