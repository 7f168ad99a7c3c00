/* Each kernel makes one pixel of `out`, and works on any format. */
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
constant sampler_t linear = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

#define HERE (int2)(get_global_id(0), get_global_id(1))

kernel void filter_5x5(write_only image2d_t out, read_only image2d_t in, read_only image3d_t table) {
  float4 sum = 0;
  for (int y = -2; y <= 2; y++)
    for (int x = -2; x <= 2; x++) sum += (3 - abs(x)) * (3 - abs(y)) / 81.0f * read_imagef(in, nearest, HERE + (int2)(x, y));
  write_imagef(out, HERE, sum);
}

kernel void one_read(write_only image2d_t out, read_only image2d_t in, read_only image3d_t table) {
  write_imagef(out, HERE, 1 - read_imagef(in, nearest, HERE));
}

/* Turns the picture by 3 degrees, and enlarges it a little. */
kernel void bilinear_warp(write_only image2d_t out, read_only image2d_t in, read_only image3d_t table) {
  float2 at = convert_float2(HERE) + 0.5f;
  write_imagef(out, HERE, read_imagef(in, linear, (float2)(0.95f * at.x + 0.05f * at.y, 0.95f * at.y - 0.05f * at.x + 250)));
}

kernel void look_up_3d(write_only image2d_t out, read_only image2d_t in, read_only image3d_t table) {
  float4 color = read_imagef(in, nearest, HERE);
  write_imagef(out, HERE, read_imagef(table, linear, color * (get_image_width(table) - 1) + 0.5f));
}
