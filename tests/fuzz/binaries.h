/* What the targets for binaries, bundles and cache entries share. */
#ifndef KILN_TESTS_FUZZ_BINARIES_H
#define KILN_TESTS_FUZZ_BINARIES_H

#include "base/bytes.h"
#include "base/digest.h"
#include "binary/binary.h"
#include "fuzz.h"

/* What a launch relies on. */
static inline void require_launchable(const struct signature *kernel) {
  const uint32_t *block = kernel->required_block;
  REQUIRE(*kernel->name && *kernel->symbol && !block[0] == !block[1] && !block[0] == !block[2]);
  for (uint32_t i = 0; i < kernel->parameter_count; i++) {
    const kiln_parameter *parameter = &kernel->parameters[i];
    REQUIRE(parameter->name && parameter->declaration);
    REQUIRE(parameter->kind <= KILN_PARAMETER_SAMPLER && parameter->type <= KILN_BF16);
    REQUIRE(parameter->kind != KILN_PARAMETER_NUMBER || parameter->bytes == kiln_type_bytes(parameter->type));
  }
}

/* Makes a bundle's length and checksum right, or no change would get past them. */
static inline void seal(struct text *bundle) {
  enum { LENGTH_AT = 12, HEADER_BYTES = 20 };
  if (bundle->length < HEADER_BYTES + DIGEST_BYTES) return;
  size_t checked = bundle->length - DIGEST_BYTES;
  store_number(bundle->data + LENGTH_AT, bundle->length, sizeof(uint64_t));
  memcpy(bundle->data + checked, digest_of(bundle->data, checked).bytes, DIGEST_BYTES);
}

#endif
