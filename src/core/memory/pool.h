/* A context's memory, kept for reuse.
 *
 * Idle blocks wait in bins by size, and are never split or joined. A device block may be handed out while work from its
 * earlier life is still queued: that is free on the same stream, and any other stream is made to wait at first use.
 * Nothing can make the CPU wait in that way, so host and managed blocks come back only once their work has finished. */
#ifndef KILN_CORE_MEMORY_POOL_H
#define KILN_CORE_MEMORY_POOL_H

#include "core/queue/deferred.h"

struct block {
  struct memory memory;
  struct usage usage;   /* by its present owner */
  struct usage earlier; /* by owners before that */
  struct block *newer, *older;
  const struct buffer *buffer; /* its present owner */
  struct deferred deferred;
  struct object *owner; /* kept alive for the memory's sake, or NULL */
};

enum { MEMORY_KINDS = KILN_MEMORY_MANAGED + 1, POOL_BINS = 8 * 40 };

struct pool {
  spinlock lock;
  struct bin {
    struct block *newest, *oldest;
    size_t count;
  } bins[MEMORY_KINDS][POOL_BINS];
  uint64_t used_bytes, idle_bytes, peak_used_bytes, limit_bytes, driver_allocations;
  uint32_t number;                /* in a trace */
  _Atomic uint64_t device_bytes;  /* used or idle */
  _Atomic uint32_t careful_takes; /* how many more takes will avoid blocks with queued work */
};

kiln_status pool_take(struct context *context, kiln_memory kind, uint64_t bytes, struct block **out);
void pool_give_back(struct context *context, struct block *block);
/* Takes a block off the pool's books for good; the caller will close its memory. */
void pool_disown(struct context *context, struct block *block);
kiln_status pool_trim(struct context *context, uint64_t keep_bytes);
/* Releases the idle blocks without waiting for their work, which has finished or never will. */
void pool_close(struct context *context);

kiln_status block_follow_earlier(struct block *block, struct timeline *timeline);

/* Call before queueing work on the block. */
HOT kiln_status block_prepare(struct block *block, struct timeline *timeline) {
  return atomic_load(&block->usage.streams[0].timeline) == timeline ? KILN_OK : block_follow_earlier(block, timeline);
}

#endif
