#include "os/linker_cache.h"

#include <stdlib.h>
#include <unistd.h>

#include "test.h"

/* glibc's layout, with a copy for special hardware listed before the plain one. */
struct cache {
  char magic[20];
  uint32_t entry_count, unused[6];
  struct {
    uint32_t flags, name, path, unused;
    uint64_t needed_hardware;
  } entries[2];
  char name[16], special[16], plain[16];
};

static const struct cache sound = {
    .magic = "glibc-ld.so.cache1.1",
    .entry_count = 2,
    .entries = {{.name = offsetof(struct cache, name), .path = offsetof(struct cache, special), .needed_hardware = 1},
                {.name = offsetof(struct cache, name), .path = offsetof(struct cache, plain)}},
    .name = "libx.so.1",
    .special = "/v4/libx.so.1",
    .plain = "/lib/libx.so.1",
};

static bool accept_plain(const char *path, void *context) {
  (void)context;
  assert_string_equal(path, sound.plain);
  return true;
}

static bool finds(const struct cache *cache, size_t bytes, const char *name) {
  char path[] = "/tmp/kiln-linker-cache-XXXXXX";
  int file = mkstemp(path);
  assert_int_equal(write(file, cache, bytes), bytes);
  close(file);
  bool found = linker_cache_find(path, (const char *const[]){name, NULL}, accept_plain, NULL);
  unlink(path);
  return found;
}

TEST(finds_only_the_exact_name) {
  assert_true(finds(&sound, sizeof sound, "libx.so.1"));
  assert_false(finds(&sound, sizeof sound, "libx.so"));
}

TEST(a_file_cut_short_gives_nothing) {
  size_t needed = offsetof(struct cache, plain) + strlen(sound.plain) + 1;
  for (size_t bytes = 0; bytes < needed; bytes++) assert_false(finds(&sound, bytes, "libx.so.1"));
}

TEST(counts_and_offsets_past_the_end_give_nothing) {
  struct cache damaged = sound;
  damaged.entry_count = damaged.entries[1].path = UINT32_MAX;
  assert_false(finds(&damaged, sizeof damaged, "libx.so.1"));
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(finds_only_the_exact_name),
                                     cmocka_unit_test(a_file_cut_short_gives_nothing),
                                     cmocka_unit_test(counts_and_offsets_past_the_end_give_nothing)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
