#include "os/process.h"

#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "os/thread.h"

const char *process_variable(const char *name) {
  const char *value = secure_getenv(name);
  return value && *value ? value : NULL;
}

long process_id(void) { return getpid(); }

static struct last_function {
  void (*run)(void);
  long process; /* a forked child doesn't repeat its parent's reports */
} last_functions[2];
static _Atomic size_t last_function_count;

void process_at_very_end(void (*function)(void)) {
  size_t index = atomic_fetch_add(&last_function_count, 1);
  if (index < COUNT_OF(last_functions)) last_functions[index] = (struct last_function){function, process_id()};
}

__attribute__((destructor)) static void run_last_functions(void) {
  for (size_t i = 0; i < COUNT_OF(last_functions); i++)
    if (last_functions[i].run && last_functions[i].process == process_id()) last_functions[i].run();
}

double process_clock(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

bool process_is_child;

static void note_fork(void) { process_is_child = true; }
static void install_fork_handler(void) { pthread_atfork(NULL, NULL, note_fork); }

void process_watch_forks(void) {
  static once installed = ONCE_INIT;
  run_once(&installed, install_fork_handler);
}
