#ifndef KILN_BENCH_CXX_LAUNCH_FROM_C_H
#define KILN_BENCH_CXX_LAUNCH_FROM_C_H

#include <kiln/kiln.h>

#ifdef __cplusplus
extern "C" {
#endif

void launch_from_c(kiln_stream stream, kiln_kernel kernel, uint64_t threads, kiln_buffer y, kiln_buffer x, int count);

#ifdef __cplusplus
}
#endif

#endif
