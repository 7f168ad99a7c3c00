#include "core/transfer/uncached_copy.h"

#include "test.h"

TEST(copies_exactly_the_bytes_asked_for) {
  enum { ROOM = 40000, UNTOUCHED = 0x5a };
  static char from[ROOM], to[ROOM], wanted[ROOM];
  for (size_t i = 0; i < ROOM; i++) from[i] = (char)(i * 7 + i / 251);
  static const size_t sizes[] = {0, 1, 63, 64, 65, 16383, 16384, 16447, 16448, 39000};
  for (size_t size = 0; size < sizeof sizes / sizeof *sizes; size++) {
    for (size_t offset = 0; offset < 130; offset += 13) {
      memset(to, UNTOUCHED, ROOM);
      memset(wanted, UNTOUCHED, ROOM);
      memcpy(wanted + offset, from + offset / 2, sizes[size]);
      uncached_copy(to + offset, from + offset / 2, sizes[size]);
      assert_int_equal(memcmp(to, wanted, ROOM), 0);
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(copies_exactly_the_bytes_asked_for)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
