/* One sum for each work-group. */
kernel void reduction(global float *restrict out, global const float *restrict in, int n) {
  local float sums[256];
  int id = get_local_id(0);
  float sum = 0;
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) sum += in[i];
  sums[id] = sum;
  for (int step = 128; step > 0; step >>= 1) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < step) sums[id] += sums[id + step];
  }
  if (id == 0) out[get_group_id(0)] = sums[0];
}
