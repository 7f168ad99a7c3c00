/* Unpacks a fatbin's entries with the system's liblz4 or libzstd, which are loaded when first needed. */
#ifndef KILN_BACKEND_CUDA_INSPECT_UNPACK_H
#define KILN_BACKEND_CUDA_INSPECT_UNPACK_H

#include "backend/cuda/inspect/inspect.h"

struct packed {
  const void *bytes;
  size_t length, unpacked_length; /* neither is above BINARY_MAX_BYTES */
};

/* Each fills `to` exactly. INVALID_ARGUMENT if the data is damaged, and UNSUPPORTED if the library is missing.
 * `fatbin` is for messages. */
kiln_status unpack_lz4(const struct inspection *fatbin, struct packed from, char *to);
kiln_status unpack_zstd(const struct inspection *fatbin, struct packed from, char *to);

#endif
