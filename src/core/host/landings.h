/* Short asynchronous downloads, which end with no task for the host. A task would hold up the stream, and whoever waits
 * for it, by a quarter of a millisecond.
 *
 * The device copies the bytes to pinned memory, and then raises a flag there. The host's half, called delivering, is
 * left to whoever might next look at the user's memory: any of the context's waits, tasks and transfers. */
#ifndef KILN_CORE_HOST_LANDINGS_H
#define KILN_CORE_HOST_LANDINGS_H

#include "core/device/context.h"
#include "core/timeline/timeline.h"

/* Sets `context->landings`, which takes no pinned memory until it is needed. */
kiln_status landings_create(struct context *context);
void landings_free(struct context *context);

/* `copy` is from the device to pageable memory. If `*queued` comes back false, nothing was done. */
kiln_status landings_queue(struct timeline *timeline, const struct copy *copy, bool *queued);

/* The same for a download that its caller waits for. It has been delivered on return. */
kiln_status landings_download(struct timeline *timeline, const struct copy *copy, bool *done);

/* Pins ahead of time what downloads of any size need, if it can. */
void landings_prepare(struct context *context);

/* Delivers what has landed. It calls no driver. */
void landings_deliver(struct context *context);

/* Whether any download that is yet to be delivered may write to those bytes. */
bool landings_overlap(struct context *context, const char *host, uint64_t bytes);

#endif
