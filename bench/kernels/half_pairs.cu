#include <cuda_fp16.h>

extern "C" __global__ void half_pairs(float2 *out, const float2 *in, int n) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  __half2 x = __floats2half2_rn(in[i].x * 0.5f, in[i].y * 0.5f), y = __float2half2_rn(0), z = y;
  for (int step = 0; step < n; step++) {
    y = y * x + __float2half2_rn(0.25f);
    z = __hmax2(__hfma2(z, x, y), y);
  }
  out[i] = __half22float2(z);
}
