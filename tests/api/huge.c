/* Sizes past 32 bits, on a real GPU. */
#include "support.h"

#include <stdio.h>

static void require_room(uint64_t bytes) { require(rig.gpu && rig.device->max_buffer_bytes >= 2 * bytes); }

/* Counts on the device the bytes that differ from a repeated 16-byte pattern. */
static void assert_repeats(kiln_buffer buffer, uint64_t bytes, const char *pattern) {
  kiln_kernel kernel = make_kernel("kernel void differ(global uint *wrong, global const uchar *bytes, ulong count,\n"
                                   "                   global const uchar *pattern) {\n"
                                   "  for (ulong i = get_global_id(0); i < count; i += get_global_size(0))\n"
                                   "    if (bytes[i] != pattern[i % 16]) *wrong = 1;\n"
                                   "}\n",
                                   "differ");
  kiln_buffer wrong = make_words(1, 0);
  assert_ok(KILN_LAUNCH(rig.stream, kernel, kiln_threads(1 << 20), wrong, buffer, bytes, make_buffer_of(pattern, 16)));
  assert_words(wrong, 1, 0);
}

TEST(the_last_byte_is_usable_around_4_gib) {
  require_room(GIB(5));
  for (uint64_t bytes = GIB(4) - 1; bytes <= GIB(4) + 1; bytes += 2) {
    kiln_buffer buffer = make_buffer(KILN_MEMORY_DEVICE, bytes);
    char got[2];
    assert_ok(kiln_fill(rig.stream, buffer, 0, bytes, "a", 1));
    assert_repeats(buffer, bytes, "aaaaaaaaaaaaaaaa");
    assert_ok(kiln_upload(rig.stream, buffer, bytes - 1, "z", 1));
    assert_ok(kiln_copy(rig.stream, buffer, 1, buffer, bytes - 1, 1));
    assert_ok(kiln_download(rig.stream, got, buffer, bytes - 2, 2));
    assert_same_bytes(got, "az", 2);
    assert_holds(buffer, "aza", 3);
    assert_out_of_range(kiln_download(rig.stream, got, buffer, bytes - 1, 2), "");
    assert_ok(kiln_buffer_destroy(buffer));
  }
}

TEST(fills_and_copies_of_more_than_4_gib) {
  const uint64_t bytes = GIB(4) + 4096 + 16;
  require_room(bytes);
  kiln_buffer buffer = make_buffer(KILN_MEMORY_DEVICE, bytes), copy = make_buffer(KILN_MEMORY_DEVICE, bytes);
  static const char *const patterns[] = {"abababababababab", "abcdabcdabcdabcd", "0123456701234567",
                                         "0123456789abcdef"};
  kiln_graph graph = make_graph();
  for (size_t i = 0; i < LENGTH(patterns); i++) {
    assert_ok(kiln_fill(rig.stream, buffer, 0, bytes, patterns[i], 2u << i));
    assert_ok(kiln_copy(rig.stream, copy, 0, buffer, 0, bytes));
    assert_repeats(copy, bytes, patterns[i]);

    const char *other = patterns[LENGTH(patterns) - 1 - i];
    assert_ok(kiln_fill(start_recording(graph), buffer, 0, bytes, other, 16));
    assert_ok(kiln_graph_finish(graph));
    assert_ok(kiln_graph_launch(rig.stream, graph));
    assert_repeats(buffer, bytes, other);
  }
}

TEST(an_upload_of_more_than_4_gib) {
  const uint64_t bytes = GIB(4) + MIB(3) + 1;
  require_room(bytes);
  char *sparse = pages_map(NULL, bytes);
  assert_non_null(sparse);
  memcpy(sparse + bytes - MIB(6), noise(MIB(6), 1), MIB(6));
  kiln_buffer buffer = make_buffer(KILN_MEMORY_DEVICE, bytes);
  assert_ok(kiln_fill(rig.stream, buffer, 0, bytes, "x", 1));
  assert_ok(kiln_upload(rig.stream, buffer, 0, sparse, bytes));
  assert_ok(kiln_download(rig.stream, sparse, buffer, bytes - MIB(6), MIB(6)));
  assert_same_bytes(sparse, noise(MIB(6), 1), MIB(6));
  assert_repeats(buffer, bytes - MIB(6), (char[16]){0});
  pages_unmap(sparse, bytes);
}

TEST(a_pitch_of_more_than_4_gib) {
  require_room(GIB(5));
  const kiln_layout apart = {.row_pitch = GIB(4) + 1}, packed = {0};
  kiln_buffer buffer = make_buffer(KILN_MEMORY_DEVICE, GIB(4) + 4), small = make_words(2, 0);
  assert_ok(kiln_upload_2d(rig.stream, buffer, apart, "abcdef", packed, 3, 2));
  assert_ok(kiln_copy_2d(rig.stream, small, packed, buffer, apart, 3, 2));
  assert_ok(kiln_copy(rig.stream, small, 6, buffer, GIB(4) + 2, 2));
  assert_holds(small, "abcdefef", 8);
}

TEST(more_than_two_to_the_32_threads_each_run_once) {
  require_room(GIB(5));
  kiln_kernel kernel = make_kernel("kernel void touch(global uchar *bytes) { bytes[get_global_id(0)] += 1; }", "touch");
  /* The first is a prime, which on OpenCL would need more blocks than a grid can have. */
  const uint64_t counts[] = {rig.cuda ? GIB(2) + 11 : GIB(2) + 1, GIB(4) + 1024};
  kiln_buffer buffer = make_buffer(KILN_MEMORY_DEVICE, counts[1] + 1);
  for (size_t i = 0; i < LENGTH(counts); i++) {
    char after;
    assert_ok(kiln_fill(rig.stream, buffer, 0, counts[1] + 1, "a", 1));
    assert_ok(KILN_LAUNCH(rig.stream, kernel, kiln_threads(counts[i]), buffer));
    assert_repeats(buffer, counts[i], "bbbbbbbbbbbbbbbb");
    assert_ok(kiln_download(rig.stream, &after, buffer, counts[i], 1));
    assert_int_equal(after, 'a');
  }
}

int main(int argc, char **argv) {
  if (kiln_device_find("gpu", &(const kiln_device *){NULL}) != KILN_OK) {
    printf("skipped: %s\n", kiln_error_message());
    return EXIT_SKIPPED;
  }
  return RUN_ON_DEVICES(argc, argv, DEVICE_TEST(the_last_byte_is_usable_around_4_gib),
                        DEVICE_TEST(fills_and_copies_of_more_than_4_gib), DEVICE_TEST(an_upload_of_more_than_4_gib),
                        DEVICE_TEST(a_pitch_of_more_than_4_gib),
                        DEVICE_TEST(more_than_two_to_the_32_threads_each_run_once));
}
