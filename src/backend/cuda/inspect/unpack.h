/* The compression that fatbins use. Each function fills `to` exactly, or gives false for data that is damaged. */
#ifndef KILN_BACKEND_CUDA_INSPECT_UNPACK_H
#define KILN_BACKEND_CUDA_INSPECT_UNPACK_H

#include "base/bytes.h"

struct input {
  const unsigned char *next;
  size_t left;
};

struct output {
  unsigned char *start;
  size_t length, filled;
};

bool lz4_unpack(struct input from, struct output *to);  /* one block */
bool zstd_unpack(struct input from, struct output *to); /* one frame, with no dictionary */

/* Splits so many bytes off the front. */
static inline bool input_take(struct input *input, size_t length, struct input *out) {
  if (length > input->left) return false;
  *out = (struct input){input->next, length};
  *input = (struct input){input->next + length, input->left - length};
  return true;
}

static inline bool input_number(struct input *input, size_t width, uint64_t *out) {
  struct input bytes;
  if (!input_take(input, width, &bytes)) return false;
  *out = load_number(bytes.next, width);
  return true;
}

static inline bool output_copy(struct output *to, struct input *from, size_t length) {
  struct input bytes;
  if (length > to->length - to->filled || !input_take(from, length, &bytes)) return false;
  memmove(to->start + to->filled, bytes.next, length);
  to->filled += length;
  return true;
}

/* Copies from earlier output, which the copy may overlap. */
static inline bool output_repeat(struct output *to, size_t distance, size_t length) {
  if (!distance || distance > to->filled || length > to->length - to->filled) return false;
  for (unsigned char *at = to->start + to->filled, *end = at + length; at < end; at++) *at = *(at - distance);
  to->filled += length;
  return true;
}

#endif
