/* More than 2^32 elements. They are made and checked on the device, by kernels of the tests' own. */
#include "support.h"

#define COUNT (((uint64_t)1 << 32) + 100003)

static const char source[] =
    "#define EACH(i) for (ulong i = get_global_id(0); i < count; i += get_global_size(0))\n"
    "kernel void cycle(global uchar *bytes, ulong count) { EACH(i) bytes[i] = i % 251; }\n"
    "kernel void number(global uchar *keys, global uchar *values, ulong count) {\n"
    "  EACH(i) keys[i] = 250 - i % 251, values[i] = i / 251 % 255;\n"
    "}\n"
    /* Each of these counts the wrong elements. */
    "kernel void check_scanned(global uint *wrong, global const uchar *sums, ulong count) {\n"
    "  EACH(i) if (sums[i] != (uchar)(i / 251 * (250 * 251 / 2) + i % 251 * (i % 251 + 1) / 2)) atomic_inc(wrong);\n"
    "}\n"
    "kernel void check_selected(global uint *wrong, global const uchar *kept, ulong count) {\n"
    "  EACH(i) if (kept[i] != i % 250 + 1) atomic_inc(wrong);\n"
    "}\n"
    "kernel void check_sorted(global uint *wrong, global const uchar *keys, global const uchar *values, ulong count) "
    "{\n"
    "  EACH(i) if (keys[i] != i / (count / 251) || values[i] != i % (count / 251) % 255) atomic_inc(wrong);\n"
    "}\n";

#define GRID kiln_threads(1 << 20)
#define RUN(name, ...) assert_ok(KILN_LAUNCH(rig.stream, make_kernel(source, name), GRID, __VA_ARGS__))

#define assert_none_wrong(name, ...)                  \
  do {                                                \
    kiln_buffer wrong = upload(zeros(KILN_U32, 1));   \
    RUN(name, wrong, __VA_ARGS__);                    \
    assert_int_equal(bits_at(download(wrong), 0), 0); \
  } while (0)

static kiln_buffer make_bytes(uint64_t count) {
  require(rig.gpu && rig.device->max_buffer_bytes > 2 * COUNT && rig.device->memory_bytes > 8 * COUNT);
  return make_array(KILN_U8, count);
}

TEST(reduce) {
  kiln_buffer bytes = make_bytes(COUNT), result = make_array(KILN_U64, 1);
  RUN("cycle", bytes, COUNT);
  assert_ok(kiln_reduce(rig.stream, result, bytes, COUNT, NULL));
  uint64_t rest = COUNT % 251;
  assert_int_equal(bits_at(download(result), 0), COUNT / 251 * (250 * 251 / 2) + rest * (rest - 1) / 2);

  assert_ok(kiln_upload(rig.stream, bytes, COUNT - 2, (uint8_t[]){255, 255}, 2));
  assert_ok(kiln_reduce(rig.stream, result, bytes, COUNT, KILN_FOLD_DESC(.operation = KILN_ARGMAX)));
  assert_int_equal(bits_at(download(result), 0), COUNT - 2);
}

TEST(scan) {
  kiln_buffer bytes = make_bytes(COUNT);
  RUN("cycle", bytes, COUNT);
  assert_ok(kiln_scan(rig.stream, bytes, bytes, COUNT, NULL));
  assert_none_wrong("check_scanned", bytes, COUNT);
}

TEST(select_more_than_that) {
  uint64_t cycles = COUNT / 250;
  kiln_buffer bytes = make_bytes(cycles * 251), to = make_bytes(cycles * 250), kept = make_array(KILN_U64, 1);
  RUN("cycle", bytes, cycles * 251);
  assert_ok(kiln_select(rig.stream, to, kept, bytes, cycles * 251, NULL));
  assert_int_equal(bits_at(download(kept), 0), cycles * 250);
  assert_none_wrong("check_selected", to, cycles * 250);
}

/* The first is nearly the most that a single-pass sort takes. */
TEST(sort) {
  const uint64_t counts[] = {GIB(1) / 251 * 251, COUNT / 251 * 251};
  kiln_buffer keys = make_bytes(COUNT), values = make_bytes(COUNT);
  for (size_t i = 0; i < LENGTH(counts); i++) {
    RUN("number", keys, values, counts[i]);
    assert_ok(kiln_sort(rig.stream, keys, counts[i], KILN_SORT_DESC(.values = values)));
    assert_none_wrong("check_sorted", keys, values, counts[i]);
  }
}

int main(int argc, char **argv) {
  return RUN_ON_DEVICES(argc, argv, DEVICE_TEST(reduce), DEVICE_TEST(scan), DEVICE_TEST(select_more_than_that),
                        DEVICE_TEST(sort));
}
