#include "os/thread.h"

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
