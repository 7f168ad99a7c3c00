/* The sizes, offsets, types and constants that release 1.1 added. Compiling this file is the test. */
#include <kiln/kiln.h>

#define NEVER_GROWS(type, bytes) _Static_assert(sizeof(type) == (bytes), #type " has changed its size")
#define MAY_GROW(type, bytes) _Static_assert(sizeof(type) >= (bytes), #type " has shrunk")
#define FIELD(type, name, offset, its_type)                                                 \
  _Static_assert(offsetof(type, name) == (offset) &&                                        \
                     __builtin_types_compatible_p(__typeof__(((type *)0)->name), its_type), \
                 #type "." #name " has changed")
#define VALUE(name, value) _Static_assert((name) == (value), #name " has changed its value")

NEVER_GROWS(kiln_image, 8);
FIELD(kiln_image, id, 0, uint64_t);

MAY_GROW(kiln_launch_desc, 40);
FIELD(kiln_launch_desc, offset, 16, uint64_t[3]);

MAY_GROW(kiln_fold_desc, 72);
FIELD(kiln_fold_desc, struct_size, 0, size_t);
FIELD(kiln_fold_desc, operation, 8, uint32_t);
FIELD(kiln_fold_desc, flags, 12, uint32_t);
FIELD(kiln_fold_desc, combine, 16, const char *);
FIELD(kiln_fold_desc, identity, 24, const char *);
FIELD(kiln_fold_desc, map, 32, const char *);
FIELD(kiln_fold_desc, with, 40, kiln_buffer);
FIELD(kiln_fold_desc, constant, 48, kiln_arg);

MAY_GROW(kiln_select_desc, 56);
FIELD(kiln_select_desc, struct_size, 0, size_t);
FIELD(kiln_select_desc, keep, 8, const char *);
FIELD(kiln_select_desc, map, 16, const char *);
FIELD(kiln_select_desc, with, 24, kiln_buffer);
FIELD(kiln_select_desc, constant, 32, kiln_arg);

MAY_GROW(kiln_sort_desc, 24);
FIELD(kiln_sort_desc, struct_size, 0, size_t);
FIELD(kiln_sort_desc, flags, 8, uint64_t);
FIELD(kiln_sort_desc, values, 16, kiln_buffer);

MAY_GROW(kiln_image_desc, 64);
FIELD(kiln_image_desc, struct_size, 0, size_t);
FIELD(kiln_image_desc, width, 8, uint64_t);
FIELD(kiln_image_desc, height, 16, uint64_t);
FIELD(kiln_image_desc, depth, 24, uint64_t);
FIELD(kiln_image_desc, kind, 32, uint32_t);
FIELD(kiln_image_desc, channels, 36, uint32_t);
FIELD(kiln_image_desc, pixel, 40, uint32_t);
FIELD(kiln_image_desc, flags, 44, uint32_t);
FIELD(kiln_image_desc, buffer, 48, kiln_buffer);
FIELD(kiln_image_desc, label, 56, const char *);

MAY_GROW(kiln_image_info, 56);
FIELD(kiln_image_info, struct_size, 0, size_t);
FIELD(kiln_image_info, width, 8, uint64_t);
FIELD(kiln_image_info, height, 16, uint64_t);
FIELD(kiln_image_info, depth, 24, uint64_t);
FIELD(kiln_image_info, kind, 32, uint32_t);
FIELD(kiln_image_info, channels, 36, uint32_t);
FIELD(kiln_image_info, pixel, 40, uint32_t);
FIELD(kiln_image_info, pixel_bytes, 44, uint32_t);
FIELD(kiln_image_info, label, 48, const char *);

NEVER_GROWS(kiln_region, 48);
FIELD(kiln_region, x, 0, uint64_t);
FIELD(kiln_region, y, 8, uint64_t);
FIELD(kiln_region, z, 16, uint64_t);
FIELD(kiln_region, width, 24, uint64_t);
FIELD(kiln_region, height, 32, uint64_t);
FIELD(kiln_region, depth, 40, uint64_t);

MAY_GROW(kiln_parameter, 64);
FIELD(kiln_parameter, flags, 40, uint32_t);
FIELD(kiln_parameter, lanes, 44, uint32_t);
FIELD(kiln_parameter, pointee_bytes, 48, uint64_t);
FIELD(kiln_parameter, pointee_alignment, 56, uint32_t);
FIELD(kiln_parameter, image_kind, 60, uint32_t);

MAY_GROW(kiln_kernel_info, 104);
FIELD(kiln_kernel_info, required_cluster, 88, uint32_t[3]);
FIELD(kiln_kernel_info, isolated, 100, uint32_t);

VALUE(KILN_BF16, 12);

VALUE(KILN_LAUNCH_ISOLATED, 2);

VALUE(KILN_SUM, 0);
VALUE(KILN_MIN, 1);
VALUE(KILN_MAX, 2);
VALUE(KILN_ARGMIN, 3);
VALUE(KILN_ARGMAX, 4);

VALUE(KILN_FOLD_EXCLUSIVE, 1);

VALUE(KILN_SORT_DESCENDING, 1);

VALUE(KILN_FEATURE_IMAGES, 1024);

VALUE(KILN_IMAGE_2D, 0);
VALUE(KILN_IMAGE_1D, 1);
VALUE(KILN_IMAGE_3D, 2);
VALUE(KILN_IMAGE_1D_ARRAY, 3);
VALUE(KILN_IMAGE_2D_ARRAY, 4);
VALUE(KILN_IMAGE_1D_BUFFER, 5);

VALUE(KILN_CHANNELS_RGBA, 0);
VALUE(KILN_CHANNELS_R, 1);
VALUE(KILN_CHANNELS_RG, 2);
VALUE(KILN_CHANNELS_BGRA, 3);

VALUE(KILN_PIXEL_F32, 0);
VALUE(KILN_PIXEL_F16, 1);
VALUE(KILN_PIXEL_UNORM8, 2);
VALUE(KILN_PIXEL_UNORM16, 3);
VALUE(KILN_PIXEL_SNORM8, 4);
VALUE(KILN_PIXEL_SNORM16, 5);
VALUE(KILN_PIXEL_U8, 6);
VALUE(KILN_PIXEL_U16, 7);
VALUE(KILN_PIXEL_U32, 8);
VALUE(KILN_PIXEL_I8, 9);
VALUE(KILN_PIXEL_I16, 10);
VALUE(KILN_PIXEL_I32, 11);

VALUE(KILN_SAMPLER_NORMALIZED, 1);
VALUE(KILN_SAMPLER_LINEAR, 2);
VALUE(KILN_SAMPLER_BORDER, 4);
VALUE(KILN_SAMPLER_REPEAT, 8);
VALUE(KILN_SAMPLER_MIRROR, 16);

VALUE(KILN_PARAMETER_IMAGE, 5);
VALUE(KILN_PARAMETER_SAMPLER, 6);

VALUE(KILN_PARAMETER_BOOL, 1);
VALUE(KILN_PARAMETER_CONST, 2);
VALUE(KILN_PARAMETER_READ_ONLY, 4);
VALUE(KILN_PARAMETER_WRITE_ONLY, 8);
