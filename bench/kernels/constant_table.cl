/* A table that each thread reads at an index of its own. With a `constant` parameter in the kernel, NVIDIA's OpenCL
 * reads such a table through the cache, which is its faster way. */
#define FOUR(n) n, n + 1, n + 2, n + 3
#define SIXTEEN(n) FOUR(n), FOUR(n + 4), FOUR(n + 8), FOUR(n + 12)
constant uint table[64] = {SIXTEEN(7), SIXTEEN(23), SIXTEEN(39), SIXTEEN(55)};

kernel void constant_table(global float *out, global const float *in, int n, constant uint *zero) {
  uint value = get_global_id(0) + *zero;
  for (int i = 0; i < n; i++) value = value * 5 + table[value & 63];
  out[get_global_id(0)] = value & 0xffff;
}
