#include "core/transfer/copy_threads.h"

#include <string.h>

#include "core/transfer/uncached_copy.h"
#include "os/process.h"

/* Longer than the gaps within a transfer, and about the price of a few wake-ups. */
static const double linger_seconds = 200e-6;

bool crew_help(struct crew *crew) {
  struct crew_job *job;
  uint64_t head = atomic_load(&crew->head);
  do {
    if (head == atomic_load(&crew->tail)) return false;
    job = atomic_load(&crew->queue[head % COUNT_OF(crew->queue)]);
  } while (!atomic_compare_exchange_weak(&crew->head, &head, head + 1));

  size_t offset = atomic_fetch_add(&job->pieces_begun, 1) * job->piece_bytes;
  size_t bytes = min_u64(job->piece_bytes, job->bytes - offset);
  if (job->uncached) uncached_copy(job->to + offset, job->from + offset, bytes);
  else memcpy(job->to + offset, job->from + offset, bytes);
  atomic_fetch_sub(&job->pieces_left, 1);
  return true;
}

static void work_while_busy(struct crew *crew) {
  for (double last_work = process_clock(); process_clock() - last_work < linger_seconds;) {
    if (crew_help(crew)) last_work = process_clock();
    else
      for (int i = 0; i < 8; i++) thread_relax();
  }
}

static bool is_short_handed(const struct crew *crew) {
  return crew->sleeping && crew->thread_count - crew->sleeping < crew->wanted_awake;
}

static void *serve(void *argument) {
  struct crew *crew = argument;
  mutex_lock(&crew->lock);
  while (!crew->stopping) {
    /* Waking a thread is a system call, so those awake wake the rest, and the caller gets on with its transfer. */
    bool wake_more = is_short_handed(crew);
    mutex_unlock(&crew->lock);
    for (int i = 0; wake_more && i < 2; i++) condition_wake_one(&crew->wake);
    work_while_busy(crew);

    mutex_lock(&crew->lock);
    if (crew->stopping || atomic_load(&crew->head) != atomic_load(&crew->tail)) continue;
    crew->wanted_awake = 0;
    crew->sleeping++;
    condition_wait(&crew->wake, &crew->lock);
    crew->sleeping--;
  }
  mutex_unlock(&crew->lock);
  return NULL;
}

void crew_rouse(struct crew *crew, unsigned threads) {
  if (!threads) return;
  mutex_lock(&crew->lock);
  while (crew->thread_count < min_u64(threads, CREW_MAX_THREADS) &&
         thread_start(&crew->threads[crew->thread_count], "kiln-transfer", serve, crew))
    crew->thread_count++;
  crew->wanted_awake = threads;
  bool wake = is_short_handed(crew);
  mutex_unlock(&crew->lock);
  if (wake) condition_wake_one(&crew->wake);
}

void crew_post(struct crew *crew, struct crew_job *job) {
  uint32_t pieces = (uint32_t)divide_up(job->bytes, job->piece_bytes);
  atomic_store(&job->pieces_begun, 0);
  atomic_store(&job->pieces_left, pieces);

  LOCK_SCOPE(&crew->lock);
  uint64_t tail = atomic_load(&crew->tail);
  for (uint32_t i = 0; i < pieces; i++)
    atomic_store_explicit(&crew->queue[tail++ % COUNT_OF(crew->queue)], job, memory_order_relaxed);
  atomic_store(&crew->tail, tail);
}

void crew_open(struct crew *crew) {
  mutex_init(&crew->lock);
  condition_init(&crew->wake);
}

void crew_close(struct crew *crew) {
  mutex_lock(&crew->lock);
  crew->stopping = true;
  condition_wake_all(&crew->wake);
  mutex_unlock(&crew->lock);
  for (unsigned i = 0; i < crew->thread_count; i++) thread_join(crew->threads[i]);
}
