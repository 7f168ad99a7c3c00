kernel void triad(global float4 *out, global const float4 *in, int n) {
  size_t i = get_global_id(0);
  out[i] = in[i] + 3.0f * in[n + i];
}
