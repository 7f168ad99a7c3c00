#include "platform/platform.h"

#include <sched.h>
#include <stdlib.h>

/* False if the thread has ended meanwhile. */
static bool describe(const char *stat_file, struct thread_facts *out) {
  char line[96] = "", state = 0;
  FILE *file = fopen(stat_file, "r");
  if (!file) return false;
  bool known = fgets(line, sizeof line, file) && sscanf(line, "%*s (%31[^)]) %c", out->name, &state) == 2;
  fclose(file);
  cpu_set_t allowed;
  if (!known || sched_getaffinity((pid_t)strtol(line, NULL, 10), sizeof allowed, &allowed) != 0) return false;
  out->is_running = state == 'R';
  out->cpus = CPU_COUNT(&allowed);
  return true;
}

size_t list_threads(struct thread_facts out[MAX_THREADS_LISTED]) {
  struct file_list files = list_files("/proc/self/task/*/stat");
  size_t count = 0;
  for (size_t i = 0; i < files.count && count < MAX_THREADS_LISTED; i++) count += describe(files.paths[i], &out[count]);
  file_list_free(&files);
  return count;
}

int bind_to_one_cpu(bool bound) {
  static cpu_set_t all;
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  if (bound && sched_getaffinity(0, sizeof all, &all) != 0) return 0;
  return sched_setaffinity(0, sizeof all, bound ? &one : &all) == 0 ? CPU_COUNT(&all) : 0;
}
