/* Stands in for real work: some rounds of a xorshift generator on each word. */
kernel void scramble(global uint *out, global const uint *in, uint rounds) {
  uint x = in[get_global_id(0)];
  for (uint i = 0; i < rounds; i++) {
    x ^= x << 13;
    x ^= x >> 17;
    x ^= x << 5;
  }
  out[get_global_id(0)] = x;
}
