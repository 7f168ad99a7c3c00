#include "algorithms/operand.h"

#include <inttypes.h>

#include "core/launch/arg.h"
#include "core/memory/position.h"

kiln_status operand_hold(struct call *call, const char *name, kiln_buffer handle, uint64_t count, struct operand *out) {
  struct buffer *buffer;
  kiln_status status = hold_buffer(call, handle, &buffer);
  if (status == KILN_OK && buffer_kind(buffer) == KILN_MEMORY_HOST)
    status = context_require(call->context, KILN_FEATURE_HOST_BUFFER_ARGUMENTS, "host buffers as kernel arguments");
  if (status != KILN_OK) return FAIL(status, "`%s`: %s", name, error_reason());

  if (buffer->type == KILN_UNTYPED)
    return FAIL(KILN_ERROR_INVALID_ARGUMENT,
                "`%s`: %s is untyped; create it with a type, as KILN_ALLOC does, or pass a typed view of it", name,
                buffer_name(buffer).text);
  uint64_t element_bytes = type_facts[buffer->type].bytes, elements = buffer->bytes / element_bytes;
  if (count > elements)
    return FAIL(KILN_ERROR_OUT_OF_RANGE, "`%s`: %" PRIu64 " element%s fit %s (%" PRIu64 " of %s)", name, count,
                count == 1 ? " doesn't" : "s don't", buffer_name(buffer).text, elements, kiln_type_name(buffer->type));
  if (buffer_position(buffer, 0).at % element_bytes)
    return FAIL(KILN_ERROR_INVALID_ARGUMENT, "`%s`: %s must start at a multiple of %" PRIu64 " bytes, the size of %s",
                name, buffer_name(buffer).text, element_bytes, kiln_type_name(buffer->type));
  *out = (struct operand){name, buffer, buffer->type, count};
  return KILN_OK;
}

kiln_status operand_check_integer(const struct operand *operand, uint64_t highest, const char *what) {
  const char *type = kiln_type_name(operand->type);
  if (!type_is_integer(operand->type))
    return FAIL(KILN_ERROR_INVALID_ARGUMENT, "`%s` gets %s, so it must be a buffer of integers, not of %s",
                operand->name, what, type);
  if (highest > type_facts[operand->type].highest)
    return FAIL(KILN_ERROR_OUT_OF_RANGE, "`%s` gets %s of up to %" PRIu64 ", which %s can't hold; use a wider type",
                operand->name, what, highest, type);
  return KILN_OK;
}

bool operands_coincide(const struct operand *a, const struct operand *b) {
  if (!a->buffer || !b->buffer || operand_bytes(a) != operand_bytes(b)) return false;
  struct position first = buffer_position(a->buffer, 0), second = buffer_position(b->buffer, 0);
  return first.space == second.space && first.at == second.at;
}

kiln_status operands_check_apart(const struct operand *output, const struct operand *other) {
  if (!output->count || !other->count) return KILN_OK;
  if (!ranges_overlap(buffer_position(output->buffer, 0), operand_bytes(output), buffer_position(other->buffer, 0),
                      operand_bytes(other)))
    return KILN_OK;
  return FAIL(KILN_ERROR_INVALID_ARGUMENT, "`%s` and `%s` overlap; give each its own memory", output->name,
              other->name);
}

void add_scratch(struct arguments *arguments, kiln_buffer scratch) {
  add_argument(arguments, scratch.id ? kiln_arg_buffer(scratch) : kiln_arg_null());
}

void add_operand(struct arguments *arguments, const struct operand *operand) {
  const struct buffer *buffer = operand->buffer;
  add_argument(arguments, buffer ? arg_buffer_base((kiln_buffer){buffer->object.id}) : kiln_arg_null());
  add_number(arguments, buffer ? buffer_view_offset(buffer) : 0);
}

kiln_status launch_clear(kiln_stream stream, kiln_kernel clear, uint32_t block, kiln_buffer scratch, uint64_t bytes) {
  uint64_t words = bytes / sizeof(uint32_t);
  return KILN_LAUNCH(stream, clear, kiln_blocks(divide_up(words, block), block), scratch, words);
}

kiln_status scratch_take(const struct context *context, uint64_t bytes, kiln_buffer *out) {
  kiln_context handle = {context->object.id};
  kiln_status status = kiln_buffer_create(handle, KILN_BUFFER_DESC(.bytes = bytes, .label = "scratch"), out);
  return status == KILN_OK ? KILN_OK : FAIL(status, "taking scratch memory: %s", error_reason());
}

void scratch_release(const kiln_buffer *scratch) {
  ERROR_QUIET(); /* another thread may have reset the context, which destroyed it already */
  (void)kiln_buffer_destroy(*scratch);
}
