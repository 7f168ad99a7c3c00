/* Reductions and scans of segments, which offsets or keys mark. */
#include <math.h>

#include "support.h"

/* Sets results[n] to the total of the first n values, for each n up to their count. `first` is the index of the first.
 */
typedef void reference(array results, array values, uint64_t first);

static void sums(array results, array values, uint64_t first) {
  (void)first;
  scan_on_host(results, values, KILN_SUM, true);
}

static void least(array results, array values, uint64_t first) {
  (void)first;
  scan_on_host(results, values, KILN_MIN, true);
}

static void index_of_greatest(array results, array values, uint64_t first) {
  int64_t best = -1;
  set_number(results, 0, best);
  for (uint64_t i = 0; i < values.count; i++) {
    long double x = number_at(values, i);
    if (!isnan(x) && (best < 0 || x > number_at(values, best))) best = (int64_t)i;
    set_number(results, i + 1, best < 0 ? best : (int64_t)first + best);
  }
}

/* This starts from a map that is no identity, and the order matters. */
#define COMPOSING .combine = COMPOSE, .identity = "3ul << 32 | 5"
static void composed(array results, array values, uint64_t first) {
  (void)first;
  uint64_t total = (uint64_t)3 << 32 | 5;
  set_bits(results, 0, total);
  for (uint64_t i = 0; i < values.count; i++) set_bits(results, i + 1, total = compose(total, bits_at(values, i)));
}

struct wanted {
  array totals, inclusive, exclusive; /* each with poison where nothing is to be written, also one past its end */
};

static struct wanted work_out(array values, array offsets, kiln_type type, reference *fold) {
  struct wanted wanted = {poison(type, offsets.count), poison(type, values.count + 1), poison(type, values.count + 1)};
  array room = zeros(type, values.count + 1);
  for (uint64_t segment = 0; segment + 1 < offsets.count; segment++) {
    uint64_t first = bits_at(offsets, segment), length = bits_at(offsets, segment + 1) - first;
    fold(first_of(room, length + 1), part_of(values, first, length), first);
    set_bits(wanted.totals, segment, bits_at(room, length));
    for (uint64_t i = 0; i < length; i++) {
      set_bits(wanted.exclusive, first + i, bits_at(room, i));
      set_bits(wanted.inclusive, first + i, bits_at(room, i + 1));
    }
  }
  return wanted;
}

static uint64_t element_count(void) { return rig.simulated ? 1201 : rig.gpu ? 2500009 : 40001; }

enum call { REDUCE, SCAN, EXCLUSIVE_SCAN, BY_KEY };

/* Keys that change where the offsets do, and the offsets of their runs. */
static array keys_for(array *offsets, uint64_t count) {
  array keys = zeros(KILN_F32, count), runs = zeros(KILN_U64, count + 1);
  uint64_t made = 0, next = 0;
  for (uint64_t i = 0; i < count; i++) {
    bool is_head = i == 0;
    for (; next < offsets->count && bits_at(*offsets, next) == i; next++) is_head = true;
    if (is_head) set_bits(runs, made++, i);
    const long double alike[][2] = {{0.0, -0.0}, {NAN, -NAN}, {made, made}};
    set_number(keys, i, alike[made % 3][i % 2]);
  }
  set_bits(runs, made++, count);
  *offsets = first_of(runs, made);
  return keys;
}

static void check_by_key(array values, array offsets, kiln_fold_desc desc, kiln_type type, reference *fold) {
  array keys = keys_for(&offsets, values.count), totals = work_out(values, offsets, type, fold).totals;
  uint64_t runs = offsets.count - 1;
  kiln_buffer to = upload(poison(type, runs + 1)), to_keys = upload(poison(KILN_F32, runs + 1));
  kiln_buffer counted = make_array(KILN_I32, 1);
  assert_ok(kiln_reduce_by_key(rig.stream, to, to_keys, counted, upload(values), upload(keys), values.count, &desc));
  assert_numbers(counted, NUMBERS(KILN_I32, runs));
  assert_numbers(to, totals);
  assert_bits(to_keys, gather(keys, first_of(offsets, runs)));
  assert_bits(view_of(to_keys, runs, 1), poison(KILN_F32, 1));
}

static void check_offsets(enum call call, array values, array offsets, kiln_fold_desc desc, kiln_type type,
                          reference *fold) {
  struct wanted wanted = work_out(values, offsets, type, fold);
  array want = call == REDUCE ? wanted.totals : call == SCAN ? wanted.inclusive : wanted.exclusive;
  kiln_buffer to = upload(poison(type, want.count));
  desc.offsets = upload(offsets);
  desc.flags = call == EXCLUSIVE_SCAN ? KILN_FOLD_EXCLUSIVE : 0;
  assert_ok((call == REDUCE ? kiln_reduce : kiln_scan)(rig.stream, to, upload(values), values.count, &desc));
  assert_numbers(to, want);
}

static void check_lengths(enum call call, array values, const kiln_fold_desc *desc, kiln_type type, reference *fold) {
  for (enum lengths lengths = 0; lengths < KINDS_OF_LENGTHS; lengths++) {
    if (lengths == MOSTLY_EMPTY && rig.simulated) continue;
    array offsets = random_offsets(type == KILN_U64 ? KILN_U64 : KILN_I32, lengths, values.count);
    if (call == BY_KEY) check_by_key(values, offsets, *desc, type, fold);
    else check_offsets(call, values, offsets, *desc, type, fold);
  }
}

static void check_sums(enum call call) {
  check_lengths(call, random_terms(KILN_F32, element_count(), 1), KILN_FOLD_DESC(.operation = KILN_SUM), KILN_F32,
                sums);
}

static void check_composing(enum call call) {
  check_lengths(call, random_maps(element_count()), KILN_FOLD_DESC(COMPOSING), KILN_U64, composed);
}

TEST(sums_of_segments) { check_sums(REDUCE); }
TEST(running_sums_of_segments) { check_sums(SCAN); }
TEST(sums_by_key) { check_sums(BY_KEY); }

/* Their totals are too wide for the usual look-back. */
TEST(sums_of_doubles_by_key) {
  require(rig.gpu || rig.on_double);
  array values = random_terms(KILN_F64, element_count(), 1),
        offsets = random_offsets(KILN_I32, POWER_LAW, values.count);
  check_by_key(values, offsets, *KILN_FOLD_DESC(.operation = KILN_SUM), KILN_F64, sums);
}

TEST(rounded_sums_have_the_same_bits_each_time) {
  array values = zeros(KILN_F32, element_count()), offsets = random_offsets(KILN_I32, POWER_LAW, values.count);
  for (uint64_t i = 0; i < values.count; i++) ((float *)values.data)[i] = 1.0F / (float)(i % 997 + 1);
  kiln_buffer from = upload(values), marks = upload(offsets), keys = upload(keys_for(&offsets, values.count));
  kiln_buffer by_offsets = upload(values), by_key = upload(values), runs = make_array(KILN_I32, 1), none = {0};
  array first_by_offsets = {0}, first_by_key = {0};
  for (int round = 0; round < (rig.gpu ? 10 : 2); round++) {
    assert_ok(kiln_reduce(rig.stream, by_offsets, from, values.count, KILN_FOLD_DESC(.offsets = marks)));
    assert_ok(kiln_reduce_by_key(rig.stream, by_key, none, runs, from, keys, values.count, NULL));
    if (round == 0) first_by_offsets = download(by_offsets);
    if (round == 0) first_by_key = download(by_key);
    assert_bits(by_offsets, first_by_offsets);
    assert_bits(by_key, first_by_key);
  }
}

TEST(each_segment_starts_from_the_identity_and_keeps_the_order) {
  check_composing(REDUCE);
  check_composing(EXCLUSIVE_SCAN);
}

TEST(indices_count_from_the_start) {
  array values = random_bits(KILN_F16, element_count(), 1);
  check_lengths(BY_KEY, values, KILN_FOLD_DESC(.operation = KILN_ARGMAX), KILN_I64, index_of_greatest);
}

TEST(least_of_each_type) {
  EACH_TYPE(type) {
    if (!is_sampled(type, 12)) continue;
    check_lengths(type % 4, random_bits(type, element_count() / 8, type), KILN_FOLD_DESC(.operation = KILN_MIN), type,
                  least);
  }
}

TEST(boundaries_at_every_edge) {
  array values = random_terms(KILN_F32, 1100, 1);
  EACH_EDGE(edge, rig.simulated ? 3 : values.count) {
    uint64_t half = edge / 2;
    array offsets = NUMBERS(KILN_I32, 0, half, edge, edge), first = first_of(values, edge);
    const kiln_fold_desc *desc = KILN_FOLD_DESC(.operation = KILN_SUM);
    check_offsets(REDUCE, first, offsets, *desc, KILN_F32, sums);
    check_offsets(SCAN, first, offsets, *desc, KILN_F32, sums);
    check_by_key(first, offsets, *desc, KILN_F32, sums);
  }
}

TEST(offsets_past_the_count_stand_for_it) {
  kiln_buffer both = upload(NUMBERS(KILN_F32, 1, 2, 3, 4, 5)), to = make_array(KILN_F32, 3);
  const kiln_fold_desc *desc = KILN_FOLD_DESC(.offsets = upload(NUMBERS(KILN_I32, -7, 2, 9, INT32_MAX)));
  assert_ok(kiln_reduce(rig.stream, to, both, 4, desc));
  assert_numbers(to, NUMBERS(KILN_F32, 3, 7, 0));
  assert_ok(kiln_scan(rig.stream, both, both, 4, desc));
  assert_numbers(both, NUMBERS(KILN_F32, 1, 3, 3, 7, 5));
}

/* The driver double and Oclgrind report any access outside a buffer. */
TEST(offsets_that_descend_stay_within_the_buffers) {
  array values = random_terms(KILN_F32, element_count() / 4, 1), offsets = zeros(KILN_I32, values.count / 3);
  uint64_t seed = 1;
  for (uint64_t i = 1; i < offsets.count; i++) set_number(offsets, i, random_next(&seed) % (values.count + 99));
  kiln_buffer from = upload(values), to = upload(poison(KILN_F32, values.count + 1));
  const kiln_fold_desc *desc = KILN_FOLD_DESC(.offsets = upload(offsets));
  assert_ok(kiln_reduce(rig.stream, to, from, values.count, desc));
  assert_bits(view_of(to, offsets.count - 1, 1), poison(KILN_F32, 1));
  assert_ok(kiln_scan(rig.stream, to, from, values.count, desc));
  assert_bits(view_of(to, values.count, 1), poison(KILN_F32, 1));
}

TEST(runs_are_counted_beyond_the_room) {
  kiln_buffer keys = upload(NUMBERS(KILN_U8, 7, 7, 1, 7, 7, 7, 2)), to = upload(zeros(KILN_U16, 4)), none = {0};
  kiln_buffer runs = make_array(KILN_U8, 1);
  assert_ok(kiln_reduce_by_key(rig.stream, view_of(to, 0, 3), none, runs, none, keys, 7, KILN_FOLD_DESC(.map = "1")));
  assert_numbers(to, NUMBERS(KILN_U16, 2, 1, 3, 0));
  assert_numbers(runs, NUMBERS(KILN_U8, 4));
}

TEST(wrong_segments_are_refused) {
  kiln_buffer from = make_array(KILN_F32, 9), to = make_array(KILN_F32, 2), offsets = make_array(KILN_I32, 4);
  kiln_buffer runs = make_array(KILN_I32, 1), none = {0};
  kiln_stream stream = rig.stream;
  assert_out_of_range(kiln_reduce(stream, to, from, 9, KILN_FOLD_DESC(.offsets = offsets)), "`to`: 3 elements");
  assert_out_of_range(kiln_reduce(stream, to, from, 9, KILN_FOLD_DESC(.offsets = view_of(offsets, 0, 0))), "is empty");
  assert_invalid(kiln_reduce(stream, to, from, 9, KILN_FOLD_DESC(.offsets = from)), "must be a buffer of integers");
  assert_invalid(kiln_scan(stream, offsets, from, 4, KILN_FOLD_DESC(.offsets = offsets)), "overlap");
  assert_invalid(kiln_reduce_by_key(stream, to, none, runs, from, from, 9, KILN_FOLD_DESC(.offsets = offsets)),
                 "must be {0}");
  assert_invalid(kiln_reduce_by_key(stream, to, offsets, runs, from, from, 9, NULL), "must be a buffer of float32");
  assert_invalid(kiln_reduce_by_key(stream, to, offsets, runs, from, offsets, 4, NULL), "`to_keys` and `keys` overlap");
}

/* A group's total is a struct with other gaps for each width. */
static void check_totals_of_width(kiln_type type) {
  array values = random_terms(type, element_count() / 4, 1), offsets = random_offsets(KILN_I32, ONES, values.count);
  check_by_key(values, offsets, *KILN_FOLD_DESC(.operation = KILN_ARGMAX), KILN_I64, index_of_greatest);
  check_by_key(values, offsets, *KILN_FOLD_DESC(.combine = "a + b", .identity = "0"), type, sums);
}

static void check_totals_of_each_width(void) {
  require(rig.gpu || rig.on_double);
  static const kiln_type types[] = {KILN_U8, KILN_I16, KILN_F32, KILN_F64};
  for (size_t i = 0; i < LENGTH(types); i++) check_totals_of_width(types[i]);
}

TEST(totals_of_each_width_by_key) { check_totals_of_each_width(); }

TEST(totals_of_each_width_as_on_other_gpus) {
  imitate(256, false);
  check_totals_of_each_width();
}

TEST(as_on_other_gpus) {
  imitate(256, false);
  check_composing(SCAN);
  check_composing(BY_KEY);
}

int main(int argc, char **argv) {
  return RUN_ON_DEVICES(
      argc, argv, DEVICE_TEST(sums_of_segments), DEVICE_TEST(running_sums_of_segments), DEVICE_TEST(sums_by_key),
      DEVICE_TEST(sums_of_doubles_by_key), DEVICE_TEST(rounded_sums_have_the_same_bits_each_time),
      DEVICE_TEST(each_segment_starts_from_the_identity_and_keeps_the_order), DEVICE_TEST(indices_count_from_the_start),
      DEVICE_TEST(least_of_each_type), DEVICE_TEST(boundaries_at_every_edge),
      DEVICE_TEST(offsets_past_the_count_stand_for_it), DEVICE_TEST(offsets_that_descend_stay_within_the_buffers),
      DEVICE_TEST(runs_are_counted_beyond_the_room), DEVICE_TEST(wrong_segments_are_refused),
      DEVICE_TEST(totals_of_each_width_by_key), IMITATING_TEST(totals_of_each_width_as_on_other_gpus),
      IMITATING_TEST(as_on_other_gpus));
}
