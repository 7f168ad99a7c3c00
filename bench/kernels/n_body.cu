extern "C" __global__ void n_body(float4 *out, const float4 *in, int n) {
  __shared__ float4 tile[256];
  int id = threadIdx.x, body = blockIdx.x * blockDim.x + id;
  float4 position = in[body], pull = {};
  for (int start = 0; start < n; start += 256) {
    tile[id] = in[start + id];
    __syncthreads();
    for (int k = 0; k < 256; k++) {
      float4 other = tile[k];
      float x = other.x - position.x, y = other.y - position.y, z = other.z - position.z;
      float nearness = rsqrtf(x * x + y * y + z * z + 0.01f), weight = other.w * nearness * nearness * nearness;
      pull.x += x * weight, pull.y += y * weight, pull.z += z * weight;
    }
    __syncthreads();
  }
  out[body] = pull;
}
