/* Two recurrences in half2, long enough for the arithmetic to set the pace. */
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void half_pairs(global float2 *out, global const float2 *in, int n) {
  size_t i = get_global_id(0);
  half2 x = convert_half2(in[i] * 0.5f), y = 0, z = 0;
  for (int step = 0; step < n; step++) {
    y = y * x + (half)0.25f;
    z = fmax(fma(z, x, y), y);
  }
  out[i] = convert_float2(z);
}
