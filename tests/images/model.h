/* Images on the host, written straight from the formulas of OpenCL C 1.2, sections 8.2 and 8.3. */
#ifndef KILN_TESTS_IMAGES_MODEL_H
#define KILN_TESTS_IMAGES_MODEL_H

#include <kiln/kiln.h>

#include "base/common.h"

struct model {
  kiln_image_kind kind;
  kiln_channels channels;
  kiln_pixel pixel;
  int size[3];
  unsigned char *bytes; /* rows and slices are packed */
};

/* Red, green, blue and alpha. A double holds every value of every format. */
struct color {
  double at[4];
};

int model_axes(const struct model *image); /* without an array's layers */
bool model_is_array(const struct model *image);
bool model_holds_integers(const struct model *image);
bool model_is_signed(const struct model *image);
size_t model_pixel_bytes(const struct model *image);
size_t model_pixel_count(const struct model *image);

/* Outside the image, this gives the border's color. */
struct color model_read(const struct model *image, const int place[3]);
void model_write(const struct model *image, const int place[3], struct color color);

/* `sampler` has the KILN_SAMPLER_ flags. */
struct color model_sample(const struct model *image, uint32_t sampler, const float place[3]);

/* To the nearest half. */
double round_to_half(double value);

#endif
