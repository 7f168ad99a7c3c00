/* Frees a thread's last error message when the thread ends. */
#include "base/error.h"
#include "os/thread.h"

static pthread_key_t key;
static bool has_key;

static void clear_error(void *unused) {
  (void)unused;
  kiln_error_clear();
}

static void create_key(void) { has_key = pthread_key_create(&key, clear_error) == 0; }

void error_clear_at_thread_exit(void) {
  static once created = ONCE_INIT;
  run_once(&created, create_key);
  if (has_key) pthread_setspecific(key, &key); /* any value but NULL has the destructor run */
}
