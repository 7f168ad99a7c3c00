/* Small whole numbers, so that the product is exact in whatever order it is summed. */
kernel void make_matrices(global float *a, global float *b) {
  int i = get_global_id(0);
  a[i] = i % 7 - 3;
  b[i] = i % 5 - 2;
}

kernel void add_bias_and_rectify(global float *c, float bias) {
  c[get_global_id(0)] = fmax(c[get_global_id(0)] + bias, 0.0f);
}
