#include "core/memory/pins.h"

#include "core/device/context.h"

/* The lock is held while unpinning, so that no thread's sync returns before another thread has finished that. */
static mutex lock = MUTEX_INIT;
static _Atomic(struct block *) listed; /* linked through `older`. Those with no `buffer` have been released */

static void add_to_list(struct block *block) {
  for (struct block *each = atomic_load(&listed); each; each = each->older)
    if (each == block) return;
  block->older = atomic_load(&listed);
  atomic_store(&listed, block);
}

static bool overlaps(const struct block *block, const void *host, uint64_t bytes) {
  uintptr_t start = (uintptr_t)block->memory.host, other = (uintptr_t)host;
  return start < other + bytes && other < start + block->memory.bytes;
}

/* Which of the released blocks to look at. Zeros stand for any. */
struct selection {
  const struct context *context;
  const void *host;
  uint64_t bytes;
};

static void unpin(struct selection selection, enum patience patience) {
  if (!atomic_load(&listed)) return;
  LOCK_SCOPE(&lock);
  struct block *kept = NULL;
  for (struct block *block = atomic_load(&listed), *next; block; block = next) {
    next = block->older;
    bool selected = !block->buffer && (!selection.context || block->context == selection.context) &&
                    (!selection.host || overlaps(block, selection.host, selection.bytes));
    if (selected && usage_is_over(block->context, &block->usage, patience)) {
      block_close(block);
    } else {
      block->older = kept;
      kept = block;
    }
  }
  atomic_store(&listed, kept);
}

void pins_release(struct block *block) {
  {
    LOCK_SCOPE(&lock);
    block->buffer = NULL;
    add_to_list(block);
  }
  pins_collect();
}

void pins_distrust(struct block *block) {
  LOCK_SCOPE(&lock);
  add_to_list(block);
}

void pins_collect(void) { unpin((struct selection){0}, IF_FINISHED); }

void pins_release_all(const struct context *context, enum patience patience) {
  unpin((struct selection){.context = context}, patience);
}

void pins_make_way(const void *host, uint64_t bytes) {
  unpin((struct selection){.host = host, .bytes = bytes}, AFTER_WAITING);
}

bool pins_may_be_stale(const void *host, uint64_t bytes) {
  if (!atomic_load(&listed)) return false;
  LOCK_SCOPE(&lock);
  for (struct block *block = atomic_load(&listed); block; block = block->older)
    if (overlaps(block, host, bytes)) return true;
  return false;
}
