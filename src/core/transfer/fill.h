/* Checking a fill, and turning it into commands. */
#ifndef KILN_CORE_TRANSFER_FILL_H
#define KILN_CORE_TRANSFER_FILL_H

#include "core/queue/submit.h"

/* The call holds the buffer. */
kiln_status fill_range(struct stream *stream, struct buffer *to, uint64_t offset, uint64_t bytes, const void *pattern,
                       size_t pattern_bytes);

#endif
