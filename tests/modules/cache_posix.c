/* The kernel cache among POSIX's owners, modes, limits and signals. */
#include <errno.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cache_support.h"

/* This stands in for libc's, to catch a writer at its last step. */
static enum { RENAME, STOP_FIRST, FIND_DISK_FULL } on_rename;

int renameat(int from_folder, const char *from, int to_folder, const char *to) { /* NOLINT: libc's names are reserved */
  if (on_rename == STOP_FIRST) raise(SIGSTOP);
  errno = ENOSPC;
  return on_rename == FIND_DISK_FULL ? -1 : (int)syscall(SYS_renameat2, from_folder, from, to_folder, to, 0);
}

TEST(it_is_for_its_owner_alone) {
  assert_false(CACHED(42, .source = SOURCE));
  struct stat folder = {0}, entry = {0};
  assert_true(stat("cache", &folder) == 0 && stat(expect_files("cache/*", 1), &entry) == 0);
  assert_int_equal((folder.st_mode | entry.st_mode) & 077, 0);
  if (geteuid() != 0 || chown("cache", 1, 1) != 0) return;
  assert_false(CACHED(42, .source = SOURCE));
  assert_contains(describe("cache").problem, "another user");
}

TEST(a_folder_that_cannot_be_written_costs_only_time) {
  on_rename = FIND_DISK_FULL;
  bool hit = CACHED(42, .source = SOURCE);
  kiln_cache_info full = describe("cache");
  on_rename = RENAME;
  assert_false(hit);
  assert_contains(full.problem, "No space left");
  expect_files("cache/*", 0);

  assert_false(CACHED(42, .source = SOURCE));
  assert_int_equal(chmod("cache", 0500), 0);
  assert_true(CACHED(42, .source = SOURCE));
  assert_false(CACHED(7, .source = ANSWER_CL("7")));
  if (geteuid() != 0) assert_contains(describe("cache").problem, "Permission denied");
  assert_int_equal(chmod("cache", 0700), 0);
  assert_string_equal(kiln_error_message(), "");
}

static void run_with_small_files(void) {
  struct rlimit limit;
  assert_int_equal(getrlimit(RLIMIT_FSIZE, &limit), 0);
  assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){1024, limit.rlim_max}), 0);
  assert_contains(describe("cache").problem, "too large");
  assert_int_equal(setrlimit(RLIMIT_FSIZE, &limit), 0);
}

TEST(a_limit_on_files_is_survived) { assert_role_passes("small files", NULL); }

static void run_stopping(void) {
  on_rename = STOP_FIRST;
  CACHED(42, .source = SOURCE);
}

TEST(a_process_that_stopped_while_writing_holds_up_nobody) {
  pid_t stopped = (pid_t)start_role("stop", KILN_LIST("KILN_CACHE_DIR=cache"), NULL);
  int status;
  assert_int_equal(waitpid(stopped, &status, WUNTRACED), stopped);
  assert_true(WIFSTOPPED(status));
  bool hit = CACHED(42, .source = SOURCE);
  kill(stopped, SIGKILL);
  child_wait(stopped);
  assert_false(hit);
  assert_true(CACHED(42, .source = SOURCE));
  assert_int_equal(describe("cache").entries, 1);

  set_age(expect_files("cache/*.partial", 1), 7200);
  assert_false(CACHED(7, .source = ANSWER_CL("7")));
  expect_files("cache/*.partial", 0);
}

int main(int argc, char **argv) {
  if (is_role(argc, argv, "small files")) run_with_small_files();
  else if (is_role(argc, argv, "stop")) run_stopping();
  else
    return RUN_ON_DEVICES(argc, argv, FOLDER_TEST(it_is_for_its_owner_alone),
                          FOLDER_TEST(a_folder_that_cannot_be_written_costs_only_time),
                          FOLDER_TEST(a_limit_on_files_is_survived),
                          FOLDER_TEST(a_process_that_stopped_while_writing_holds_up_nobody));
  return rig_close(NULL);
}
