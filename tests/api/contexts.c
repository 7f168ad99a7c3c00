/* Contexts: what they wait for and what they own. */
#include "support.h"

#include <stdatomic.h>

static void note_slowly(kiln_status status, void *ran) {
  pause_briefly();
  *(atomic_bool *)ran = status == KILN_OK;
}

/* Slow work on a stream that is destroyed at once. */
static atomic_bool *queue_orphan(void) {
  atomic_bool *ran = scratch(sizeof *ran);
  kiln_stream stream = make_stream();
  assert_ok(kiln_stream_add_callback(stream, note_slowly, ran));
  assert_ok(kiln_stream_destroy(stream));
  return ran;
}

TEST(sync_waits_for_destroyed_streams_too) {
  atomic_bool *ran = queue_orphan();
  assert_ok(kiln_context_sync(rig.context));
  assert_true(*ran);
}

TEST(destroy_waits) {
  atomic_bool *ran = queue_orphan();
  assert_ok(kiln_context_destroy(rig.context));
  assert_true(*ran);
  assert_bad_handle(kiln_stream_sync(rig.stream));
}

TEST(reset_waits_empties_the_pool_and_keeps_the_handles) {
  make_words(1000, 1);
  assert_ok(kiln_buffer_destroy(make_buffer(KILN_MEMORY_HOST, 4096)));
  start_recording(make_graph());
  atomic_bool *ran = queue_orphan();

  assert_ok(kiln_context_reset(rig.context));
  assert_true(*ran);
  assert_int_equal(pool_info().used_bytes + pool_info().idle_bytes, 0);
  assert_int_equal(kiln_context_stream(rig.context).id, rig.stream.id);
  assert_words(make_words(1000, 2), 1000, 2);
}

TEST(its_own_stream_cannot_be_destroyed) {
  assert_invalid(kiln_stream_destroy(rig.stream), "own stream");
  assert_ok(kiln_stream_sync(rig.stream));
}

TEST(one_context_outlives_another_on_the_same_device) {
  kiln_buffer buffer = make_words(100, 9);
  kiln_context other = make_context();
  assert_ok(kiln_context_reset(other));
  assert_ok(kiln_context_destroy(other));
  assert_words(buffer, 100, 9);
}

TEST(destroy_copes_with_objects_in_every_state) {
  kiln_kernel step = make_step();
  kiln_buffer words = make_words(64, 1);
  kiln_graph queued = make_graph(), recording = make_graph();
  assert_ok(KILN_LAUNCH(start_recording(queued), step, kiln_threads(64), words, 1));
  assert_ok(kiln_graph_finish(queued));
  assert_ok(kiln_graph_launch(make_stream(), queued));
  kiln_stream recorder = start_recording(recording);
  assert_ok(kiln_zero(recorder, words));
  assert_ok(kiln_event_record(make_stream(), make_event()));
  assert_ok(kiln_zero(make_stream(), make_buffer(KILN_MEMORY_HOST, 4096)));
  assert_ok(kiln_context_destroy(rig.context));
  assert_bad_handle(kiln_zero(recorder, words));
}

TEST(every_way_of_waiting_waits) {
  for (kiln_wait wait = KILN_WAIT_DEFAULT; wait <= KILN_WAIT_SPIN_THEN_SLEEP; wait++) {
    kiln_context context;
    kiln_event event;
    assert_ok(kiln_context_create(KILN_CONTEXT_DESC(.device = rig.device->id, .wait = wait), &context));
    assert_ok(kiln_event_create(context, &event));
    kiln_stream stream = kiln_context_stream(context);
    atomic_bool *ran = scratch(2 * sizeof *ran);
    assert_ok(kiln_stream_add_callback(stream, note_slowly, &ran[0]));
    assert_ok(kiln_stream_sync(stream));
    assert_true(ran[0]);
    assert_ok(kiln_stream_add_callback(stream, note_slowly, &ran[1]));
    assert_ok(kiln_event_record(stream, event));
    assert_ok(kiln_event_sync(event));
    assert_true(ran[1]);

    kiln_buffer word;
    uint32_t seven = 7, got = 0;
    assert_ok(KILN_ALLOC(context, uint32_t, 1, &word));
    assert_ok(kiln_stream_add_callback(stream, note_slowly, &ran[1]));
    assert_ok(kiln_fill(stream, word, 0, sizeof seven, &seven, sizeof seven));
    assert_ok(kiln_download(stream, &got, word, 0, sizeof got));
    assert_int_equal(got, seven);
    assert_ok(kiln_context_destroy(context));
  }
}

TEST(memory_counts_what_the_pool_holds) {
  uint64_t before, after, total;
  assert_ok(kiln_context_memory(rig.context, NULL, NULL));
  assert_ok(kiln_context_memory(rig.context, &before, &total));
  assert_in_range(before, 1, total);
  assert_in_range(total, rig.device->memory_bytes / 2, rig.device->memory_bytes);

  require(!rig.cuda); /* where other processes change the answer */
  assert_ok(kiln_buffer_destroy(make_buffer(KILN_MEMORY_DEVICE, MIB(8))));
  assert_ok(kiln_context_memory(rig.context, &after, NULL));
  assert_true(after <= before - MIB(8));
}

int main(int argc, char **argv) {
  return RUN_ON_DEVICES(argc, argv, DEVICE_TEST(sync_waits_for_destroyed_streams_too), DEVICE_TEST(destroy_waits),
                        DEVICE_TEST(reset_waits_empties_the_pool_and_keeps_the_handles),
                        DEVICE_TEST(its_own_stream_cannot_be_destroyed),
                        DEVICE_TEST(one_context_outlives_another_on_the_same_device),
                        DEVICE_TEST(destroy_copes_with_objects_in_every_state), DEVICE_TEST(every_way_of_waiting_waits),
                        DEVICE_TEST(memory_counts_what_the_pool_holds));
}
