/* PTX, cubins and fatbins, and the C++ symbols in them. */
#include "backend/cuda/inspect/inspect.h"

#include <string.h>

#include "backend/cuda/inspect/symbols.h"
#include "images.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
  char *copy = calloc(1, length + 1);
  REQUIRE(copy);
  memcpy(copy, bytes, length);
  CLEANUP(image_free) struct image image = {0};
  kiln_status status = binary_read(&(struct binary){"input", copy, length, .contents = &image}, 90);
  free(copy);
  REQUIRE(status == KILN_OK || status == KILN_ERROR_INVALID_ARGUMENT || status == KILN_ERROR_UNSUPPORTED);
  if (status != KILN_OK) return 0;

  REQUIRE(symbols_interpret(&image) == KILN_OK);
  for (size_t i = 0; i < image.kernels.count; i++) require_launchable(&image.kernels.items[i]);
  return 0;
}
