/* Frees a thread's last error message when the thread ends. */
#include "base/error.h"
#include "os/thread.h"
#include "os/windows/win32.h"

static DWORD slot = FLS_OUT_OF_INDEXES;

static void WINAPI clear_error(void *unused) {
  (void)unused;
  kiln_error_clear();
}

static void create_slot(void) { slot = FlsAlloc(clear_error); }

void error_clear_at_thread_exit(void) {
  static once created = ONCE_INIT;
  run_once(&created, create_slot);
  /* Any value but NULL has the callback run. On a fiber it would run when that is deleted, while the thread lives on.
   */
  if (slot != FLS_OUT_OF_INDEXES && !IsThreadAFiber()) FlsSetValue(slot, &slot);
}
