#include "os/process.h"

#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "os/path.h"
#include "os/thread.h"

const char *process_variable(const char *name) {
  const char *value = secure_getenv(name);
  return value && *value ? value : NULL;
}

const char *process_cache_folder(struct text *out) {
  const char *caches = process_variable("XDG_CACHE_HOME"), *home = process_variable("HOME");
  if (caches && path_is_absolute(caches)) text_printf(out, "%s/kiln", caches);
  else if (home && path_is_absolute(home)) text_printf(out, "%s/.cache/kiln", home);
  else return "neither HOME nor XDG_CACHE_HOME names a folder; set one";
  return NULL;
}

long process_id(void) { return getpid(); }

__attribute__((destructor)) static void at_very_end(void) { process_run_exit_hooks(); }

const bool process_has_drivers_at_exit = true;

double process_clock(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void note_fork(void) { process_is_child = true; }
static void install_fork_handler(void) { pthread_atfork(NULL, NULL, note_fork); }

void process_watch_forks(void) {
  static once installed = ONCE_INIT;
  run_once(&installed, install_fork_handler);
}
