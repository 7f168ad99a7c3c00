#include "os/crash.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "os/thread.h"

/* Not SIGFPE, which PoCL handles to let an integer division by zero pass. */
static const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGTRAP};

static mutex turn = MUTEX_INIT;
static struct sigaction before[COUNT_OF(signals)];
static _Atomic(const char *) last_words;

static void on_signal(int number) {
  const char *line = atomic_exchange(&last_words, NULL);
  /* A kernel faults on many threads at once, and the others must leave the first time to speak. */
  if (!line || write(STDERR_FILENO, line, strlen(line)) < 0) thread_sleep(0.1);
  for (size_t i = 0; i < COUNT_OF(signals); i++) sigaction(signals[i], &before[i], NULL);
  if (number == SIGTRAP) raise(number); /* the others come again by themselves, when the instruction is retried */
}

void crash_watch(const char *line) {
  mutex_lock(&turn);
  atomic_store(&last_words, line);
  struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_ONSTACK};
  for (size_t i = 0; i < COUNT_OF(signals); i++) sigaction(signals[i], &action, &before[i]);
}

void crash_unwatch(void) {
  for (size_t i = 0; i < COUNT_OF(signals); i++) {
    struct sigaction now;
    /* A driver's compiler may have set a handler of its own meanwhile, which stays. */
    if (sigaction(signals[i], NULL, &now) == 0 && now.sa_handler == on_signal) sigaction(signals[i], &before[i], NULL);
  }
  atomic_store(&last_words, NULL);
  mutex_unlock(&turn);
}
