/* Images and samplers as arguments. */
#ifndef KILN_CORE_LAUNCH_IMAGE_ARGUMENTS_H
#define KILN_CORE_LAUNCH_IMAGE_ARGUMENTS_H

#include "core/image/image.h"

/* A failure's message goes on from "argument 2 (photo) ". */
kiln_status image_as_argument(struct image *image, const kiln_parameter *parameter, struct argument *out);
kiln_status sampler_as_argument(uint64_t flags, struct argument *out);

/* Whether it is a buffer that wraps an image of the vendor's. Programs for release 1.0 pass images in that way. */
bool arg_is_shapeless_image(const kiln_arg *arg);

#endif
