/* Drivers don't survive fork, and Kiln says so. */
#include "support.h"

#include <sys/wait.h>
#include <unistd.h>

enum { OWN_STATUS = 42 };

static void act_as_forked_child(kiln_buffer buffer, kiln_kernel step) {
  alarm(10);
  kiln_context context;
  assert_lost(kiln_zero(rig.stream, buffer), "fork");
  assert_lost(kiln_download(rig.stream, scratch(MIB(8)), buffer, 0, MIB(8)), "fork");
  assert_lost(KILN_LAUNCH(rig.stream, step, kiln_threads(1), buffer, 1), "fork");
  assert_lost(kiln_context_sync(rig.context), "fork");
  assert_lost(kiln_context_create(NULL, &context), "fork");
  assert_lost(kiln_module_create(rig.context, KILN_MODULE_DESC(.source = step_source), &(kiln_module){0}), "fork");
  assert_ok(kiln_buffer_destroy(buffer));
  assert_ok(kiln_context_destroy(rig.context));
  _exit(OWN_STATUS);
}

static int wait_for(pid_t child) {
  int status = 0;
  assert_int_equal(waitpid(child, &status, 0), child);
  assert_true(WIFEXITED(status));
  return WEXITSTATUS(status);
}

static int fork_after_use(void) {
  kiln_kernel step = make_step();
  const void *data = noise(MIB(8), 1);
  kiln_buffer buffer = make_buffer_of(data, MIB(8));
  pause_briefly(); /* AddressSanitizer's allocator stays locked in a child if a driver's thread was using it */
  pid_t child = fork();
  if (child == 0) act_as_forked_child(buffer, step);
  assert_int_equal(wait_for(child), OWN_STATUS);
  assert_holds(buffer, data, MIB(8));
  return rig_close(NULL);
}

TEST(a_forked_child_is_told_so_and_the_parent_goes_on) { assert_role_passes("fork", NULL); }

TEST(a_fork_before_any_device_is_opened_does_no_harm) { assert_role_passes("early fork", NULL); }

int main(int argc, char **argv) {
  if (argc == 3 && !strcmp(argv[2], "early fork")) {
    assert_bad_handle(kiln_stream_sync((kiln_stream){0}));
    pid_t child = fork();
    if (child) return wait_for(child);
  }
  if (is_role(argc, argv, "fork")) return fork_after_use();
  if (is_role(argc, argv, "early fork")) {
    assert_words(make_words(4, 1), 4, 1);
    return rig_close(NULL);
  }
  return RUN_ON_DEVICES(argc, argv, DEVICE_TEST(a_forked_child_is_told_so_and_the_parent_goes_on),
                        DEVICE_TEST(a_fork_before_any_device_is_opened_does_no_harm));
}
