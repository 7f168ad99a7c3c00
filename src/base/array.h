/* A growing array: `ARRAY(struct token) tokens = {0};`, and free(tokens.items) when done. */
#ifndef KILN_BASE_ARRAY_H
#define KILN_BASE_ARRAY_H

#include <kiln/api/status.h>

#define ARRAY(type)                                       \
  struct {                                                \
    type *items; /* NOLINT(bugprone-macro-parentheses) */ \
    size_t count, capacity;                               \
  }

/* Makes room for `extra` more items. */
#define ARRAY_RESERVE(array, extra)            \
  ((array).capacity - (array).count >= (extra) \
       ? KILN_OK                               \
       : array_grow(&(array).items, &(array).capacity, (array).count + (extra), sizeof *(array).items))

#define ARRAY_PUSH(array, ...)                                                                                   \
  (ARRAY_RESERVE(array, 1) == KILN_OK ? ((array).items[(array).count] = (__VA_ARGS__), (array).count++, KILN_OK) \
                                      : KILN_ERROR_OUT_OF_MEMORY)

kiln_status array_grow(void *items_address, size_t *capacity, size_t needed, size_t item_bytes);

#endif
