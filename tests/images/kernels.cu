/* The 2D kernels of kernels.cl, by way of <kiln/image.h>. The sampler's flags come as the job's third number. */
#include <kiln/image.h>

enum { AS_FLOAT, AS_INT, AS_UINT, WHOLE = 4, NO_SAMPLER = 8 };

extern "C" __global__ void read_2d(kiln_image_view image, const int *job, const float4 *places, float4 *colors) {
  for (int i = 0; i < job[1]; i++) {
    float x = places[i].x, y = places[i].y;
    if ((*job & 3) != AS_FLOAT) ((int4 *)colors)[i] = kiln_image_read_int(image, x, y);
    else colors[i] = *job & NO_SAMPLER ? kiln_image_read(image, x, y) : kiln_image_sample(image, job[2], x, y);
  }
}

extern "C" __global__ void write_2d(kiln_image_view image, const int *job, const float4 *places, float4 *colors) {
  for (int i = 0; i < job[1]; i++) {
    if (*job == AS_FLOAT) kiln_image_write(image, places[i].x, places[i].y, colors[i]);
    else kiln_image_write_int(image, places[i].x, places[i].y, ((int4 *)colors)[i]);
  }
}
