/* Where memory really lies, so that overlap shows through views, and through several wrappers of one allocation. */
#ifndef KILN_CORE_MEMORY_POSITION_H
#define KILN_CORE_MEMORY_POSITION_H

#include "core/memory/buffer.h"

/* Only positions in the same space can be compared. */
struct position {
  const void *space; /* NULL for addresses */
  uint64_t at;
};

struct position block_position(const struct block *block, uint64_t offset);
static inline struct position buffer_position(const struct buffer *buffer, uint64_t offset) {
  return block_position(buffer->block, buffer->start + offset);
}

static inline bool ranges_overlap(struct position a, uint64_t a_bytes, struct position b, uint64_t b_bytes) {
  return a.space == b.space && a_bytes && b_bytes && a.at < b.at + b_bytes && b.at < a.at + a_bytes;
}

#endif
