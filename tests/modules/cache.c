/* The kernel cache: never stale, never trusted blindly, and never the cause of an error. */
#include <unistd.h>

#include "cache_support.h"

TEST(a_second_build_is_a_hit) {
  assert_false(CACHED(42, .source = SOURCE, .flags = KILN_MODULE_NO_CACHE));
  expect_files("cache/*", 0);
  assert_false(CACHED(42, .source = SOURCE));
  use_cache_folder("cache");
  assert_true(CACHED(42, .source = SOURCE));
  assert_false(CACHED(42, .source = SOURCE, .flags = KILN_MODULE_NO_CACHE));
  kiln_cache_info info = describe("cache");
  assert_true(info.entries == 1 && info.bytes == read_file(expect_files("cache/*", 1)).length && !info.problem);
}

static void check_header_edits(const char *path, const char *answer) {
  char source[256];
  snprintf(source, sizeof source, "#include <outer.h>\n%s", answer);
  const kiln_module_desc *desc =
      KILN_MODULE_DESC(.path = path, .source = source, .options = KILN_LIST("-Ifirst", "-Isecond"));
  remove("first/outer.h");
  write_text("second/outer.h", "#include \"nested/inner.h\"\n");
  write_text("second/nested/inner.h", "#define VALUE 1\n");
  const int64_t same_time = 1700000000;
  assert_true(set_file_time("second/nested/inner.h", same_time));
  assert_false(cached(desc, 1));
  assert_true(cached(desc, 1));

  write_text("second/nested/inner.h", "#define VALUE 2\n");
  assert_true(set_file_time("second/nested/inner.h", same_time));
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
  assert_true(let_everyone_write(expect_files("cache/*", 1), true));
  assert_false(CACHED(42, .source = SOURCE));
  assert_true(let_everyone_write("cache", true));
  assert_false(CACHED(42, .source = SOURCE));
  assert_contains(describe("cache").problem, "others can write to \"cache\"");
  assert_true(let_everyone_write("cache", false));
  assert_true(CACHED(42, .source = SOURCE));
}

TEST(an_unusable_folder_costs_only_time) {
  write_text("file", "");
  use_cache_folder("file/cache");
  assert_false(CACHED(42, .source = SOURCE));
  assert_contains(describe("file/cache").problem, on_windows ? "can't create" : "Not a directory");
  use_cache_folder("off");
  assert_false(CACHED(42, .source = SOURCE));
  expect_files("off", 0);
  assert_string_equal(kiln_error_message(), "");
}

static void run_with_no_home(void) {
  assert_false(CACHED(42, .source = SOURCE));
  assert_contains(describe(NULL).problem, on_windows ? "LOCALAPPDATA" : "HOME");
  assert_ok(kiln_cache_clear(NULL));
}

TEST(having_no_home_is_survived) {
  assert_role_passes("no home",
                     KILN_LIST("HOME=", "XDG_CACHE_HOME=", "LOCALAPPDATA=", "KILN_CACHE_DIR=", "POCL_CACHE_DIR=pocl"));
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

TEST(cold_processes_share_a_folder) {
  intptr_t children[15];
  size_t count = on_windows ? 3 : LENGTH(children); /* a process takes seconds to start under Wine */
  for (size_t i = 0; i < count; i++) children[i] = start_role("build", KILN_LIST("KILN_CACHE_DIR=cache"), NULL);
  for (size_t i = 0; i < count; i++) assert_int_equal(child_wait(children[i]), 0);
  assert_true(CACHED(42, .source = SOURCE));
  expect_files("cache/*", 1);
}

static void run_warm(void) {
  assert_true(CACHED(42, .source = SOURCE));
  assert_true(CACHED(42, .source = ANSWER_CU("42")));
  assert_false(has_loaded_library("nvrtc"));
}

/* The dynamic linker loads what it finds, so NVRTC is named by its path. */
TEST(a_hit_does_not_load_nvrtc) {
  require(rig.cuda);
  assert_false(CACHED(42, .source = SOURCE));
  assert_false(CACHED(42, .source = ANSWER_CU("42")));
  assert_true(has_loaded_library("nvrtc"));
  char nvrtc[4200];
  snprintf(nvrtc, sizeof nvrtc, "KILN_NVRTC_LIBRARY=%s", kiln_backend_at(0)->compiler);
  assert_role_passes("warm", KILN_LIST("KILN_CACHE_DIR=cache", nvrtc));
}

static void run_build(void) { CACHED(42, .source = SOURCE); }

int main(int argc, char **argv) {
  static const struct {
    const char *name;
    void (*run)(void);
  } roles[] = {{"no home", run_with_no_home}, {"build", run_build}, {"warm", run_warm}};
  for (size_t i = 0; i < LENGTH(roles); i++) {
    if (!is_role(argc, argv, roles[i].name)) continue;
    roles[i].run();
    return rig_close(NULL);
  }
  return RUN_ON_DEVICES(
      argc, argv, FOLDER_TEST(a_second_build_is_a_hit), FOLDER_TEST(a_header_that_is_edited_or_shadowed_rebuilds),
      FOLDER_TEST(an_option_that_changes_rebuilds), FOLDER_TEST(what_the_key_cannot_cover_is_not_cached),
      FOLDER_TEST(a_damaged_entry_is_rebuilt), FOLDER_TEST(what_others_can_write_is_not_trusted),
      FOLDER_TEST(an_unusable_folder_costs_only_time), FOLDER_TEST(having_no_home_is_survived),
      FOLDER_TEST(the_least_recently_used_go_first), FOLDER_TEST(cold_processes_share_a_folder),
      FOLDER_TEST(a_hit_does_not_load_nvrtc));
}
