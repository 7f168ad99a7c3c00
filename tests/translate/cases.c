#include "cases.h"

#include <glob.h>
#include <inttypes.h>

#include "test.h"

void for_each_case(bool (*check)(const char *path)) {
  glob_t found;
  assert_int_equal(glob("tests/translate/cases/*.cl", 0, NULL, &found), 0);
  int failures = 0;
  for (size_t i = 0; i < found.gl_pathc; i++) failures += !check(found.gl_pathv[i]);
  globfree(&found);
  assert_int_equal(failures, 0);
}

kiln_grid case_grid(void) { return kiln_blocks_3d(2, 1, 2, 4, 2, 1); }

const int *case_input(void) {
  static int input[CASE_INPUTS];
  for (int i = 0; i < CASE_INPUTS; i++) input[i] = i;
  return input;
}

static kiln_status launch_case(kiln_context context, const char *path, struct notes *notes) {
  kiln_stream stream = kiln_context_stream(context);
  kiln_module module;
  kiln_kernel kernel;
  kiln_kernel_info info = {.struct_size = sizeof info};
  kiln_buffer out, in;
  KILN_TRY(kiln_module_create(context, KILN_MODULE_DESC(.path = path, .options = KILN_LIST("-w")), &module));
  KILN_TRY(kiln_kernel_find(module, "run", &kernel));
  KILN_TRY(kiln_kernel_describe(kernel, &info));
  KILN_TRY(KILN_ALLOC(context, struct notes, 1, &out));
  KILN_TRY(KILN_ALLOC(context, int, CASE_INPUTS, &in));
  KILN_TRY(kiln_zero(stream, out));
  KILN_TRY(kiln_upload(stream, in, 0, case_input(), CASE_INPUTS * sizeof(int)));
  kiln_arg local = kiln_arg_shared(CASE_LOCAL_BYTES),
           args[] = {kiln_arg_buffer(out), kiln_arg_buffer(in), local, local};
  KILN_TRY(kiln_launch(stream, kernel, case_grid(), args, info.parameter_count));
  return kiln_download(stream, notes, out, 0, sizeof *notes);
}

bool run_case(kiln_context context, const char *path, struct notes *notes) {
  if (launch_case(context, path, notes) == KILN_OK) return true;
  print_error("%s: %s\n", path, kiln_error_message());
  return false;
}

static bool compare(const char *path, int item, const int64_t *got, const int64_t *want) {
  bool right = got[0] != 0;
  if (!right) print_error("%s: item %d noted nothing\n", path, item);
  for (int i = 0; i < WORDS_PER_ITEM; i += 2) {
    if (got[i] < 0) print_error("%s:%" PRId64 ": doesn't hold for item %d\n", path, -got[i], item);
    else if (got[i] != want[i] || got[i + 1] != want[i + 1])
      print_error("%s:%" PRId64 ": item %d noted %" PRId64 ", and the reference %" PRId64 " at line %" PRId64 "\n",
                  path, got[i], item, got[i + 1], want[i + 1], want[i]);
    else continue;
    right = false;
  }
  return right;
}

bool notes_are_right(const char *path, const struct notes *notes) {
  static struct notes reference;
  kiln_context cpu;
  if (kiln_context_create(KILN_CONTEXT_DESC(.device = "cpu"), &cpu) == KILN_OK) {
    bool ran = run_case(cpu, path, &reference);
    assert_ok(kiln_context_destroy(cpu));
    if (!ran) return false;
  } else {
    print_message("%s: there is no OpenCL CPU device to compare with, so only EXPECTs count\n", path);
    reference = *notes;
  }
  for (int item = 0; item < CASE_ITEMS; item++)
    if (!compare(path, item, notes->words[item], reference.words[item])) return false;
  return true;
}
