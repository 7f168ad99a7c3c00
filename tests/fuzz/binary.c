/* PTX, cubins and fatbins, and the C++ symbols in them. */
#include "backend/cuda/inspect/inspect.h"

#include <string.h>

#include "backend/cuda/inspect/symbols.h"
#include "binaries.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
  char *copy = calloc(1, length + 1);
  REQUIRE(copy);
  memcpy(copy, bytes, length);
  CLEANUP(binary_free) struct binary binary = {0};
  kiln_status status = inspect_binary(&(struct inspection){"input", copy, length, .contents = &binary}, 90);
  free(copy);
  REQUIRE(status == KILN_OK || status == KILN_ERROR_INVALID_ARGUMENT || status == KILN_ERROR_UNSUPPORTED);
  if (status != KILN_OK) return 0;

  REQUIRE(symbols_interpret(&binary) == KILN_OK);
  for (size_t i = 0; i < binary.kernels.count; i++) require_launchable(&binary.kernels.items[i]);
  return 0;
}
