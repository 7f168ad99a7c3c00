#include "backend/cuda/inspect/unpack.h"

/* A length of 15 goes on in further bytes, until one isn't 255. */
static size_t read_length(struct input *from, size_t length) {
  for (uint64_t more = length == 15 ? 255 : 0; more == 255 && input_number(from, 1, &more);) length += more;
  return length;
}

bool lz4_unpack(struct input from, struct output *to) {
  for (uint64_t token, distance; input_number(&from, 1, &token);) {
    if (!output_copy(to, &from, read_length(&from, token >> 4))) return false;
    if (!from.left) return to->filled == to->length;
    if (!input_number(&from, 2, &distance) || !output_repeat(to, distance, read_length(&from, token & 15) + 4))
      return false;
  }
  return false;
}
