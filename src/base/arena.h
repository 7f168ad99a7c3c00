/* Many small allocations that are freed together. {0} is empty. Each function gives NULL when out of memory. */
#ifndef KILN_BASE_ARENA_H
#define KILN_BASE_ARENA_H

#include "base/common.h"

struct arena {
  struct arena_page *newest;
};

void *arena_alloc(struct arena *arena, size_t count, size_t item_bytes); /* zeroed */
void *arena_copy(struct arena *arena, const void *bytes, size_t length); /* followed by a NUL */
char *arena_strdup(struct arena *arena, const char *string);
const char **arena_words(struct arena *arena, const char *string); /* split at white space, and ending with NULL */
void arena_free(struct arena *arena);

#endif
