extern "C" __global__ void histogram(float *out, const float *in, int n) {
  __shared__ unsigned bins[256];
  int id = threadIdx.x, first = blockIdx.x * blockDim.x + id;
  bins[id] = 0;
  __syncthreads();
  for (int i = first; i < n; i += gridDim.x * blockDim.x) atomicAdd(&bins[(int)(in[i] * 256)], 1);
  __syncthreads();
  out[first] = bins[id];
}
