/* Bundles. What is read must be fit to launch, and be read again once it is written. */
#include "binaries.h"
#include "binary/bundle_format.h"

static void check(const struct text *bytes) {
  CLEANUP(bundle_free) struct bundle bundle = {0}, again = {0};
  kiln_status status = bundle_decode("input", bytes->data, bytes->length, &bundle);
  REQUIRE(status == KILN_OK || status == KILN_ERROR_INVALID_ARGUMENT || status == KILN_ERROR_UNSUPPORTED);
  if (status != KILN_OK) return;
  for (size_t i = 0; i < bundle.binaries.all.count; i++)
    for (size_t k = 0; k < bundle.binaries.all.items[i].kernels.count; k++)
      require_launchable(&bundle.binaries.all.items[i].kernels.items[k]);

  CLEANUP(text_free) struct text written = {0};
  REQUIRE(bundle_encode(&bundle, &written) == KILN_OK);
  REQUIRE(bundle_decode("output", written.data, written.length, &again) == KILN_OK);
  REQUIRE(again.binaries.all.count == bundle.binaries.all.count);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
  CLEANUP(text_free) struct text bundle = {0};
  text_append(&bundle, bytes, length);
  check(&bundle);
  seal(&bundle);
  check(&bundle);
  return 0;
}
