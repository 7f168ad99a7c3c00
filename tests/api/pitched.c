/* 2D and 3D transfers, compared with the same done row by row on the host. */
#include "support.h"

struct shape {
  uint64_t row_bytes, rows, slices;
};

static uint64_t row_start(kiln_layout layout, struct shape shape, uint64_t row, uint64_t slice) {
  uint64_t row_pitch = layout.row_pitch ? layout.row_pitch : shape.row_bytes;
  uint64_t slice_pitch = layout.slice_pitch ? layout.slice_pitch : row_pitch * shape.rows;
  return layout.offset + slice * slice_pitch + row * row_pitch;
}

/* No padding follows the last row. */
static uint64_t extent(kiln_layout layout, struct shape shape) {
  return row_start(layout, shape, shape.rows - 1, shape.slices - 1) + shape.row_bytes;
}

static void copy_on_host(char *to, kiln_layout to_layout, const char *from, kiln_layout from_layout, struct shape s) {
  for (uint64_t slice = 0; slice < s.slices; slice++)
    for (uint64_t row = 0; row < s.rows; row++)
      memcpy(to + row_start(to_layout, s, row, slice), from + row_start(from_layout, s, row, slice), s.row_bytes);
}

static void check_transfers(kiln_memory to_kind, kiln_layout to, kiln_memory from_kind, kiln_layout from,
                            struct shape s) {
  const uint64_t to_bytes = extent(to, s), from_bytes = extent(from, s);
  char *data = noise(from_bytes, 1), *want = noise(to_bytes, 2), *downloaded = noise(to_bytes, 2);
  kiln_buffer source = make_filled(from_kind, data, from_bytes);
  kiln_buffer uploaded = make_filled(to_kind, want, to_bytes), copied = make_filled(to_kind, want, to_bytes);
  copy_on_host(want, to, data, from, s);

  if (s.slices == 1) {
    assert_ok(kiln_copy_2d(rig.stream, copied, to, source, from, s.row_bytes, s.rows));
    assert_ok(kiln_download_2d(rig.stream, downloaded, to, source, from, s.row_bytes, s.rows));
    assert_ok(kiln_upload_2d(rig.stream, uploaded, to, data, from, s.row_bytes, s.rows));
  } else {
    assert_ok(kiln_copy_3d(rig.stream, copied, to, source, from, s.row_bytes, s.rows, s.slices));
    assert_ok(kiln_download_3d(rig.stream, downloaded, to, source, from, s.row_bytes, s.rows, s.slices));
    assert_ok(kiln_upload_3d(rig.stream, uploaded, to, data, from, s.row_bytes, s.rows, s.slices));
  }
  memset(data, 0, from_bytes);
  assert_same_bytes(downloaded, want, to_bytes);
  assert_holds(uploaded, want, to_bytes);
  assert_holds(copied, want, to_bytes);
}

static kiln_layout random_layout(struct shape shape, uint64_t *seed) {
  kiln_layout layout = {.offset = random_next(seed) % 300};
  if (random_next(seed) % 3) layout.row_pitch = shape.row_bytes + random_next(seed) % 40;
  if (shape.slices > 1 && random_next(seed) % 3)
    layout.slice_pitch = (layout.row_pitch ? layout.row_pitch : shape.row_bytes) * shape.rows + random_next(seed) % 90;
  return layout;
}

TEST(random_shapes_between_every_kind_of_memory) {
  uint64_t seed = 1;
  for (int i = 0; i < 150; i++) {
    struct shape shape = {.row_bytes = 1 + random_next(&seed) % 70};
    shape.rows = 1 + random_next(&seed) % 9;
    shape.slices = 1 + random_next(&seed) % 4;
    kiln_layout to = random_layout(shape, &seed), from = random_layout(shape, &seed);
    kiln_memory to_kind = random_next(&seed) % memory_kinds(), from_kind = random_next(&seed) % memory_kinds();
    check_transfers(to_kind, to, from_kind, from, shape);
  }
}

TEST(shapes_large_enough_to_be_staged) {
  const kiln_memory device = KILN_MEMORY_DEVICE;
  check_transfers(device, (kiln_layout){3, 4100, 0}, device, (kiln_layout){1, 4011, 0}, (struct shape){4001, 2003, 1});
  check_transfers(device, (kiln_layout){0}, device, (kiln_layout){7, MIB(3) + 9, 0}, (struct shape){MIB(3), 3, 1});
  check_transfers(device, (kiln_layout){0, 1030, 1030000}, device, (kiln_layout){0}, (struct shape){1021, 999, 7});
  check_transfers(device, (kiln_layout){0, 5, 0}, device, (kiln_layout){0, 3, 0}, (struct shape){2, 70001, 1});
  /* Many small slices, with gaps on one side or both; and whole slices that are the rows. */
  check_transfers(device, (kiln_layout){5, 0, 9001}, device, (kiln_layout){0, 310, 9400}, (struct shape){300, 30, 301});
  check_transfers(device, (kiln_layout){0, 104, 1100}, device, (kiln_layout){0}, (struct shape){100, 10, 700});
  check_transfers(device, (kiln_layout){0}, device, (kiln_layout){0, 0, 70000}, (struct shape){256, 256, 50});
}

TEST(shapes_in_one_buffer_may_interleave) {
  for (kiln_memory kind = 0; kind < memory_kinds(); kind++) {
    char *want = noise(1000, 1);
    kiln_buffer buffer = make_filled(kind, want, 1000);
    const kiln_layout left = {0, 20, 200}, right = {10, 20, 200}, sparse = {10, 40, 0};
    assert_invalid(kiln_copy_2d(rig.stream, buffer, left, buffer, right, 11, 5), "overlap");
    assert_invalid(kiln_copy_2d(rig.stream, buffer, left, buffer, (kiln_layout){85, 20, 0}, 10, 5), "overlap");
    assert_invalid(kiln_copy_2d(rig.stream, buffer, left, buffer, (kiln_layout){10, 30, 0}, 10, 5), "overlap");
    assert_invalid(kiln_copy_3d(rig.stream, buffer, left, buffer, (kiln_layout){400, 20, 200}, 10, 5, 3), "overlap");

    assert_ok(kiln_copy_3d(rig.stream, buffer, left, buffer, right, 10, 5, 3));
    copy_on_host(want, left, want, right, (struct shape){10, 5, 3});
    assert_ok(kiln_copy_2d(rig.stream, buffer, sparse, buffer, left, 10, 8));
    copy_on_host(want, sparse, want, left, (struct shape){10, 8, 1});
    assert_holds(buffer, want, 1000);
  }
}

/* The bad layout is tried on the buffer's side of each call. */
static void check_refused(kiln_status status, kiln_layout bad, struct shape s) {
  const kiln_layout packed = {0};
  kiln_buffer buffer = make_words(25, 1), large = make_words(1000, 1);
  void *host = scratch(4000);
  assert_fails(kiln_upload_3d(rig.stream, buffer, bad, host, packed, s.row_bytes, s.rows, s.slices), status, "");
  assert_fails(kiln_download_3d(rig.stream, host, packed, buffer, bad, s.row_bytes, s.rows, s.slices), status, "");
  assert_fails(kiln_copy_3d(rig.stream, buffer, bad, large, packed, s.row_bytes, s.rows, s.slices), status, "");
  assert_fails(kiln_copy_3d(rig.stream, large, packed, buffer, bad, s.row_bytes, s.rows, s.slices), status, "");
  assert_words(buffer, 25, 1);
}

TEST(pitches_and_ranges_are_checked) {
  check_refused(KILN_ERROR_INVALID_ARGUMENT, (kiln_layout){0, 9, 0}, (struct shape){10, 2, 1});
  check_refused(KILN_ERROR_INVALID_ARGUMENT, (kiln_layout){0, 10, 19}, (struct shape){10, 2, 2});
  check_refused(KILN_ERROR_OUT_OF_RANGE, (kiln_layout){1, 30, 0}, (struct shape){10, 4, 1});
  check_refused(KILN_ERROR_OUT_OF_RANGE, (kiln_layout){0, 10, 81}, (struct shape){10, 2, 2});
  check_refused(KILN_ERROR_OUT_OF_RANGE, (kiln_layout){101, 0, 0}, (struct shape){10, 0, 1});
  check_refused(KILN_ERROR_OUT_OF_RANGE, (kiln_layout){UINT64_MAX, 0, 0}, (struct shape){2, 1, 1});
  check_refused(KILN_ERROR_OUT_OF_RANGE, (kiln_layout){0, 1ull << 63, 0}, (struct shape){1, 3, 1});
  check_refused(KILN_ERROR_OUT_OF_RANGE, (kiln_layout){0, 0, 1ull << 63}, (struct shape){1, 1, 3});
  check_refused(KILN_ERROR_OUT_OF_RANGE, (kiln_layout){0}, (struct shape){1ull << 32, 1ull << 32, 1});

  kiln_buffer buffer = make_words(25, 1);
  const kiln_layout packed = {0};
  assert_invalid(kiln_upload_2d(rig.stream, buffer, packed, scratch(20), (kiln_layout){0, 9, 0}, 10, 2), "pitch");
  assert_out_of_range(kiln_upload_2d(rig.stream, buffer, packed, scratch(3), (kiln_layout){0, 1ull << 63, 0}, 1, 3),
                      "");
  assert_ok(kiln_upload_3d(rig.stream, buffer, packed, NULL, packed, 0, UINT64_MAX, UINT64_MAX));
  assert_ok(kiln_download_3d(rig.stream, NULL, packed, buffer, packed, 10, 10, 0));
}

int main(int argc, char **argv) {
  return RUN_ON_DEVICES(argc, argv, DEVICE_TEST(random_shapes_between_every_kind_of_memory),
                        DEVICE_TEST(shapes_large_enough_to_be_staged), DEVICE_TEST(shapes_in_one_buffer_may_interleave),
                        DEVICE_TEST(pitches_and_ranges_are_checked));
}
