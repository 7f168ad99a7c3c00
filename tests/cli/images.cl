kernel void flip(write_only image2d_t to, read_only image2d_t from) {
  int x = get_global_id(0), y = get_global_id(1);
  write_imagef(to, (int2)(x, y), read_imagef(from, (int2)(get_image_width(from) - 1 - x, y)));
}

kernel void add_one(write_only image2d_t to, read_only image2d_t from) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imageui(to, at, read_imageui(from, at) + 1);
}

kernel void sample(global float *out, read_only image2d_t from, sampler_t how, float x) {
  *out = read_imagef(from, how, (float2)(x, 0.5f)).x;
}

kernel void kinds(global float *out, read_only image1d_t line, read_only image1d_buffer_t buffer,
                  read_only image1d_array_t lines, read_only image2d_array_t layers, read_only image3d_t box) {
  out[0] = read_imagef(line, 2).y;
  out[1] = read_imagef(buffer, 3).w;
  out[2] = read_imagef(lines, (int2)(2, 1)).x;
  out[3] = read_imagef(layers, (int4)(3, 2, 1, 0)).x;
  out[4] = read_imagef(box, (int4)(0, 1, 1, 0)).x;
}
