/* A memcpy that writes straight to memory, where the processor can. It saves reading the destination first, and leaves
 * nothing in a core's cache, from which a device reads at a fraction of its speed. */
#ifndef KILN_CORE_TRANSFER_UNCACHED_COPY_H
#define KILN_CORE_TRANSFER_UNCACHED_COPY_H

#include <stddef.h>

void uncached_copy(char *to, const char *from, size_t bytes);

#endif
