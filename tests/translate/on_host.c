/* Each case, translated and run on the host. */
#include <stdio.h>
#include <unistd.h>

#include "cases.h"
#include "host.h"
#include "printing.h"
#include "test.h"

static host_kernel *build(const char *path, const char *source, const char *const *options) {
  struct translation translation;
  if (translate_source(path, source, options, &translation) != KILN_OK) {
    print_error("%s\n", kiln_error_message());
    return NULL;
  }
  void *program = host_build(&translation);
  return program ? host_find(program, "run") : NULL;
}

static bool runs_right(const char *path) {
  static _Alignas(128) int input[CASE_INPUTS];
  static struct notes notes;
  host_kernel *kernel = build(path, NULL, case_options(path));
  if (!kernel) return false;
  memset(&notes, 0, sizeof notes);
  void *out = &notes, *in = memcpy(input, case_input(), sizeof input);
  uint32_t offsets[] = {0, round_up(CASE_LOCAL_BYTES, SHARED_ALIGNMENT)};
  kiln_grid grid = case_grid();
  kernel(&grid, (void *[]){&out, &in, &offsets[0], &offsets[1]});
  return notes_are_right(path, &notes);
}

TEST(every_case) {
  for_each_case(PORTABLE_CASES, runs_right);
  for_each_case(VERSION_2_CASES, runs_right);
}

TEST(threads_beyond_the_extent_do_nothing) {
  host_kernel *kernel = build("k.cl",
                              "kernel void run(global int *cells) {"
                              "  cells[get_global_id(1) * 8 + get_global_id(0)] += get_global_size(0) * get_work_dim();"
                              "}",
                              NULL);
  assert_non_null(kernel);
  int cells[4][8] = {0};
  void *address = cells;
  kernel(&(kiln_grid){.dimensions = 2, .threads = {5, 3}, .block = {4, 2}}, (void *[]){&address});
  for (int y = 0; y < 4; y++)
    for (int x = 0; x < 8; x++) assert_int_equal(cells[y][x], x < 5 && y < 3 ? 10 : 0);
}

TEST(printing) {
  host_kernel *kernel = build("k.cl", printing_source, NULL);
  assert_non_null(kernel);
  FILE *capture = tmpfile();
  int console = dup(STDOUT_FILENO);
  fflush(stdout);
  dup2(fileno(capture), STDOUT_FILENO);
  kiln_grid grid = kiln_blocks(1, 1);
  kernel(&grid, (void *[]){&(int){7}});
  fflush(stdout);
  dup2(console, STDOUT_FILENO);

  char printed[1024] = "";
  assert_true(pread(fileno(capture), printed, sizeof printed - 1, 0) > 0);
  fclose(capture);
  assert_string_equal(printed, printing_output);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_case), cmocka_unit_test(threads_beyond_the_extent_do_nothing), cmocka_unit_test(printing)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
