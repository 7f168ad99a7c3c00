/* Buffers that are a part of another. */
#include <inttypes.h>

#include "core/memory/buffer.h"
#include "core/memory/type.h"

static void finalize(struct object *object) {
  struct buffer *view = (struct buffer *)object, *whole = view->whole;
  buffer_free(view);
  object_release(&whole->object);
}

kiln_status buffer_view(struct buffer *parent, uint64_t offset, const kiln_buffer_desc *desc, kiln_buffer *out) {
  struct buffer *view = buffer_new(parent->object.context, desc);
  if (!view) return FAIL_NO_MEMORY();
  view->object.finalize = finalize;
  view->block = parent->block;
  view->start = parent->start + offset;
  view->whole = parent->whole;
  object_retain(&view->whole->object);
  return object_publish(&view->object, OBJECT_BUFFER, &out->id);
}

kiln_status kiln_buffer_view(kiln_buffer handle, uint64_t offset, const kiln_buffer_desc *desc, kiln_buffer *out) {
  API_CALL_WITH_OUTPUT(call, out);
  struct buffer *parent;
  KILN_TRY(hold_buffer(&call, handle, &parent));
  kiln_buffer_desc ours;
  KILN_TRY(buffer_read_desc(&ours, desc));
  KILN_TRY(buffer_check_range(parent, offset, ours.bytes));
  uint64_t start = buffer_view_offset(parent) + offset, element_bytes = kiln_type_bytes((kiln_type)ours.type);
  if (element_bytes && start % element_bytes)
    return FAIL(KILN_ERROR_INVALID_ARGUMENT,
                "a view of %s must start at a multiple of %" PRIu64 " bytes, but this one starts at byte %" PRIu64
                " of %s",
                kiln_type_name((kiln_type)ours.type), element_bytes, start, buffer_name(parent->whole).text);
  return buffer_view(parent, offset, &ours, out);
}
