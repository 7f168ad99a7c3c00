/* Marks for profilers. KILN_TRACE and KILN_CHECK, which need no calls, are described in docs/debugging.md. */
#ifndef KILN_API_PROFILE_H
#define KILN_API_PROFILE_H

#include <kiln/api/types.h>

/* These tell an attached NVIDIA profiler when to collect, as `nsys profile -c cudaProfilerApi` and
 * `ncu --profile-from-start off` expect. With no profiler, and on OpenCL, they do nothing. They don't wait. */
KILN_API kiln_status kiln_profiler_start(kiln_context context);
KILN_API kiln_status kiln_profiler_stop(kiln_context context);

/* Opens a named range on the calling thread, which KILN_TRACE shows, and Nsight through NVTX. Ranges nest, and cost
 * next to nothing when nobody listens. The name is copied; NULL is INVALID_ARGUMENT. */
KILN_API kiln_status kiln_range_push(const char *name);

/* Closes the calling thread's innermost range. INVALID_ARGUMENT if it has none open. */
KILN_API kiln_status kiln_range_pop(void);

#endif
