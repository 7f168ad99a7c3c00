/* Checking an image's kind, format and size. */
#ifndef KILN_CORE_IMAGE_FORMAT_H
#define KILN_CORE_IMAGE_FORMAT_H

#include "core/device/context.h"

/* Reads `theirs`, and checks it against what the device has. */
kiln_status image_read_desc(struct context *context, const kiln_image_desc *theirs, kiln_image_desc *ours,
                            struct image_shape *shape);

/* How many axes the kind uses, an array's layers included. */
int image_axes(kiln_image_kind kind);

/* For messages, such as "2D array" and "RGBA in F32". */
const char *image_kind_name(kiln_image_kind kind);
void image_append_format(struct text *out, const struct image_shape *shape);

#endif
