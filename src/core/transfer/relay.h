/* Transfers of host memory that the driver can't be given, because its registration may be stale or covers only a
 * part. The CPU copies such memory through a pinned buffer of Kiln's own. That is slow, and rare. */
#ifndef KILN_CORE_TRANSFER_RELAY_H
#define KILN_CORE_TRANSFER_RELAY_H

#include "core/queue/timeline.h"

struct relay {
  mutex lock;
  struct memory memory; /* opened on first need */
};

/* `copy` is one slice, between pageable memory and the device. It has finished when this returns. */
kiln_status relay_copy(struct timeline *timeline, const struct copy *copy);
void relay_close(struct context *context);

#endif
