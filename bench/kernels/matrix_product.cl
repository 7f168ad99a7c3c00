#define TILE 16

/* `in` holds both n x n matrices. */
kernel void matrix_product(global float *out, global const float *in, int n) {
  local float a[TILE][TILE], b[TILE][TILE];
  int x = get_local_id(0), y = get_local_id(1), column = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (int start = 0; start < n; start += TILE) {
    a[y][x] = in[row * n + start + x];
    b[y][x] = in[(n + start + y) * n + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < TILE; k++) sum += a[y][k] * b[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[row * n + column] = sum;
}
