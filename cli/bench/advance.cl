/* One link of a chain. The links don't commute, so the result shows that all of them ran, and in order. */
kernel void advance(global uint *restrict to, global const uint *restrict from, uint addend, uint count) {
  size_t i = get_global_id(0);
  if (i < count) to[i] = from[i] * MULTIPLIER + addend;
}
