#include "core/transfer/copy_threads.h"

#include <string.h>

#include "core/transfer/uncached_copy.h"
#include "os/process.h"

/* Longer than the gaps within a transfer, and about the price of a few wake-ups. */
static const double linger_seconds = 200e-6;

bool copy_threads_help(struct copy_threads *copiers) {
  struct shared_copy *copy;
  uint64_t head = atomic_load(&copiers->head);
  do {
    if (head == atomic_load(&copiers->tail)) return false;
    copy = atomic_load(&copiers->queue[head % COUNT_OF(copiers->queue)]);
  } while (!atomic_compare_exchange_weak(&copiers->head, &head, head + 1));

  size_t offset = atomic_fetch_add(&copy->pieces_begun, 1) * copy->piece_bytes;
  size_t bytes = min_u64(copy->piece_bytes, copy->bytes - offset);
  if (copy->uncached) uncached_copy(copy->to + offset, copy->from + offset, bytes);
  else memcpy(copy->to + offset, copy->from + offset, bytes);
  atomic_fetch_sub(&copy->pieces_left, 1);
  return true;
}

static void work_while_busy(struct copy_threads *copiers) {
  for (double last_work = process_clock(); process_clock() - last_work < linger_seconds;) {
    if (copy_threads_help(copiers)) last_work = process_clock();
    else
      for (int i = 0; i < 8; i++) thread_relax();
  }
}

static bool is_short_handed(const struct copy_threads *copiers) {
  return copiers->sleeping && copiers->thread_count - copiers->sleeping < copiers->wanted_awake;
}

static void *serve(void *argument) {
  struct copy_threads *copiers = argument;
  mutex_lock(&copiers->lock);
  while (!copiers->stopping) {
    /* Waking a thread is a system call, so those awake wake the rest, and the caller gets on with its transfer. */
    bool wake_more = is_short_handed(copiers);
    mutex_unlock(&copiers->lock);
    for (int i = 0; wake_more && i < 2; i++) condition_wake_one(&copiers->wake);
    work_while_busy(copiers);

    mutex_lock(&copiers->lock);
    if (copiers->stopping || atomic_load(&copiers->head) != atomic_load(&copiers->tail)) continue;
    copiers->wanted_awake = 0;
    copiers->sleeping++;
    condition_wait(&copiers->wake, &copiers->lock);
    copiers->sleeping--;
  }
  mutex_unlock(&copiers->lock);
  return NULL;
}

void copy_threads_wake(struct copy_threads *copiers, unsigned threads) {
  if (!threads) return;
  mutex_lock(&copiers->lock);
  while (copiers->thread_count < min_u64(threads, MAX_COPY_THREADS) &&
         thread_start(&copiers->threads[copiers->thread_count], "kiln-transfer", serve, copiers))
    copiers->thread_count++;
  copiers->wanted_awake = threads;
  bool wake = is_short_handed(copiers);
  mutex_unlock(&copiers->lock);
  if (wake) condition_wake_one(&copiers->wake);
}

void copy_threads_post(struct copy_threads *copiers, struct shared_copy *copy) {
  uint32_t pieces = (uint32_t)divide_up(copy->bytes, copy->piece_bytes);
  atomic_store(&copy->pieces_begun, 0);
  atomic_store(&copy->pieces_left, pieces);

  LOCK_SCOPE(&copiers->lock);
  uint64_t tail = atomic_load(&copiers->tail);
  for (uint32_t i = 0; i < pieces; i++)
    atomic_store_explicit(&copiers->queue[tail++ % COUNT_OF(copiers->queue)], copy, memory_order_relaxed);
  atomic_store(&copiers->tail, tail);
}

void copy_threads_open(struct copy_threads *copiers) {
  mutex_init(&copiers->lock);
  condition_init(&copiers->wake);
}

void copy_threads_close(struct copy_threads *copiers) {
  mutex_lock(&copiers->lock);
  copiers->stopping = true;
  condition_wake_all(&copiers->wake);
  mutex_unlock(&copiers->lock);
  for (unsigned i = 0; i < copiers->thread_count; i++) thread_join(copiers->threads[i]);
}
