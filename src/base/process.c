#include "base/process.h"

#include <stdlib.h>
#include <time.h>

#include "base/thread.h"

const char *process_variable(const char *name) {
  const char *value = secure_getenv(name);
  return value && *value ? value : NULL;
}

double process_clock(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static bool forked; /* written only in a new child, which has one thread */

static void note_fork(void) { forked = true; }
static void install_fork_handler(void) { pthread_atfork(NULL, NULL, note_fork); }

void process_watch_forks(void) {
  static once installed = ONCE_INIT;
  run_once(&installed, install_fork_handler);
}

bool process_forked(void) { return forked; }
