kernel void stencil(global float *restrict out, global const float *restrict in, int n) {
  int x = get_global_id(0), y = get_global_id(1);
  int left = max(x - 1, 0), right = min(x + 1, n - 1), up = max(y - 1, 0), down = min(y + 1, n - 1);
  out[y * n + x] = 0.2f * (in[y * n + x] + in[y * n + left] + in[y * n + right] + in[up * n + x] + in[down * n + x]);
}
