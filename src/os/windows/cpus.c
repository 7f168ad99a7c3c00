#include "os/cpus.h"

#include "os/windows/win32.h"

/* A container's limit, which is a job's cap in hundredths of a percent of the whole machine. */
static uint64_t apply_quota(uint64_t cpus) {
  enum { ENABLED = 1, HARD_CAP = 4, WHOLE_MACHINE = 10000 };
  struct {
    DWORD flags, rate;
  } limit = {0}; /* JOBOBJECT_CPU_RATE_CONTROL_INFORMATION */
  QueryInformationJobObject(NULL, JobObjectCpuRateControlInformation, &limit, sizeof limit, NULL);
  if ((limit.flags & (ENABLED | HARD_CAP)) != (ENABLED | HARD_CAP)) return cpus;
  return min_u64(cpus, (uint64_t)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS) * limit.rate / WHOLE_MACHINE);
}

struct cpus cpus_usable(void) {
  DWORD_PTR allowed = 0, all = 0;
  GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
  /* The mask is empty for a process that spans several groups of 64 processors. */
  uint64_t count = allowed ? (uint64_t)__builtin_popcountll(allowed) : GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
  return (struct cpus){.count = (unsigned)max_u64(1, apply_quota(count)), .allowed = allowed};
}

/* Here a new thread gets the process's binding, and not that of the thread that started it. */
void cpus_bind(thread started, const struct cpus *cpus) {
  (void)started;
  (void)cpus;
}

bool cpus_have_avx512(void) {
  enum { AVX512F = 41 }; /* PF_AVX512F_INSTRUCTIONS_AVAILABLE, which older headers lack */
  return IsProcessorFeaturePresent(AVX512F);
}
