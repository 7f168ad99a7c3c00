/* Arrays as images. The array's last axis holds the channels, unless it has only the axes of the image's kind.
 * Functions that return int give an exit code. */
#ifndef CLI_RUN_IMAGE_H
#define CLI_RUN_IMAGE_H

#include "operand.h"

/* Makes `operand->image` of that kind, to suit the operand's array. */
int image_create(kiln_context context, kiln_image_kind kind, struct operand *operand);

/* Gives the image the operand's input, or zeros if it has none. */
kiln_status image_reset(kiln_stream stream, const struct operand *operand);

/* Into the array, which has room. */
kiln_status image_download(kiln_stream stream, struct operand *operand);

#endif
