#include "platform/platform.h"

#include <string.h>

#include "platform/windows/wide.h"

#include <tlhelp32.h>

/* Windows doesn't say whether a thread runs, so this sees whether its time grows over a few ticks. */
static bool is_running(HANDLE thread) {
  FILETIME unused, before[2], after[2];
  GetThreadTimes(thread, &unused, &unused, &before[0], &before[1]);
  Sleep(40);
  GetThreadTimes(thread, &unused, &unused, &after[0], &after[1]);
  return memcmp(before, after, sizeof before) != 0;
}

/* False if the thread has ended meanwhile. */
static bool describe(DWORD id, struct thread_facts *out) {
  typedef HRESULT WINAPI name_getter(HANDLE, wchar_t **);
  FARPROC get_name = GetProcAddress(GetModuleHandleW(L"kernel32.dll"), "GetThreadDescription");
  HANDLE thread = OpenThread(THREAD_QUERY_INFORMATION, FALSE, id);
  wchar_t *name = NULL;
  GROUP_AFFINITY allowed;
  bool known = thread && SUCCEEDED(((name_getter *)(void (*)(void))get_name)(thread, &name)) &&
               GetThreadGroupAffinity(thread, &allowed);
  if (known) {
    *out = (struct thread_facts){.is_running = *name && is_running(thread), .cpus = __builtin_popcountll(allowed.Mask)};
    narrow(name, out->name, sizeof out->name - 1);
  }
  LocalFree(name);
  CloseHandle(thread);
  return known;
}

size_t list_threads(struct thread_facts out[MAX_THREADS_LISTED]) {
  HANDLE snapshot = CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0);
  THREADENTRY32 entry = {.dwSize = sizeof entry};
  size_t count = 0;
  for (bool more = Thread32First(snapshot, &entry); more && count < MAX_THREADS_LISTED;
       more = Thread32Next(snapshot, &entry))
    if (entry.th32OwnerProcessID == GetCurrentProcessId()) count += describe(entry.th32ThreadID, &out[count]);
  CloseHandle(snapshot);
  return count;
}

int bind_to_one_cpu(bool bound) {
  DWORD_PTR all, machine;
  GetProcessAffinityMask(GetCurrentProcess(), &all, &machine);
  DWORD_PTR one = (DWORD_PTR)1 << GetCurrentProcessorNumber();
  return SetThreadAffinityMask(GetCurrentThread(), bound ? one : all) ? __builtin_popcountll(all) : 0;
}
