#include "core/check/stray_writes.h"

#include <inttypes.h>

#include "core/check/check.h"

/* As kernels write it. */
struct stray_write {
  int32_t happened, x, y, z;
};

static kiln_status forget(const struct image *image) {
  struct stray_write none = {0};
  return check_move(image->object.context, image->native.stray_write, &none, sizeof none, true);
}

kiln_status stray_writes_watch(struct image *image) {
  kiln_buffer handle;
  KILN_TRY(
      buffer_create(image->object.context, &(kiln_buffer_desc){.bytes = sizeof(struct stray_write)}, NULL, &handle));
  KILN_TRY(buffer_take_over(handle, &image->stray_write));
  image->native.stray_write = buffer_place(image->stray_write, 0);
  return forget(image);
}

kiln_status stray_writes_inspect(const struct native_image *native, const struct signature *kernel, uint32_t argument) {
  const struct image *image = CONTAINER_OF(native, struct image, native);
  if (!image->stray_write) return KILN_OK;
  struct stray_write stray = {0};
  KILN_TRY(check_move(image->object.context, native->stray_write, &stray, sizeof stray, false));
  if (!stray.happened) return KILN_OK;
  KILN_TRY(forget(image));

  const uint64_t *size = native->shape.size;
  const char *parameter = argument < kernel->parameter_count ? kernel->parameters[argument].name : "";
  error_set(KILN_ERROR_OUT_OF_RANGE, 0,
            "%s wrote to (%" PRId32 ", %" PRId32 ", %" PRId32 "), outside %s (%" PRIu64 " x %" PRIu64 " x %" PRIu64
            "; argument %" PRIu32 "%s%s)",
            kernel->name, stray.x, stray.y, stray.z, image_name(image).text, size[0], size[1], size[2], argument + 1,
            *parameter ? ", " : "", parameter);
  check_print(error_reason());
  return KILN_ERROR_OUT_OF_RANGE;
}
