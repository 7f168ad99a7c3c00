/* KILN_CHECK's buffers: poisoned when new, and between two bands whose bytes no kernel should change. */
#ifndef KILN_CORE_CHECK_GUARDS_H
#define KILN_CORE_CHECK_GUARDS_H

#include "core/memory/buffer.h"

struct guards {
  unsigned char pattern[4];
};

/* The size of each band; 0 for a buffer so large that there is no room for them. */
uint64_t guard_bytes(const struct context *context, uint64_t buffer_bytes);

/* For a new buffer whose `start` is guard_bytes. It waits. */
kiln_status guards_set_up(struct buffer *buffer);

/* After a launch that has finished. OUT_OF_RANGE if a band was written to, which is printed, and the band mended. */
kiln_status guards_inspect(const struct buffer *buffer, const struct signature *kernel, uint32_t argument);

#endif
