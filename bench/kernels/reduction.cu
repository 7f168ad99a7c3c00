extern "C" __global__ void reduction(float *__restrict__ out, const float *__restrict__ in, int n) {
  __shared__ float sums[256];
  int id = threadIdx.x;
  float sum = 0;
  for (int i = blockIdx.x * blockDim.x + id; i < n; i += gridDim.x * blockDim.x) sum += in[i];
  sums[id] = sum;
  for (int step = 128; step > 0; step >>= 1) {
    __syncthreads();
    if (id < step) sums[id] += sums[id + step];
  }
  if (id == 0) out[blockIdx.x] = sums[0];
}
