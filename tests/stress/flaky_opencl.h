/* Controls for an OpenCL loader that passes calls on to the real one, but for one that it fails. */
#ifndef KILN_TESTS_STRESS_FLAKY_OPENCL_H
#define KILN_TESTS_STRESS_FLAKY_OPENCL_H

#include <stddef.h>

/* The library exports one of these as flaky_opencl_controls. */
struct flaky_opencl {
  void (*fail_call)(unsigned nth); /* with CL_OUT_OF_HOST_MEMORY; 1 is the next, and 0 disarms */
  const char *(*failed)(void);     /* the call that this has failed, or NULL */
  size_t (*live_objects)(void);    /* made or retained, and not yet released */
};

#endif
