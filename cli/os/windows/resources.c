#include "os/resources.h"

#include "command.h"
#include "system.h"

#include <math.h>
#include <psapi.h>

double now(void) {
  LARGE_INTEGER ticks, per_second;
  QueryPerformanceCounter(&ticks);
  QueryPerformanceFrequency(&per_second);
  return (double)ticks.QuadPart / (double)per_second.QuadPart;
}

static double seconds_of(FILETIME time) {
  return 1e-7 * (double)((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime);
}

/* Microsoft's clock() gives the time that has passed instead. */
double busy_seconds(void) {
  FILETIME created, ended, kernel, user;
  if (!GetProcessTimes(GetCurrentProcess(), &created, &ended, &kernel, &user)) return NAN;
  return seconds_of(kernel) + seconds_of(user);
}

void sleep_milliseconds(uint32_t milliseconds) { Sleep(milliseconds); }

double resident_bytes(void) {
  PROCESS_MEMORY_COUNTERS counters;
  return K32GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters) ? (double)counters.WorkingSetSize
                                                                                  : NAN;
}

uint64_t host_memory_bytes(void) {
  MEMORYSTATUSEX status = {.dwLength = sizeof status};
  return GlobalMemoryStatusEx(&status) ? status.ullTotalPhys : UINT64_MAX;
}

/* MEM_RESET would leave the pages in place until memory runs short. */
void drop_pages(char *start, size_t bytes) {
  SYSTEM_INFO system;
  GetSystemInfo(&system);
  size_t page = system.dwPageSize, lead = -(uintptr_t)start % page, whole_bytes = (bytes - lead) / page * page;
  if (whole_bytes > 0 && VirtualFree(start + lead, whole_bytes, MEM_DECOMMIT))
    or_exit(VirtualAlloc(start + lead, whole_bytes, MEM_COMMIT, PAGE_READWRITE));
}

int run_on_one_core(int (*work)(void *argument), void *argument) {
  PROCESSOR_NUMBER core;
  GetCurrentProcessorNumberEx(&core);
  GROUP_AFFINITY before, one = {.Group = core.Group, .Mask = (KAFFINITY)1 << core.Number};
  if (!SetThreadGroupAffinity(GetCurrentThread(), &one, &before)) return failure("can't bind this thread to one core");
  int code = work(argument);
  SetThreadGroupAffinity(GetCurrentThread(), &before, NULL);
  return code;
}

void environment_set(const char *name, const char *value) { _putenv_s(name, value); }
