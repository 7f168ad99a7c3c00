/* Runs translated kernels on the host, so that their results are checked on machines without a GPU. */
#ifndef KILN_TESTS_TRANSLATE_HOST_H
#define KILN_TESTS_TRANSLATE_HOST_H

#include <kiln/kiln.h>

#include "translated.h"

/* `arguments` point at each parameter's value, as for cuLaunchKernel. `grid` must give its blocks. */
typedef void host_kernel(const kiln_grid *grid, void *const *arguments);

/* Builds with $CXX, or c++, and loads the result for good. Gives NULL after printing why. */
void *host_build(const struct translation *translation);
host_kernel *host_find(void *program, const char *kernel);

#endif
