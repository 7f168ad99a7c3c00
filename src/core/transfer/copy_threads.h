/* A few threads that share out large memory copies. They start on first need, and sleep when idle. */
#ifndef KILN_CORE_TRANSFER_COPY_THREADS_H
#define KILN_CORE_TRANSFER_COPY_THREADS_H

#include "os/thread.h"

enum { MAX_COPY_THREADS = 12, MAX_SHARED_COPIES = 32, MAX_COPY_PIECES = 16 /* of one copy */ };

struct shared_copy {
  char *to;
  const char *from;
  size_t bytes, piece_bytes;
  bool uncached; /* see uncached_copy.h */
  _Atomic uint32_t pieces_begun, pieces_left;
};

struct copy_threads {
  /* A queue with one entry for each piece that nobody has begun. Threads take from it without the lock. */
  _Atomic(struct shared_copy *) queue[MAX_SHARED_COPIES * MAX_COPY_PIECES];
  _Atomic uint64_t head, tail;

  mutex lock;
  condition wake;
  unsigned thread_count, sleeping, wanted_awake;
  bool stopping;
  thread threads[MAX_COPY_THREADS];
};

/* `copiers` starts zeroed. */
void copy_threads_open(struct copy_threads *copiers);
void copy_threads_close(struct copy_threads *copiers);

/* Has so many threads ready for copies that are about to come, as far as the system allows. */
void copy_threads_wake(struct copy_threads *copiers, unsigned threads);

/* At most MAX_SHARED_COPIES may be unfinished. Perhaps no copy thread will run, so the caller must
 * help until the copy is done. */
void copy_threads_post(struct copy_threads *copiers, struct shared_copy *copy);
static inline bool shared_copy_done(struct shared_copy *copy) { return atomic_load(&copy->pieces_left) == 0; }

/* Copies one piece of any copy; false if all pieces have been begun. */
bool copy_threads_help(struct copy_threads *copiers);

#endif
