/* Exits and kernel faults, each in a process of its own. */
#include "support.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

enum { OWN_STATUS = 42 };

/* Threads, pinned memory, a graph and queued work all exist when the process ends. */
static void leave_everything_busy(void) {
  kiln_kernel step = make_step();
  kiln_buffer buffer = make_buffer_of(noise(MIB(8), 1), MIB(8));
  kiln_graph graph = make_graph();
  assert_ok(KILN_LAUNCH(start_recording(graph), step, kiln_threads(1), buffer, 1));
  assert_ok(kiln_graph_finish(graph));
  assert_ok(kiln_graph_launch(rig.stream, graph));
  assert_ok(kiln_stream_sync(rig.stream));
  assert_ok(kiln_copy(make_stream(), make_buffer(KILN_MEMORY_HOST, 4096), 0, buffer, 0, 4096));
}

static void destroy_at_exit(void) {
  if (kiln_context_destroy(rig.context) != KILN_OK) _exit(1);
}

TEST(exits_are_silent_and_keep_their_status) {
  for (const char *const *role = KILN_LIST("never destroy", "early atexit", "late atexit"); *role; role++) {
    const outcome *result = run_role(*role, NULL);
    assert_string_equal(result->output, "");
    assert_int_equal(result->status, OWN_STATUS);
  }
}

struct verdict {
  atomic_int runs, status;
};

static void note_verdict(kiln_status status, void *user) {
  struct verdict *verdict = user;
  verdict->status = (int)status;
  verdict->runs++;
}

static void hold_back(kiln_status status, void *user) {
  (void)status, (void)user;
  pause_briefly();
}

static int fault_and_clean_up(void) {
  kiln_kernel crash = make_kernel("kernel void store_to_null(global uint *p) { *p = 1; }", "store_to_null");
  kiln_buffer buffer = make_buffer_of(noise(MIB(8), 1), MIB(8)), host = make_buffer(KILN_MEMORY_HOST, 64);
  kiln_context other = make_context();
  kiln_stream stream = make_stream();
  kiln_event event = make_event();
  kiln_graph graph = make_graph();
  struct verdict *verdict = scratch(sizeof *verdict);

  assert_ok(kiln_stream_add_callback(stream, hold_back, NULL));
  assert_ok(KILN_LAUNCH(stream, crash, kiln_threads(1), kiln_arg_null()));
  bool queued = kiln_stream_add_callback(stream, note_verdict, verdict) == KILN_OK;
  assert_lost(kiln_stream_sync(stream), "store_to_null");
  assert_int_not_equal(kiln_error_native(), 0);
  assert_lost(kiln_zero(rig.stream, buffer), "store_to_null");
  assert_lost(kiln_download(rig.stream, scratch(MIB(8)), buffer, 0, MIB(8)), "store_to_null");
  assert_lost(kiln_event_record(stream, event), "store_to_null");
  assert_lost(kiln_context_sync(other), "store_to_null");
  assert_lost(kiln_context_create(NULL, &(kiln_context){0}), "store_to_null");

  assert_ok(kiln_buffer_destroy(buffer));
  assert_ok(kiln_buffer_destroy(host));
  assert_ok(kiln_graph_destroy(graph));
  assert_ok(kiln_event_destroy(event));
  assert_ok(kiln_stream_destroy(stream));
  kiln_context_reset(rig.context);
  assert_lost(kiln_context_sync(rig.context), "store_to_null");
  assert_ok(kiln_context_destroy(other));
  assert_ok(kiln_context_destroy(rig.context));
  assert_int_equal(verdict->runs, queued);
  if (queued) assert_int_equal(verdict->status, KILN_ERROR_DEVICE_LOST);
  return 0;
}

/* On a CPU device the same store ends the process. */
TEST(a_fault_names_the_kernel_and_cleaning_up_succeeds) {
  require(rig.gpu);
  assert_role_passes("fault", NULL);
}

int main(int argc, char **argv) {
  const char *role = argc == 3 ? argv[2] : "";
  if (!strcmp(role, "early atexit")) atexit(destroy_at_exit); /* so it runs after the driver's own handlers */
  if (is_role(argc, argv, "fault")) return fault_and_clean_up();
  if (is_role(argc, argv, role)) {
    leave_everything_busy();
    if (!strcmp(role, "late atexit")) atexit(destroy_at_exit);
    return OWN_STATUS;
  }
  return RUN_ON_DEVICES(argc, argv, DEVICE_TEST(exits_are_silent_and_keep_their_status),
                        DEVICE_TEST(a_fault_names_the_kernel_and_cleaning_up_succeeds));
}
