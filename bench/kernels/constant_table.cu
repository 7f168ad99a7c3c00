#define FOUR(n) n, n + 1, n + 2, n + 3
#define SIXTEEN(n) FOUR(n), FOUR(n + 4), FOUR(n + 8), FOUR(n + 12)
__device__ const unsigned table[64] = {SIXTEEN(7), SIXTEEN(23), SIXTEEN(39), SIXTEEN(55)};

extern "C" __global__ void constant_table(float *out, const float *in, int n, const unsigned *zero) {
  unsigned id = blockIdx.x * blockDim.x + threadIdx.x, value = id + *zero;
  for (int i = 0; i < n; i++) value = value * 5 + table[value & 63];
  out[id] = value & 0xffff;
}
