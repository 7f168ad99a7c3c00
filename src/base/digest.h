/* BLAKE2b with a 256-bit result (RFC 7693), as `b2sum -l 256` prints it. */
#ifndef KILN_BASE_DIGEST_H
#define KILN_BASE_DIGEST_H

#include "base/common.h"

enum { DIGEST_BYTES = 32 };

struct digest {
  unsigned char bytes[DIGEST_BYTES];
};

struct hasher {
  uint64_t state[8], total;
  unsigned char block[128];
  size_t filled;
};

struct hasher hasher_start(void);
void hasher_add(struct hasher *hasher, const void *bytes, size_t length);
struct digest hasher_finish(struct hasher *hasher);

struct digest digest_of(const void *bytes, size_t length);

#endif
