/* The buffers of one call: the user's, checked, and scratch. */
#ifndef KILN_ALGORITHMS_OPERAND_H
#define KILN_ALGORITHMS_OPERAND_H

#include <kiln/api/launch.h>

#include "core/memory/buffer.h"
#include "core/memory/type.h"

/* {0} is one that the call doesn't have. */
struct operand {
  const char *name; /* of the parameter or field */
  struct buffer *buffer;
  kiln_type type;
  uint64_t count; /* of the elements that the call touches */
};

/* Holds a typed buffer that kernels can reach, and that has at least `count` elements. */
kiln_status operand_hold(struct call *call, const char *name, kiln_buffer handle, uint64_t count, struct operand *out);

/* Checks that the operand is an integer that can hold `highest`, which is `what`, such as "an index". */
kiln_status operand_check_integer(const struct operand *operand, uint64_t highest, const char *what);

static inline uint64_t operand_bytes(const struct operand *operand) {
  return operand->count * type_facts[operand->type].bytes;
}

/* Whether both are the very same bytes. */
bool operands_coincide(const struct operand *a, const struct operand *b);

kiln_status operands_check_apart(const struct operand *output, const struct operand *other);

/* A kernel's arguments, as they are gathered. */
struct arguments {
  size_t count;
  kiln_arg items[16];
};

static inline void add_argument(struct arguments *arguments, kiln_arg arg) {
  arguments->items[arguments->count++] = arg;
}
static inline void add_number(struct arguments *arguments, uint64_t number) {
  add_argument(arguments, kiln_arg_uint(number));
}

/* {0} becomes a null pointer. */
void add_scratch(struct arguments *arguments, kiln_buffer scratch);

/* Adds two: a base, and an offset in bytes. */
void add_operand(struct arguments *arguments, const struct operand *operand);

static inline kiln_status launch_blocks(kiln_stream stream, kiln_kernel kernel, uint64_t blocks, uint32_t block,
                                        const struct arguments *arguments) {
  return kiln_launch(stream, kernel, kiln_blocks(blocks, block), arguments->items, arguments->count);
}

/* Zeroes the start of a scratch buffer with the kernel `clear`. */
kiln_status launch_clear(kiln_stream stream, kiln_kernel clear, uint32_t block, kiln_buffer scratch, uint64_t bytes);

/* Scratch goes back to the pool at the end of the scope. Queued work and recordings keep it for as long as they need.
 */
#define SCRATCH(name) CLEANUP(scratch_release) kiln_buffer name = {0}
kiln_status scratch_take(const struct context *context, uint64_t bytes, kiln_buffer *out);
void scratch_release(const kiln_buffer *scratch);

#endif
