#include "cases.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "test.h"

const char *const *case_options(const char *path) {
  static const char *const options[] = {"-cl-std=CL2.0", "-w", NULL};
  return strstr(path, VERSION_2_CASES) || strstr(path, NVIDIA_CASES) ? options : options + 1;
}

void for_each_case(const char *folder, bool (*check)(const char *path)) {
  char pattern[64];
  snprintf(pattern, sizeof pattern, "tests/translate/%s/*.cl", folder);
  struct file_list found = list_files(pattern);
  assert_true(found.count > 0);
  int failures = 0;
  for (size_t i = 0; i < found.count; i++) failures += !check(found.paths[i]);
  file_list_free(&found);
  assert_int_equal(failures, 0);
}

kiln_grid case_grid(void) { return kiln_blocks_3d(2, 1, 2, 4, 2, 1); }

const int *case_input(void) {
  static int input[CASE_INPUTS];
  for (int i = 0; i < CASE_INPUTS; i++) input[i] = i;
  return input;
}

static kiln_status launch_case(kiln_context context, const kiln_module_desc *desc, struct notes *notes) {
  kiln_stream stream = kiln_context_stream(context);
  kiln_module module;
  kiln_kernel kernel;
  kiln_kernel_info info = {.struct_size = sizeof info};
  kiln_buffer out, in;
  KILN_TRY(kiln_module_create(context, desc, &module));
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

bool run_case_from(kiln_context context, const kiln_module_desc *desc, struct notes *notes) {
  if (launch_case(context, desc, notes) == KILN_OK) return true;
  print_error("%s: %s\n", desc->path, kiln_error_message());
  return false;
}

bool run_case(kiln_context context, const char *path, struct notes *notes) {
  return run_case_from(context, KILN_MODULE_DESC(.path = path, .options = case_options(path)), notes);
}

/* NAME.expected has a row for each NOTE that is reached, in order: what each work-item notes, or one value for all. */
static FILE *open_expected(const char *path, const char *mode) {
  char name[256];
  snprintf(name, sizeof name, "%.*s.expected", (int)(strlen(path) - strlen(".cl")), path);
  return fopen(name, mode);
}

struct values {
  struct note of[CASE_ITEMS][NOTES_PER_ITEM];
  int rows;
};

/* Sets the NOTEs apart from the EXPECTs, and gives whether all of those held. */
static bool gather_values(const char *path, const struct notes *notes, struct values *values) {
  memset(values, 0, sizeof *values);
  for (int item = 0; item < CASE_ITEMS; item++) {
    const struct note *first = notes->of[item];
    bool held = first->line != 0;
    if (!held) print_error("%s: item %d noted nothing\n", path, item);
    int row = 0;
    for (const struct note *note = first; note < first + NOTES_PER_ITEM && note->line; note++) {
      if (note->line > 0) values->of[item][row++] = *note;
      if (note->line > 0 || note->value) continue;
      print_error("%s:%" PRId64 ": doesn't hold for item %d\n", path, -note->line, item);
      held = false;
    }
    if (!held) return false;
    if (row > values->rows) values->rows = row;
  }
  return true;
}

static bool row_matches(const char *path, const struct values *values, int row, char *text) {
  int64_t expected = 0;
  for (int item = 0; item < CASE_ITEMS; item++) {
    if (*text != '\n') expected = strtoll(text, &text, 10);
    const struct note *note = &values->of[item][row];
    if (note->value == expected) continue;
    print_error("%s:%" PRId64 ": item %d noted %" PRId64 ", and row %d expects %" PRId64 "\n", path, note->line, item,
                note->value, row + 1, expected);
    return false;
  }
  return true;
}

bool notes_are_right(const char *path, const struct notes *notes) {
  static struct values values;
  if (!gather_values(path, notes, &values)) return false;
  FILE *file = open_expected(path, "r");
  char text[CASE_ITEMS * 24];
  bool right = true;
  int rows = 0;
  for (; file && rows < NOTES_PER_ITEM && fgets(text, sizeof text, file); rows++)
    right &= row_matches(path, &values, rows, text);
  if (file) fclose(file);
  if (rows != values.rows) print_error("%s: %d values were noted, and %d are expected\n", path, values.rows, rows);
  return right && rows == values.rows;
}

bool record_notes(const char *path, const struct notes *notes) {
  static struct values values;
  if (!gather_values(path, notes, &values)) return false;
  if (!values.rows) return true;
  FILE *file = open_expected(path, "wb");
  assert_non_null(file);
  for (int row = 0; row < values.rows; row++) {
    bool all_agree = true;
    for (int item = 0; item < CASE_ITEMS; item++) all_agree &= values.of[item][row].value == values.of[0][row].value;
    for (int item = 0; item < (all_agree ? 1 : CASE_ITEMS); item++)
      fprintf(file, "%s%" PRId64, item ? " " : "", values.of[item][row].value);
    fputc('\n', file);
  }
  return fclose(file) == 0;
}
