/* Memory that is aligned more strictly than malloc's. C11 has aligned_alloc for this, but Windows lacks it. */
#ifndef KILN_OS_ALIGNED_MEMORY_H
#define KILN_OS_ALIGNED_MEMORY_H

#include "base/common.h"

/* `bytes` is a multiple of `alignment`. NULL when out of memory. */
void *aligned_memory_allocate(size_t alignment, size_t bytes);
void aligned_memory_free(void *memory);

#endif
