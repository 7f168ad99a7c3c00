/* Runs a sweep's kernel where the command line says. */
#ifndef KILN_TESTS_BUILTINS_RUNNER_H
#define KILN_TESTS_BUILTINS_RUNNER_H

#include <stdbool.h>
#include <stddef.h>

/* `place` is "host", for the translation built by a C++ compiler, or else a device's selector. False if it is absent.
 */
bool runner_open(const char *place);
void runner_close(void);

/* Runs `kernel void sweep(in, out)` on `threads` work-items. `option` may be NULL. */
void run_sweep_kernel(const char *source, const char *option, size_t threads, const void *in, size_t in_bytes,
                      void *out, size_t out_bytes);

#endif
