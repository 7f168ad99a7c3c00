/* One step of the heat equation on a strip, whose first and last rows and columns are only read. */
kernel void diffuse(global float *next, global const float *now, uint width) {
  size_t i = (get_global_id(1) + 1) * width + get_global_id(0) + 1;
  next[i] = 0.2f * (now[i] + now[i - 1] + now[i + 1] + now[i - width] + now[i + width]);
}
