#include "os/resources.h"

#include "command.h"

#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

double busy_seconds(void) { return (double)clock() / CLOCKS_PER_SEC; }

void sleep_milliseconds(uint32_t milliseconds) { usleep(1000 * milliseconds); }

double resident_bytes(void) {
  char line[128], *after_size;
  FILE *file = fopen("/proc/self/statm", "r");
  if (!file) return NAN;
  bool has_line = fgets(line, sizeof line, file);
  fclose(file);
  if (!has_line) return NAN;
  (void)strtod(line, &after_size);
  return strtod(after_size, NULL) * (double)sysconf(_SC_PAGESIZE);
}

uint64_t host_memory_bytes(void) { return (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE); }

void drop_pages(char *start, size_t bytes) {
  size_t page = (size_t)sysconf(_SC_PAGESIZE), lead = -(uintptr_t)start % page;
  madvise(start + lead, (bytes - lead) / page * page, MADV_DONTNEED);
}

int run_on_one_core(int (*work)(void *argument), void *argument) {
  cpu_set_t before, one;
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  if (sched_getaffinity(0, sizeof before, &before) != 0 || sched_setaffinity(0, sizeof one, &one) != 0)
    return failure("can't bind this thread to one core");
  int code = work(argument);
  sched_setaffinity(0, sizeof before, &before);
  return code;
}

void environment_set(const char *name, const char *value) { setenv(name, value, 1); }
