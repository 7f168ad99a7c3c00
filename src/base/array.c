#include "base/array.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"

kiln_status array_grow(void *items_address, size_t *capacity, size_t needed, size_t item_bytes) {
  size_t grown = max_u64(max_u64(needed, 2 * *capacity), 8);
  if (grown > SIZE_MAX / item_bytes) return FAIL_NO_MEMORY();
  void *items;
  memcpy(&items, items_address, sizeof items);
  items = realloc(items, grown * item_bytes);
  if (!items) return FAIL_NO_MEMORY();
  memcpy(items_address, &items, sizeof items);
  *capacity = grown;
  return KILN_OK;
}
