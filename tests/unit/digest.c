#include "base/digest.h"

#include <stdio.h>

#include "test.h"

static const char *in_hex(struct digest digest) {
  static char text[2 * DIGEST_BYTES + 1];
  for (size_t i = 0; i < DIGEST_BYTES; i++) snprintf(text + 2 * i, 3, "%02x", digest.bytes[i]);
  return text;
}

/* The expected values are those of b2sum -l 256. */
TEST(it_is_blake2b) {
  static const unsigned char zeros[1000];
  assert_string_equal(in_hex(digest_of("", 0)), "0e5751c026e543b2e8ab2eb06099daa1d1e5df47778f7787faab45cdf12fe3a8");
  assert_string_equal(in_hex(digest_of("abc", 3)), "bddd813c634239723171ef3fee98579b94964e3bb1cb3e427262c8c068d52319");
  assert_string_equal(in_hex(digest_of(zeros, 128)),
                      "378d0caaaa3855f1b38693c1d6ef004fd118691c95c959d4efa950d6d6fcf7c1");
  assert_string_equal(in_hex(digest_of(zeros, 1000)),
                      "919da92d5040aeac86a75eb4125da3d0a9423bae8ae422b733b755f7baa8dadf");
}

TEST(pieces_give_the_same_as_the_whole) {
  unsigned char bytes[300];
  for (size_t i = 0; i < sizeof bytes; i++) bytes[i] = (unsigned char)(i * 7);
  for (size_t cut = 0; cut <= sizeof bytes; cut++) {
    struct hasher hasher = hasher_start();
    hasher_add(&hasher, bytes, cut);
    hasher_add(&hasher, bytes + cut, sizeof bytes - cut);
    struct digest pieces = hasher_finish(&hasher), whole = digest_of(bytes, sizeof bytes);
    assert_memory_equal(pieces.bytes, whole.bytes, DIGEST_BYTES);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(it_is_blake2b),
      cmocka_unit_test(pieces_give_the_same_as_the_whole),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
