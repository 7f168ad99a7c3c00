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

static _Atomic(struct exit_hook *) exit_hooks;

void process_at_very_end(struct exit_hook *hook) {
  hook->process = process_id();
  hook->next = atomic_load(&exit_hooks);
  while (!atomic_compare_exchange_weak(&exit_hooks, &hook->next, hook)) continue;
}

__attribute__((destructor)) static void run_exit_hooks(void) {
  for (const struct exit_hook *hook = atomic_load(&exit_hooks); hook; hook = hook->next)
    if (hook->process == process_id()) hook->run();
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
