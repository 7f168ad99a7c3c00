#include "backend/cuda/inspect/inspect.h"

#include <string.h>

static enum binary_format format_of(const char *bytes, size_t length) {
  if (length >= 4 && memcmp(bytes, "\177ELF", 4) == 0) return BINARY_CUBIN;
  return length >= 4 && memcmp(bytes, "\x50\xed\x55\xba", 4) == 0 ? BINARY_FATBIN : BINARY_PTX;
}

enum binary_format binary_format_of(const struct text *binary) { return format_of(binary->data, binary->length); }

kiln_status inspect_binary(struct inspection *binary, int device) {
  switch (format_of(binary->bytes, binary->length)) {
  case BINARY_CUBIN: return inspect_cubin(binary);
  case BINARY_FATBIN: return inspect_fatbin(binary, device);
  default: return inspect_ptx(binary);
  }
}
