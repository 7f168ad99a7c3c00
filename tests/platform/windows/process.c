#include "platform/platform.h"

#include <io.h>
#include <stdlib.h>
#include <string.h>

#include "platform/windows/wide.h"

#include <psapi.h>

const bool on_windows = true;

void set_variable(const char *name, const char *value) { _wputenv_s(WIDE(name), WIDE(value ? value : "")); }

void set_default_variable(const char *name, const char *value) {
  if (!getenv(name)) set_variable(name, value);
}

static void CALLBACK end_process(void *unused, BOOLEAN expired) {
  (void)unused, (void)expired;
  TerminateProcess(GetCurrentProcess(), WAIT_TIMEOUT);
}

void end_process_after(unsigned seconds) {
  CreateTimerQueueTimer(&(HANDLE){0}, NULL, end_process, NULL, seconds * 1000, 0, 0);
}

void call_in_forked_child(void (*function)(void)) { (void)function; }

void *symbol_in_library(const char *library, const char *symbol) {
  HMODULE handle = LoadLibraryW(WIDE(library));
  return handle ? (void *)(uintptr_t)GetProcAddress(handle, symbol) : NULL;
}

bool has_loaded_library(const char *part_of_name) {
  HMODULE libraries[256] = {0};
  EnumProcessModules(GetCurrentProcess(), libraries, sizeof libraries - sizeof *libraries, &(DWORD){0});
  for (HMODULE *library = libraries; *library; library++) {
    char name[MAX_PATH] = "";
    GetModuleBaseNameA(GetCurrentProcess(), *library, name, sizeof name);
    if (strstr(name, part_of_name)) return true;
  }
  return false;
}

/* Strings one after another, and an empty one at the end. Windows takes the first match, so `settings` go in front. */
static wchar_t *environment_with(const char *const *settings) {
  enum { ROOM = 1 << 17 };
  wchar_t *block = calloc(ROOM, sizeof *block), *end = block, *inherited = GetEnvironmentStringsW();
  if (!block) abort();
  for (; *settings; settings++) end += wcslen(wcscpy(end, WIDE(*settings))) + 1;
  for (const wchar_t *each = inherited; *each; each += wcslen(each) + 1) end += wcslen(wcscpy(end, each)) + 1;
  FreeEnvironmentStringsW(inherited);
  return block;
}

intptr_t child_start(const char *role, const char *const *settings, FILE *output) {
  wchar_t program[WIDE_ROOM], *environment = environment_with(settings);
  GetModuleFileNameW(NULL, program, WIDE_ROOM);
  char arguments[256];
  snprintf(arguments, sizeof arguments, "test --role \"%s\"", role);
  HANDLE prints_to = (HANDLE)_get_osfhandle(fileno(output ? output : stdout));
  SetHandleInformation(prints_to, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
  STARTUPINFOW start = {
      .cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES, .hStdOutput = prints_to, .hStdError = prints_to};
  PROCESS_INFORMATION child = {0};
  if (CreateProcessW(program, WIDE(arguments), NULL, NULL, TRUE, CREATE_UNICODE_ENVIRONMENT, environment, NULL, &start,
                     &child))
    CloseHandle(child.hThread);
  free(environment);
  return (intptr_t)child.hProcess;
}

int child_wait(intptr_t child) {
  DWORD status = (DWORD)-1;
  WaitForSingleObject((HANDLE)child, INFINITE);
  GetExitCodeProcess((HANDLE)child, &status);
  CloseHandle((HANDLE)child);
  return (int)status;
}
