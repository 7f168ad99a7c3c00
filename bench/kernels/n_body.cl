/* Each body is a position and a mass; each result an acceleration. */
kernel void n_body(global float4 *out, global const float4 *in, int n) {
  local float4 tile[256];
  int id = get_local_id(0);
  float3 position = in[get_global_id(0)].xyz, pull = 0;
  for (int start = 0; start < n; start += 256) {
    tile[id] = in[start + id];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 256; k++) {
      float4 other = tile[k];
      float3 apart = other.xyz - position;
      float nearness = rsqrt(dot(apart, apart) + 0.01f);
      pull += apart * (other.w * nearness * nearness * nearness);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[get_global_id(0)] = (float4)(pull, 0);
}
