#include "base/digest.h"

#include "base/bytes.h"

static const uint64_t initial[8] = {0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1,
                                    0x510e527fade682d1, 0x9b05688c2b3e6c1f, 0x1f83d9abfb41bd6b, 0x5be0cd19137e2179};

/* The order in which each round takes the block's words: a hexadecimal digit for each, from the left. */
static const uint64_t schedule[10] = {0x0123456789abcdef, 0xea489fd61c02b753, 0xb8c052fdae367194, 0x7931dcbe265a40f8,
                                      0x905724afe1bc683d, 0x2c6a0b834d75fe19, 0xc51fed4a0763928b, 0xdb7ec13950f4862a,
                                      0x6fe9b308c2d714a5, 0xa2847615fb9e3cd0};

static inline uint64_t rotate_right(uint64_t value, int bits) { return value >> bits | value << (64 - bits); }

static void compress(struct hasher *hasher, bool last) {
  uint64_t words[16], v[16];
  memcpy(words, hasher->block, sizeof words);
  memcpy(v, hasher->state, sizeof hasher->state);
  memcpy(v + 8, initial, sizeof initial);
  v[12] ^= hasher->total;
  if (last) v[14] = ~v[14];

  for (int round = 0; round < 12; round++) {
    uint64_t order = schedule[round % 10];
#pragma GCC unroll 8
    for (int step = 0; step < 8; step++, order <<= 8) { /* four columns, then four diagonals */
      int slant = step / 4;
      int a = step % 4, b = 4 + (a + slant) % 4, c = 8 + (a + 2 * slant) % 4, d = 12 + (a + 3 * slant) % 4;
      v[d] = rotate_right(v[d] ^ (v[a] += v[b] + words[order >> 60]), 32);
      v[b] = rotate_right(v[b] ^ (v[c] += v[d]), 24);
      v[d] = rotate_right(v[d] ^ (v[a] += v[b] + words[order >> 56 & 15]), 16);
      v[b] = rotate_right(v[b] ^ (v[c] += v[d]), 63);
    }
  }
  for (int i = 0; i < 8; i++) hasher->state[i] ^= v[i] ^ v[i + 8];
}

struct hasher hasher_start(void) {
  struct hasher hasher = {0};
  memcpy(hasher.state, initial, sizeof initial);
  hasher.state[0] ^= 0x01010000 | DIGEST_BYTES; /* sequential, with no key */
  return hasher;
}

void hasher_add(struct hasher *hasher, const void *bytes, size_t length) {
  for (size_t done = 0; done < length;) {
    if (hasher->filled == sizeof hasher->block) { /* only now is it known not to be the last */
      compress(hasher, false);
      hasher->filled = 0;
    }
    size_t taken = min_u64(length - done, sizeof hasher->block - hasher->filled);
    memcpy(hasher->block + hasher->filled, (const char *)bytes + done, taken);
    hasher->filled += taken;
    hasher->total += taken;
    done += taken;
  }
}

struct digest hasher_finish(struct hasher *hasher) {
  memset(hasher->block + hasher->filled, 0, sizeof hasher->block - hasher->filled);
  compress(hasher, true);
  struct digest digest;
  memcpy(digest.bytes, hasher->state, DIGEST_BYTES);
  return digest;
}

struct digest digest_of(const void *bytes, size_t length) {
  struct hasher hasher = hasher_start();
  hasher_add(&hasher, bytes, length);
  return hasher_finish(&hasher);
}
