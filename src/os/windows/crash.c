#include "os/crash.h"

#include <string.h>

#include "os/thread.h"
#include "os/windows/win32.h"

static mutex turn = MUTEX_INIT;
static void *handler;
static _Atomic(const char *) last_words;

static bool is_fault(DWORD code) {
  return code == EXCEPTION_ACCESS_VIOLATION || code == EXCEPTION_IN_PAGE_ERROR ||
         code == EXCEPTION_ILLEGAL_INSTRUCTION || code == EXCEPTION_BREAKPOINT;
}

static LONG WINAPI on_exception(EXCEPTION_POINTERS *exception) {
  if (!is_fault(exception->ExceptionRecord->ExceptionCode)) return EXCEPTION_CONTINUE_SEARCH;
  const char *line = atomic_exchange(&last_words, NULL);
  /* A kernel faults on many threads at once, and the others must leave the first time to speak. */
  if (line) handle_write(GetStdHandle(STD_ERROR_HANDLE), line, strlen(line));
  else thread_sleep(0.1);
  return EXCEPTION_CONTINUE_SEARCH;
}

/* A filter for unhandled exceptions wouldn't do: Windows can't always unwind a driver's compiled code to reach it. */
void crash_watch(const char *line) {
  mutex_lock(&turn);
  atomic_store(&last_words, line);
  handler = AddVectoredExceptionHandler(TRUE, on_exception);
}

void crash_unwatch(void) {
  if (handler) RemoveVectoredExceptionHandler(handler);
  atomic_store(&last_words, NULL);
  mutex_unlock(&turn);
}
