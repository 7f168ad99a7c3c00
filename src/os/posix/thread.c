#include "os/thread.h"

#include <signal.h>
#include <sys/resource.h>
#include <time.h>

#include "os/process.h"

bool thread_start(thread *out, const char *name, void *(*function)(void *), void *argument) {
  sigset_t blocked, before;
  sigfillset(&blocked);
  /* These go to the thread that caused them, and the program's handler should still see them. */
  sigdelset(&blocked, SIGSEGV);
  sigdelset(&blocked, SIGBUS);
  pthread_sigmask(SIG_SETMASK, &blocked, &before);
  bool started = pthread_create(out, NULL, function, argument) == 0;
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  if (started) pthread_setname_np(*out, name);
  return started;
}

void thread_sleep(double seconds) {
  time_t whole = (time_t)seconds;
  nanosleep(&(struct timespec){.tv_sec = whole, .tv_nsec = (long)((seconds - (double)whole) * 1e9)}, NULL);
}

struct thread_times thread_times(void) {
  struct rusage usage = {0};
  struct timespec running = {0};
  getrusage(RUSAGE_THREAD, &usage);
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &running);
  return (struct thread_times){process_clock(), (double)running.tv_sec + (double)running.tv_nsec * 1e-9,
                               (uint64_t)usage.ru_nivcsw};
}

void thread_back_off(double *seconds) {
  *seconds = *seconds < 3e-4 ? *seconds * 1.5 + 1e-5 : 4.5e-4;
  thread_sleep(*seconds);
}

void spin_await_(spinlock *lock) {
  double pause = 0;
  for (int turn = 0; atomic_load_explicit(lock, memory_order_relaxed); turn++) {
    if (turn < 200) thread_relax();
    else thread_back_off(&pause); /* its holder has lost its core */
  }
}
