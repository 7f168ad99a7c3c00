extern "C" __global__ void sub_group_sums(float *__restrict__ out, const float *__restrict__ in, int n) {
  unsigned lane = threadIdx.x % 32;
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  in += (i - lane) * n + lane;
  float kept = 0;
  for (int row = 0; row < n; row++) {
    float sum = in[32 * row];
    for (int distance = 16; distance; distance /= 2) sum += __shfl_xor_sync(~0u, sum, distance);
    if (row == lane) kept = sum;
  }
  out[i] = kept;
}
