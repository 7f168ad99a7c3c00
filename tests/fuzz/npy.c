/* Any bytes as a .npy file: either a reason to refuse them, or an array that survives being written and read again. */
#include "fuzz.h"

#include "run/npy.h"

#include <string.h>

static bool read_bytes(const void *bytes, size_t length, struct npy_array *array) {
  char problem[NPY_PROBLEM_BYTES] = "";
  FILE *file = fmemopen((void *)bytes, length, "rb");
  REQUIRE(file);
  bool is_read = npy_read(file, length, array, problem);
  fclose(file);
  REQUIRE(is_read == !problem[0] && is_read == (array->data != NULL));
  return is_read;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
  struct npy_array array, again;
  if (!read_bytes(bytes, length, &array)) return 0;
  REQUIRE(array.bytes < length);

  char *saved = malloc(NPY_HEADER_BYTES + array.bytes);
  REQUIRE(saved);
  size_t header_bytes = npy_format_header(&array, saved);
  REQUIRE(header_bytes <= NPY_HEADER_BYTES);
  memcpy(saved + header_bytes, array.data, array.bytes);
  REQUIRE(read_bytes(saved, header_bytes + array.bytes, &again));
  REQUIRE(again.element.type == array.element.type && again.element.bytes == array.element.bytes &&
          again.rank == array.rank && again.bytes == array.bytes);
  REQUIRE(!memcmp(again.shape, array.shape, sizeof array.shape[0] * array.rank));
  REQUIRE(!memcmp(again.data, array.data, array.bytes));
  free(saved);
  free(again.data);
  free(array.data);
  return 0;
}
