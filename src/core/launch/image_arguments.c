#include "core/launch/image_arguments.h"

#include <inttypes.h>

#include "core/image/format.h"
#include "core/launch/arg.h"

kiln_arg kiln_arg_image(kiln_image image) { return (kiln_arg){.kind = ARG_IMAGE, .value.u = {image.id}}; }
kiln_arg kiln_arg_sampler(uint32_t flags) { return (kiln_arg){.kind = ARG_SAMPLER, .value.u = {flags}}; }

kiln_status image_as_argument(struct image *image, const kiln_parameter *parameter, struct argument *out) {
  kiln_image_kind kind = image->native.shape.kind;
  if (parameter->kind == KILN_PARAMETER_IMAGE && parameter->image_kind != kind)
    return FAIL(KILN_ERROR_INVALID_ARGUMENT, "is %s, which is a %s image, where a %s one belongs",
                image_name(image).text, image_kind_name(kind), image_kind_name((kiln_image_kind)parameter->image_kind));
  *out = (struct argument){ARGUMENT_IMAGE, .image = &image->native};
  return KILN_OK;
}

kiln_status sampler_as_argument(uint64_t flags, struct argument *out) {
  uint32_t bits = flags & KILN_SAMPLER_LINEAR ? SAMPLER_LINEAR : SAMPLER_NEAREST;
  bool is_normalized = flags & KILN_SAMPLER_NORMALIZED;
  if (is_normalized) bits |= SAMPLER_NORMALIZED;
  switch (flags & ~(uint64_t)(KILN_SAMPLER_NORMALIZED | KILN_SAMPLER_LINEAR)) {
  case 0: bits |= SAMPLER_CLAMP_TO_EDGE; break;
  case KILN_SAMPLER_BORDER: bits |= SAMPLER_CLAMP; break;
  case KILN_SAMPLER_REPEAT: bits |= SAMPLER_REPEAT; break;
  case KILN_SAMPLER_MIRROR: bits |= SAMPLER_MIRRORED_REPEAT; break;
  default:
    return FAIL(KILN_ERROR_INVALID_ARGUMENT,
                "has the flags %#" PRIx64 "; a sampler takes NORMALIZED, LINEAR, and one of BORDER, REPEAT and MIRROR",
                flags);
  }
  if (flags & (KILN_SAMPLER_REPEAT | KILN_SAMPLER_MIRROR) && !is_normalized)
    return FAIL(KILN_ERROR_INVALID_ARGUMENT, "is a sampler that repeats, which needs KILN_SAMPLER_NORMALIZED");
  *out = (struct argument){ARGUMENT_SAMPLER, sizeof bits, .sampler = bits};
  return KILN_OK;
}

bool arg_is_shapeless_image(const kiln_arg *arg) {
  struct object *object = arg->kind == ARG_BUFFER ? object_acquire(arg->value.u[0], OBJECT_BUFFER) : NULL;
  bool is_image = object && ((struct buffer *)object)->block->memory.is_shapeless_image;
  if (object) object_release(object);
  return is_image;
}
