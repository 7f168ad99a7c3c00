/* Headers by the paths that only POSIX has. */
#include <unistd.h>

#include "fixture.h"

TEST(once_holds_through_links) {
  fixture.input.name = path_of("k.cl");
  assert_int_equal(symlink(write_file("a.h", "_Pragma(\"once\") a"), path_of("link.h")), 0);
  write_file("copy.h", "_Pragma(\"once\") a");
  assert_expands("#include \"a.h\"\n#include \"link.h\"\n#include \"copy.h\"\n", "a a");
}

int main(void) {
  const struct CMUnitTest tests[] = {TEST_CASE(once_holds_through_links)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
