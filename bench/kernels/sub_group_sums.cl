/* Each sub-group sums `n` rows of 32 numbers, and its lanes take turns to keep a row's sum. */
kernel void sub_group_sums(global float *restrict out, global const float *restrict in, int n) {
  uint lane = get_sub_group_local_id();
  size_t i = get_global_id(0);
  in += (i - lane) * n + lane;
  float kept = 0;
  for (int row = 0; row < n; row++) {
    float sum = sub_group_reduce_add(in[32 * row]);
    if (row == lane) kept = sum;
  }
  out[i] = kept;
}
