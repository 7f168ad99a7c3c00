extern "C" __global__ void stencil(float *__restrict__ out, const float *__restrict__ in, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int left = max(x - 1, 0), right = min(x + 1, n - 1), up = max(y - 1, 0), down = min(y + 1, n - 1);
  out[y * n + x] = 0.2f * (in[y * n + x] + in[y * n + left] + in[y * n + right] + in[up * n + x] + in[down * n + x]);
}
