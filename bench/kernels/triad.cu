extern "C" __global__ void triad(float4 *out, const float4 *in, int n) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  float4 a = in[i], b = in[n + i];
  out[i] = make_float4(a.x + 3.0f * b.x, a.y + 3.0f * b.y, a.z + 3.0f * b.z, a.w + 3.0f * b.w);
}
