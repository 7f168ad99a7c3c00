#include "support.h"

static uint64_t key_count(void) { return rig.simulated ? 1201 : rig.gpu ? 500009 : rig.on_double ? 40001 : 150001; }

/* Each key outside the segments keeps its own index. */
static array order_within(array keys, array offsets, bool descending) {
  array order = zeros(KILN_U64, keys.count);
  for (uint64_t i = 0; i < keys.count; i++) set_bits(order, i, i);
  for (uint64_t segment = 0; segment + 1 < offsets.count; segment++) {
    uint64_t first = bits_at(offsets, segment), length = bits_at(offsets, segment + 1) - first;
    if (length < 2) continue;
    array own = order_on_host(part_of(keys, first, length), descending);
    for (uint64_t i = 0; i < length; i++) set_bits(order, first + i, first + bits_at(own, i));
  }
  return order;
}

static void assert_sorts(array keys, array offsets, kiln_type value_type, uint64_t flags) {
  array order = order_within(keys, offsets, flags);
  array values = random_bits(value_type ? value_type : KILN_U8, keys.count, 2);
  kiln_buffer sorted = upload(keys), moved = value_type ? upload(values) : (kiln_buffer){0};
  assert_ok(kiln_sort(rig.stream, sorted, keys.count,
                      KILN_SORT_DESC(.flags = flags, .values = moved, .offsets = upload(offsets))));
  assert_bits(sorted, gather(keys, order));
  if (value_type) assert_bits(moved, gather(values, order));
}

/* Keys with many equals, which show whether the sort is stable. */
static array few_keys(uint64_t count) {
  array keys = random_bits(KILN_U32, count, 1);
  for (uint64_t i = 0; i < count; i++) set_bits(keys, i, bits_at(keys, i) | 0x7f7ff7f6);
  return keys;
}

TEST(segments_of_all_lengths) {
  array keys = few_keys(key_count());
  for (enum lengths lengths = 0; lengths < KINDS_OF_LENGTHS; lengths++)
    assert_sorts(keys, random_offsets(KILN_I32, lengths, keys.count), KILN_U32, 0);
}

/* On and next to the lengths at which the method changes, and from the very start to the very end. */
TEST(lengths_at_every_edge) {
  array offsets = zeros(KILN_I32, 200);
  uint64_t made = 1, count = 0;
  EACH_EDGE(length, rig.simulated ? 97 : rig.on_double ? 2049 : 32769) set_bits(offsets, made++, count += length);
  static const uint64_t merged[] = {120, 121, 240, 241, 480, 481, 960, 961, 1920, 1921};
  for (size_t i = 0; i < LENGTH(merged) && !rig.simulated; i++) set_bits(offsets, made++, count += merged[i]);
  assert_sorts(few_keys(count), first_of(offsets, made), KILN_U32, 0);
}

TEST(falling_keys_of_each_type) {
  static const kiln_type value_types[] = {KILN_UNTYPED, KILN_F64, KILN_U8};
  EACH_TYPE(type) {
    if (!is_sampled(type + 4, 12)) continue;
    array keys = random_bits(type, key_count(), type);
    assert_sorts(keys, random_offsets(KILN_U64, POWER_LAW, keys.count), value_types[type % 3], KILN_SORT_DESCENDING);
  }
}

TEST(order_and_structs_outside_the_segments_are_left_alone) {
  kiln_buffer keys = upload(NUMBERS(KILN_U32, 9, 8, 7, 6, 5, 4, 3)), order = upload(zeros(KILN_I32, 7)), names;
  assert_ok(kiln_buffer_create_array(rig.context, KILN_UNTYPED, 3, 7, &names));
  assert_ok(kiln_upload(rig.stream, names, 0, "aA0bB1cC2dD3eE4fF5gG6", 21));
  kiln_buffer offsets = upload(NUMBERS(KILN_I32, 1, 3, 3, 6));
  assert_ok(kiln_sort(rig.stream, keys, 7, KILN_SORT_DESC(.values = names, .order = order, .offsets = offsets)));
  assert_numbers(keys, NUMBERS(KILN_U32, 9, 7, 8, 4, 5, 6, 3));
  assert_numbers(order, NUMBERS(KILN_I32, 0, 2, 1, 5, 4, 3, 0));
  assert_holds(names, "aA0cC2bB1fF5eE4dD3gG6", 21);
}

/* The driver double and Oclgrind report any access outside a buffer. */
TEST(offsets_that_descend_stay_within_the_buffers) {
  array keys = few_keys(key_count()), offsets = zeros(KILN_I32, 300);
  uint64_t seed = 1, count = keys.count - 1;
  for (uint64_t i = 0; i < offsets.count; i++) set_number(offsets, i, random_next(&seed) % (count + 99));
  kiln_buffer sorted = upload(keys);
  assert_ok(kiln_sort(rig.stream, sorted, count, KILN_SORT_DESC(.order = upload(keys), .offsets = upload(offsets))));
  assert_bits(view_of(sorted, count, 1), part_of(keys, count, 1));
}

/* One pass ends in the scratch memory. */
TEST(as_on_other_gpus) {
  imitate(256, false);
  assert_sorts(random_bits(KILN_I8, 2700, 1), NUMBERS(KILN_I32, 1, 4, 120, 700, 2699), KILN_U64, 0);
}

int main(int argc, char **argv) {
  return RUN_ON_DEVICES(argc, argv, DEVICE_TEST(segments_of_all_lengths), DEVICE_TEST(lengths_at_every_edge),
                        DEVICE_TEST(falling_keys_of_each_type),
                        DEVICE_TEST(order_and_structs_outside_the_segments_are_left_alone),
                        DEVICE_TEST(offsets_that_descend_stay_within_the_buffers), IMITATING_TEST(as_on_other_gpus));
}
