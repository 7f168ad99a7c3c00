/* The twin of advance.cl. */
extern "C" __global__ void advance(unsigned *__restrict__ to, const unsigned *__restrict__ from, unsigned addend,
                                   unsigned count) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) to[i] = from[i] * MULTIPLIER + addend;
}
