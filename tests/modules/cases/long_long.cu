// nvcc refuses this, since its uint64_t is an unsigned long. Release 1.0 took it.
#include <cmath>
#include <stdint.h>

__device__ uint64_t counter;
extern "C" __global__ void answer(int *out, int added) {
  counter = 40;
  atomicAdd(&counter, 2);
  *out = added + std::fabs((float)counter);
}
