/* Each pixel is the mean of taps x taps samples, so that a picture which shrinks loses none of its pixels. */
kernel void resize(write_only image2d_t to, read_only image2d_t from, sampler_t blending, int taps) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  float2 size = convert_float2(get_image_dim(to));
  float4 sum = 0;
  for (int y = 0; y < taps; y++)
    for (int x = 0; x < taps; x++)
      sum += read_imagef(from, blending, (convert_float2(at) + (float2)(x + 0.5f, y + 0.5f) / taps) / size);
  write_imagef(to, at, sum / (taps * taps));
}

constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

/* An unsharp mask: each pixel moves away from the mean of the 5 x 5 around it. */
kernel void sharpen(write_only image2d_t to, read_only image2d_t from, float amount) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  float4 pixel = read_imagef(from, nearest, at), sum = 0;
  for (int y = -2; y <= 2; y++)
    for (int x = -2; x <= 2; x++) sum += read_imagef(from, nearest, at + (int2)(x, y));
  write_imagef(to, at, (float4)(pixel.xyz + amount * (pixel.xyz - sum.xyz / 25), pixel.w));
}
