/* A few threads that share out large memory copies. They start on first need, and sleep when idle. */
#ifndef KILN_CORE_TRANSFER_COPY_THREADS_H
#define KILN_CORE_TRANSFER_COPY_THREADS_H

#include "os/thread.h"

enum { CREW_MAX_THREADS = 12, CREW_MAX_JOBS = 32, CREW_MAX_PIECES = 16 /* of one job */ };

struct crew_job {
  char *to;
  const char *from;
  size_t bytes, piece_bytes;
  bool uncached; /* see uncached_copy.h */
  _Atomic uint32_t pieces_begun, pieces_left;
};

struct crew {
  /* A queue with one entry for each piece that nobody has begun. Threads take from it without the lock. */
  _Atomic(struct crew_job *) queue[CREW_MAX_JOBS * CREW_MAX_PIECES];
  _Atomic uint64_t head, tail;

  mutex lock;
  condition wake;
  unsigned thread_count, sleeping, wanted_awake;
  bool stopping;
  thread threads[CREW_MAX_THREADS];
};

/* `crew` starts zeroed. */
void crew_open(struct crew *crew);
void crew_close(struct crew *crew);

/* Has so many threads ready for jobs that are about to come, as far as the system allows. */
void crew_rouse(struct crew *crew, unsigned threads);

/* At most CREW_MAX_JOBS may be unfinished. The caller must help until the job is done, since no other thread may. */
void crew_post(struct crew *crew, struct crew_job *job);
static inline bool crew_job_done(struct crew_job *job) { return atomic_load(&job->pieces_left) == 0; }

/* Copies one piece of any job; false if all have been begun. */
bool crew_help(struct crew *crew);

#endif
