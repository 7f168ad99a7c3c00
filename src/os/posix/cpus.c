#include "os/cpus.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "os/file.h"

#define GROUPS "/sys/fs/cgroup"

/* Reads up to two numbers. Those that are missing, or "max", stay 0. */
static void read_numbers(const char *folder, const char *name, long long numbers[2]) {
  struct text path = {0}, content = {0};
  text_printf(&path, "%s/%s", folder, name);
  if (file_read(text_string(&path), KIB, &content) == KILN_OK) {
    char *rest;
    numbers[0] = strtoll(text_string(&content), &rest, 10);
    numbers[1] = strtoll(rest, NULL, 10);
  }
  text_free(&path);
  text_free(&content);
}

static uint64_t apply_quota(uint64_t cpus, long long quota, long long period) {
  return quota > 0 && period > 0 ? min_u64(cpus, (uint64_t)(quota / period)) : cpus;
}

/* In version 2 of control groups, every ancestor's quota counts. */
static uint64_t apply_unified_quotas(uint64_t cpus) {
  struct text groups = {0}, folder = {0};
  text_puts(&folder, GROUPS);
  const char *line =
      file_read("/proc/self/cgroup", MIB, &groups) == KILN_OK ? strstr(text_string(&groups), "0::/") : NULL;
  if (line) text_append(&folder, line + 3, strcspn(line + 3, "\n"));
  while (folder.length >= strlen(GROUPS)) {
    long long limit[2] = {0};
    read_numbers(folder.data, "cpu.max", limit);
    cpus = apply_quota(cpus, limit[0], limit[1]);
    text_truncate(&folder, (size_t)(strrchr(folder.data, '/') - folder.data));
  }
  text_free(&groups);
  text_free(&folder);
  return cpus;
}

static uint64_t apply_quotas(uint64_t cpus) {
  ERROR_QUIET();
  long long quota[2] = {0}, period[2] = {0};
  read_numbers(GROUPS "/cpu", "cpu.cfs_quota_us", quota);
  read_numbers(GROUPS "/cpu", "cpu.cfs_period_us", period);
  return apply_unified_quotas(apply_quota(cpus, quota[0], period[0]));
}

struct cpus cpus_usable(void) {
  struct cpus cpus = {0};
  const pid_t calling_and_main_thread[] = {0, getpid()};
  for (size_t i = 0; i < COUNT_OF(calling_and_main_thread); i++) {
    cpu_set_t its;
    if (sched_getaffinity(calling_and_main_thread[i], sizeof its, &its) == 0)
      CPU_OR(&cpus.allowed, &cpus.allowed, &its);
  }
  /* The set stays empty on a machine with more processors than it can hold. */
  long count = CPU_COUNT(&cpus.allowed) ? CPU_COUNT(&cpus.allowed) : sysconf(_SC_NPROCESSORS_ONLN);
  cpus.count = (unsigned)max_u64(1, apply_quotas(count > 0 ? (uint64_t)count : 1));
  return cpus;
}

void cpus_bind(thread started, const struct cpus *cpus) {
  (void)pthread_setaffinity_np(started, sizeof cpus->allowed, &cpus->allowed);
}

#ifdef __x86_64__
bool cpus_have_avx512(void) { return __builtin_cpu_supports("avx512f"); }
#endif
