#include "support.h"

/* `to` has `room` elements. Those that the call doesn't fill, and the one after them, must be left alone. */
static void assert_selects(kiln_buffer from, uint64_t count, const kiln_select_desc *desc, array kept, uint64_t room) {
  array want = zeros(kept.type, room + 1);
  memset(want.data, 0x55, bytes_of(want));
  kiln_buffer around = upload(want), to, number = upload(random_bits(KILN_I32, 1, 1));
  assert_ok(
      kiln_buffer_view(around, 0, KILN_BUFFER_DESC(.bytes = bytes_of(first_of(want, room)), .type = kept.type), &to));
  memcpy(want.data, kept.data, bytes_of(first_of(kept, kept.count < room ? kept.count : room)));
  assert_ok(kiln_select(rig.stream, to, number, from, count, desc));
  assert_int_equal(bits_at(download(number), 0), kept.count);
  assert_bits(around, want);
}

/* Those of `values` for which `tested` isn't below `bound`. */
static array select_on_host(array values, array tested, long double bound) {
  array kept = zeros(values.type, values.count);
  kept.count = 0;
  for (uint64_t i = 0; i < values.count; i++)
    if (number_at(tested, i) >= bound) set_bits(kept, kept.count++, bits_at(values, i));
  return kept;
}

TEST(keeps_what_is_not_zero_of_each_type) {
  EACH_TYPE(type) {
    if (!is_sampled(type + 3, 6)) continue;
    array values = random_bits(type, long_count(), type), flags = random_bits(KILN_I8, values.count, 0);
    for (uint64_t i = 0; i < values.count; i++) {
      if (number_at(flags, i) < 0) set_bits(values, i, 0);
      set_number(flags, i, number_at(values, i) != 0);
    }
    kiln_buffer from = upload(values);
    for (uint64_t count = values.count; count; count /= 30)
      assert_selects(from, count, NULL, select_on_host(first_of(values, count), flags, 1), count);
  }
}

#define AT_LEAST(bound) KILN_SELECT_DESC(.keep = "x >= c", .constant = kiln_arg_int(bound))

TEST(every_edge) {
  array values = random_bits(KILN_I32, long_count(), 1), kept = select_on_host(values, values, 0);
  kiln_buffer from = upload(values);
  uint64_t seen = 0;
  kept.count = 0;
  EACH_EDGE(count, values.count) {
    for (; seen < count; seen++) kept.count += number_at(values, seen) >= 0;
    assert_selects(from, count, AT_LEAST(0), kept, count);
  }
}

TEST(all_none_and_more_than_there_is_room_for) {
  array values = random_bits(KILN_I32, long_count(), 1), half = select_on_host(values, values, 0);
  kiln_buffer from = upload(values);
  assert_selects(from, values.count, AT_LEAST(INT32_MIN), values, values.count);
  assert_selects(from, values.count, AT_LEAST(INT32_MAX), first_of(values, 0), values.count);
  const uint64_t rooms[] = {0, 1, half.count / 2, half.count - 1, half.count};
  for (size_t i = 0; i < LENGTH(rooms); i++) assert_selects(from, values.count, AT_LEAST(0), half, rooms[i]);
}

TEST(writes_the_indices_that_flags_pick) {
  array flags = random_bits(KILN_U8, long_count(), 1), indices = zeros(KILN_U64, flags.count);
  for (uint64_t i = 0; i < flags.count; i++) set_bits(indices, i, i);
  kiln_buffer from = upload(zeros(KILN_I16, flags.count));
  const kiln_select_desc *desc = KILN_SELECT_DESC(.keep = "y >= 200", .map = "i + x", .with = upload(flags));
  for (uint64_t count = flags.count; count; count /= 30)
    assert_selects(from, count, desc, select_on_host(first_of(indices, count), flags, 200), count);
}

TEST(as_on_other_gpus) {
  imitate(64, false);
  writes_the_indices_that_flags_pick(NULL);
}

TEST(with_look_back) {
  imitate(32, true);
  writes_the_indices_that_flags_pick(NULL);
}

int main(int argc, char **argv) {
  return RUN_ON_DEVICES(argc, argv, DEVICE_TEST(keeps_what_is_not_zero_of_each_type), DEVICE_TEST(every_edge),
                        DEVICE_TEST(all_none_and_more_than_there_is_room_for),
                        DEVICE_TEST(writes_the_indices_that_flags_pick), IMITATING_TEST(as_on_other_gpus),
                        IMITATING_TEST(with_look_back));
}
