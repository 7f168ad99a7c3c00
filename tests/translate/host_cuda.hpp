/* Stands in for what NVRTC predefines, so that a C++ compiler can build translated kernels for the host. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#define __device__
#define __global__
#define __constant__
#define __shared__ static
#define __forceinline__ inline
#define __launch_bounds__(threads)
#define __builtin_assume(condition)

/* Functions that the built-in families call and <math.h> lacks. */
#if __has_include("host_intrinsics.hpp")
#include "host_intrinsics.hpp"
#endif
