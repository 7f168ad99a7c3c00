/* Streams that share no buffer and no event never wait for each other, whatever the pool and the modules go through. */
#include "support.h"

enum { WORDS = 4096, BYTES = 4 * WORDS };

static void use_a_new_buffer(kiln_stream stream, uint32_t value) {
  uint32_t word = 0;
  kiln_buffer buffer = make_buffer(KILN_MEMORY_DEVICE, BYTES);
  assert_ok(fill_words(stream, buffer, WORDS, value));
  assert_ok(KILN_DOWNLOAD(stream, &word, buffer, WORDS - 1, 1));
  assert_int_equal(word, value);
  assert_ok(kiln_buffer_destroy(buffer));
}

TEST(reuse_waits_for_no_work_from_before_or_after_the_destroy) {
  use_a_new_buffer(rig.stream, 0);
  for (size_t users = 1; users <= 13; users += 6) {
    for (int held_first = 0; held_first < 2; held_first++) {
      kiln_buffer old = make_buffer(KILN_MEMORY_DEVICE, BYTES);
      kiln_stream slow = make_stream();
      gate *held = held_first ? gate_close(slow) : NULL;
      assert_ok(kiln_zero(slow, old));
      for (size_t i = 1; i < users; i++) assert_ok(kiln_zero(make_stream(), old));
      assert_ok(kiln_buffer_destroy(old));
      if (!held) held = gate_close(slow);
      use_a_new_buffer(make_stream(), 7);
      gate_open(held);
      assert_ok(kiln_context_sync(rig.context));
    }
  }
}

TEST(an_event_is_all_that_a_second_stream_waits_for) {
  kiln_stream first = make_stream(), second = make_stream();
  kiln_buffer old = make_buffer(KILN_MEMORY_DEVICE, BYTES);
  kiln_event filled = make_event();
  use_a_new_buffer(rig.stream, 0);
  assert_ok(kiln_zero(first, old));
  assert_ok(kiln_buffer_destroy(old));

  kiln_buffer shared = make_buffer(KILN_MEMORY_DEVICE, BYTES);
  assert_ok(fill_words(first, shared, WORDS, 5));
  assert_ok(kiln_event_record(first, filled));
  gate *held = gate_close(first);
  uint32_t word = 0;
  assert_ok(kiln_stream_wait(second, filled));
  assert_ok(KILN_DOWNLOAD(second, &word, shared, 0, 1));
  gate_open(held);
  assert_int_equal(word, 5);
}

TEST(streams_that_take_turns_settle_on_memory_of_their_own) {
  kiln_stream streams[] = {make_stream(), make_stream(), make_stream()};
  uint64_t before = pool_info().driver_allocations;
  gate *held = gate_close(streams[0]);
  for (uint32_t i = 0; i < 300; i++) {
    kiln_buffer temporary = make_buffer(KILN_MEMORY_DEVICE, BYTES);
    assert_ok(fill_words(streams[i % LENGTH(streams)], temporary, WORDS, i));
    assert_ok(kiln_buffer_destroy(temporary));
  }
  gate_open(held);
  assert_in_range(pool_info().driver_allocations - before, 1, LENGTH(streams));
}

TEST(no_call_waits_to_unload_a_module_or_shed_memory) {
  kiln_module module;
  assert_ok(kiln_module_create(rig.context, KILN_MODULE_DESC(.source = step_source), &module));
  use_a_new_buffer(rig.stream, 0);
  kiln_stream slow = make_stream();
  gate *held = gate_close(slow);
  assert_ok(kiln_module_destroy(module));
  use_a_new_buffer(make_stream(), 1);
  assert_ok(kiln_stream_sync(rig.stream));
  for (uint64_t bytes = MIB(64); bytes < MIB(128); bytes += MIB(12)) {
    kiln_buffer growing = make_buffer(KILN_MEMORY_DEVICE, bytes);
    assert_ok(fill_words(slow, growing, 1, 0));
    assert_ok(kiln_buffer_destroy(growing));
  }
  gate_open(held);

  assert_ok(kiln_context_sync(rig.context));
  kiln_pool_info info = pool_info();
  assert_true(info.idle_bytes <= MIB(256) || info.idle_bytes <= 2 * info.peak_used_bytes);
}

int main(int argc, char **argv) {
  return RUN_ON_DEVICES(argc, argv, DEVICE_TEST(reuse_waits_for_no_work_from_before_or_after_the_destroy),
                        DEVICE_TEST(an_event_is_all_that_a_second_stream_waits_for),
                        DEVICE_TEST(streams_that_take_turns_settle_on_memory_of_their_own),
                        DEVICE_TEST(no_call_waits_to_unload_a_module_or_shed_memory));
}
