/* 256 bins over [0, 1) for each work-group. */
kernel void histogram(global float *out, global const float *in, int n) {
  local uint bins[256];
  int id = get_local_id(0);
  bins[id] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) atomic_inc(&bins[(int)(in[i] * 256)]);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = bins[id];
}
