/* Numbers in file formats, which are little-endian and need not be aligned. */
#ifndef KILN_BASE_BYTES_H
#define KILN_BASE_BYTES_H

#include <string.h>

#include "base/common.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "only little-endian hosts are supported");

/* `width` is at most 8. */
static inline uint64_t load_number(const void *from, size_t width) {
  uint64_t value = 0;
  memcpy(&value, from, width);
  return value;
}

static inline void store_number(void *to, uint64_t value, size_t width) { memcpy(to, &value, width); }

static inline bool span_fits(uint64_t offset, uint64_t length, uint64_t total) {
  return offset <= total && length <= total - offset;
}

#endif
