/* The processors that this process may run on. */
#ifndef KILN_OS_CPUS_H
#define KILN_OS_CPUS_H

#include "os/thread.h"

struct cpus {
  unsigned count; /* how many threads can run at once, also under a container's quota; at least 1 */
  cpu_set allowed;
};

/* Those of the calling thread and of the process's main thread, so that a worker's own binding doesn't count. */
struct cpus cpus_usable(void);

/* A new thread inherits the binding of the thread that started it. This replaces that, if the system allows. */
void cpus_bind(thread started, const struct cpus *cpus);

/* Whether the processor has AVX-512, and the system saves its registers. Only for x86-64. */
bool cpus_have_avx512(void);

#endif
