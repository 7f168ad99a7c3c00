/* The kernel cache: never stale, never trusted blindly, and never the cause of an error. */
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "support.h"

#define SOURCE ANSWER_CL("42")

/* This stands in for libc's, to catch a writer at its last step. */
static enum { RENAME, STOP_FIRST, FIND_DISK_FULL } on_rename;

int renameat(int from_folder, const char *from, int to_folder, const char *to) { /* NOLINT: libc's names are reserved */
  if (on_rename == STOP_FIRST) raise(SIGSTOP);
  errno = ENOSPC;
  return on_rename == FIND_DISK_FULL ? -1 : (int)syscall(SYS_renameat2, from_folder, from, to_folder, to, 0);
}

static bool cached(const kiln_module_desc *desc, int answer) {
  kiln_module module = create_module(desc);
  assert_answers(answer, module);
  return module_info(module).from_cache;
}
#define CACHED(answer, ...) cached(KILN_MODULE_DESC(__VA_ARGS__), answer)

static kiln_cache_info describe(const char *folder) {
  kiln_cache_info info = {.struct_size = sizeof info};
  assert_ok(kiln_cache_describe(folder, &info));
  return info;
}

static void set_age(const char *path, time_t seconds) {
  struct timespec then = {.tv_sec = time(NULL) - seconds};
  assert_int_equal(utimensat(AT_FDCWD, path, (struct timespec[]){then, then}, 0), 0);
}

TEST(a_second_build_is_a_hit) {
  assert_false(CACHED(42, .source = SOURCE, .flags = KILN_MODULE_NO_CACHE));
  expect_files("cache/*", 0);
  assert_false(CACHED(42, .source = SOURCE));
  use_cache_folder("cache");
  assert_true(CACHED(42, .source = SOURCE));
  assert_false(CACHED(42, .source = SOURCE, .flags = KILN_MODULE_NO_CACHE));
  struct stat folder = {0}, entry = {0};
  assert_true(stat("cache", &folder) == 0 && stat(expect_files("cache/*", 1), &entry) == 0);
  assert_int_equal((folder.st_mode | entry.st_mode) & 077, 0);
  kiln_cache_info info = describe("cache");
  assert_true(info.entries == 1 && info.bytes == (uint64_t)entry.st_size && !info.problem);
}

static void check_header_edits(const char *path, const char *answer) {
  char source[256];
  snprintf(source, sizeof source, "#include <outer.h>\n%s", answer);
  const kiln_module_desc *desc =
      KILN_MODULE_DESC(.path = path, .source = source, .options = KILN_LIST("-Ifirst", "-Isecond"));
  remove("first/outer.h");
  write_text("second/outer.h", "#include \"nested/inner.h\"\n");
  write_text("second/nested/inner.h", "#define VALUE 1\n");
  struct stat before;
  assert_int_equal(stat("second/nested/inner.h", &before), 0);
  assert_false(cached(desc, 1));
  assert_true(cached(desc, 1));

  write_text("second/nested/inner.h", "#define VALUE 2\n");
  assert_int_equal(utimensat(AT_FDCWD, "second/nested/inner.h", (struct timespec[]){before.st_atim, before.st_mtim}, 0),
                   0);
  assert_false(cached(desc, 2));
  write_text("first/outer.h", "#define VALUE 3\n");
  assert_false(cached(desc, 3));
}

TEST(a_header_that_is_edited_or_shadowed_rebuilds) {
  check_header_edits("main.cl", ANSWER_CL("VALUE"));
  if (rig.cuda) check_header_edits("main.cu", ANSWER_CU("VALUE"));
}

TEST(an_option_that_changes_rebuilds) {
  const char *source =
      rig.cuda ? "#include <more.h>\n" ANSWER_CU("VALUE + MORE") : "#include <more.h>\n" ANSWER_CL("VALUE + MORE");
  const kiln_header *headers = KILN_HEADERS({"more.h", "#define MORE 0"});
  assert_false(CACHED(1, .source = source, .headers = headers, .options = KILN_LIST("-DVALUE=1")));
  assert_true(CACHED(1, .source = source, .headers = headers, .options = KILN_LIST("-D", "VALUE=1")));
  assert_false(CACHED(2, .source = source, .headers = headers, .options = KILN_LIST("-DVALUE=2")));
  assert_false(CACHED(1, .source = source, .headers = headers, .options = KILN_LIST("-DVALUE=1", "-cl-mad-enable")));
  assert_false(CACHED(5, .source = source, .headers = KILN_HEADERS({"more.h", "#define MORE 4"}),
                      .options = KILN_LIST("-DVALUE=1")));
}

TEST(what_the_key_cannot_cover_is_not_cached) {
  assert_false(CACHED(9, .source = rig.cuda ? ANSWER_CU("sizeof __TIME__") : ANSWER_CL("sizeof __TIME__")));
  assert_false(CACHED(9, .source = rig.cuda ? ANSWER_CU("sizeof STAMP") : ANSWER_CL("sizeof STAMP"),
                      .options = KILN_LIST("-DSTAMP=__TIME__")));
  if (rig.cuda) {
    write_text("value.h", "#define VALUE 1\n");
    assert_false(CACHED(1, .source = "#define NAME \"value.h\"\n#include NAME\n" ANSWER_CU("VALUE")));
    assert_false(CACHED(1, .source = ANSWER_CU("VALUE"), .options = KILN_LIST("--pre-include=value.h", "-I.")));
  }
  expect_files("cache/*", 0);
}

TEST(a_damaged_entry_is_rebuilt) {
  assert_false(CACHED(42, .source = SOURCE));
  const char *path = expect_files("cache/*", 1);
  struct file entry = read_file(path);
  for (size_t length = 0; length < entry.length; length += entry.length / 2 + 1) {
    write_bytes(path, entry.bytes, length);
    assert_false(CACHED(42, .source = SOURCE));
  }
  entry.bytes[entry.length / 2] ^= 1;
  write_bytes(path, entry.bytes, entry.length);
  assert_false(CACHED(42, .source = SOURCE));
  assert_true(CACHED(42, .source = SOURCE));
  assert_string_equal(kiln_error_message(), "");

  assert_int_equal(rename(path, "aside"), 0);
  assert_false(CACHED(7, .source = ANSWER_CL("7")));
  assert_int_equal(rename(expect_files("cache/*", 1), path), 0);
  assert_false(CACHED(42, .source = SOURCE));
}

TEST(what_others_can_write_is_not_trusted) {
  assert_false(CACHED(42, .source = SOURCE));
  assert_int_equal(chmod(expect_files("cache/*", 1), 0666), 0);
  assert_false(CACHED(42, .source = SOURCE));
  assert_int_equal(chmod("cache", 0777), 0);
  assert_false(CACHED(42, .source = SOURCE));
  assert_contains(describe("cache").problem, "others can write to \"cache\"");
  assert_int_equal(chmod("cache", 0755), 0);
  assert_true(CACHED(42, .source = SOURCE));
  if (geteuid() != 0 || chown("cache", 1, 1) != 0) return;
  assert_false(CACHED(42, .source = SOURCE));
  assert_contains(describe("cache").problem, "another user");
}

TEST(an_unusable_folder_costs_only_time) {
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

  write_text("file", "");
  use_cache_folder("file/cache");
  assert_false(CACHED(42, .source = SOURCE));
  assert_contains(describe("file/cache").problem, "Not a directory");
  use_cache_folder("off");
  assert_false(CACHED(42, .source = SOURCE));
  expect_files("off", 0);
  assert_string_equal(kiln_error_message(), "");
}

static void run_with_no_home(void) {
  assert_false(CACHED(42, .source = SOURCE));
  assert_contains(describe(NULL).problem, "HOME");
  assert_ok(kiln_cache_clear(NULL));
}

static void run_with_small_files(void) {
  struct rlimit limit;
  assert_int_equal(getrlimit(RLIMIT_FSIZE, &limit), 0);
  assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){1024, limit.rlim_max}), 0);
  assert_contains(describe("cache").problem, "too large");
  assert_int_equal(setrlimit(RLIMIT_FSIZE, &limit), 0);
}

TEST(no_home_and_a_limit_on_files_are_survived) {
  assert_role_passes("no home", KILN_LIST("HOME=", "XDG_CACHE_HOME=", "KILN_CACHE_DIR=", "POCL_CACHE_DIR=pocl"));
  assert_role_passes("small files", NULL);
}

TEST(the_least_recently_used_go_first) {
  assert_false(CACHED(1, .source = ANSWER_CL("1")));
  const char *first = expect_files("cache/*", 1);
  set_age(first, 300);
  const char *large = "cache/0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef.kiln-cache";
  write_text(large, "");
  assert_int_equal(truncate(large, describe("cache").limit_bytes - describe("cache").bytes), 0);
  set_age(large, 200);
  write_text("cache/notes.txt", "not the cache's");
  set_age("cache/notes.txt", 400);

  assert_true(CACHED(1, .source = ANSWER_CL("1")));
  assert_false(CACHED(2, .source = ANSWER_CL("2")));
  expect_files(large, 0);
  assert_int_equal(describe("cache").entries, 2);
  assert_ok(kiln_cache_clear("cache"));
  assert_string_equal(expect_files("cache/*", 1), "cache/notes.txt");
}

static pid_t start_role(const char *role) {
  char device[64];
  snprintf(device, sizeof device, "KILN_DEVICE=%s", rig.device->id);
  pid_t child;
  char program[4096] = "";
  assert_true(readlink("/proc/self/exe", program, sizeof program - 1) > 0);
  char *arguments[] = {"env", device, "KILN_CACHE_DIR=cache", program, "--role", (char *)role, NULL};
  assert_int_equal(posix_spawnp(&child, "env", NULL, NULL, arguments, environ), 0);
  return child;
}

TEST(cold_processes_pass_one_that_stopped_while_writing) {
  pid_t stopped = start_role("stop"), others[15];
  int status, failures = 0;
  assert_int_equal(waitpid(stopped, &status, WUNTRACED), stopped);
  assert_true(WIFSTOPPED(status));
  for (size_t i = 0; i < LENGTH(others); i++) others[i] = start_role("build");
  for (size_t i = 0; i < LENGTH(others); i++) failures += waitpid(others[i], &status, 0) < 0 || status != 0;
  kill(stopped, SIGKILL);
  waitpid(stopped, &status, 0);
  assert_int_equal(failures, 0);
  assert_true(CACHED(42, .source = SOURCE));
  assert_int_equal(describe("cache").entries, 1);

  set_age(expect_files("cache/*.partial", 1), 7200);
  assert_false(CACHED(7, .source = ANSWER_CL("7")));
  expect_files("cache/*.partial", 0);
}

static int is_nvrtc(struct dl_phdr_info *library, size_t bytes, void *unused) {
  (void)bytes, (void)unused;
  return strstr(library->dlpi_name, "libnvrtc") != NULL;
}

static void run_warm(void) {
  assert_true(CACHED(42, .source = SOURCE));
  assert_true(CACHED(42, .source = ANSWER_CU("42")));
  assert_false(dl_iterate_phdr(is_nvrtc, NULL));
}

/* The dynamic linker loads what it finds, so NVRTC is named by its path. */
TEST(a_hit_does_not_load_nvrtc) {
  require(rig.cuda);
  assert_false(CACHED(42, .source = SOURCE));
  assert_false(CACHED(42, .source = ANSWER_CU("42")));
  assert_true(dl_iterate_phdr(is_nvrtc, NULL));
  char nvrtc[4200];
  snprintf(nvrtc, sizeof nvrtc, "KILN_NVRTC_LIBRARY=%s", kiln_backend_at(0)->compiler);
  assert_role_passes("warm", KILN_LIST("KILN_CACHE_DIR=cache", nvrtc));
}

static void run_build(void) { CACHED(42, .source = SOURCE); }

static void run_stopping(void) {
  on_rename = STOP_FIRST;
  run_build();
}

int main(int argc, char **argv) {
  static const struct {
    const char *name;
    void (*run)(void);
  } roles[] = {{"no home", run_with_no_home},
               {"small files", run_with_small_files},
               {"build", run_build},
               {"stop", run_stopping},
               {"warm", run_warm}};
  for (size_t i = 0; i < LENGTH(roles); i++) {
    if (!is_role(argc, argv, roles[i].name)) continue;
    roles[i].run();
    return rig_close(NULL);
  }
  return RUN_ON_DEVICES(
      argc, argv, FOLDER_TEST(a_second_build_is_a_hit), FOLDER_TEST(a_header_that_is_edited_or_shadowed_rebuilds),
      FOLDER_TEST(an_option_that_changes_rebuilds), FOLDER_TEST(what_the_key_cannot_cover_is_not_cached),
      FOLDER_TEST(a_damaged_entry_is_rebuilt), FOLDER_TEST(what_others_can_write_is_not_trusted),
      FOLDER_TEST(an_unusable_folder_costs_only_time), FOLDER_TEST(no_home_and_a_limit_on_files_are_survived),
      FOLDER_TEST(the_least_recently_used_go_first), FOLDER_TEST(cold_processes_pass_one_that_stopped_while_writing),
      FOLDER_TEST(a_hit_does_not_load_nvrtc));
}
