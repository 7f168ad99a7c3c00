#include <cuda.h>
#include <cuda_runtime.h>
#include <device_launch_parameters.h>

#if !defined(INFINITY) || !defined(M_PI)
#error "<cuda_runtime.h> brings <math.h>"
#endif

extern "C" __global__ void answer(int *out, int added) { *out = added + (uint)(14 * M_PI) - 1; }
