/* Builds the kernel of `kiln run`, runs it, and saves what it wrote. */
#include "run.h"

#include "image.h"
#include "os/output_file.h"
#include "sources.h"
#include "timing.h"

#include <string.h>

/* ---- The kernel ---- */

int open_context(const struct arguments *arguments, kiln_adapt adapt, struct run *run) {
  TRY_KILN(kiln_context_create(KILN_CONTEXT_DESC(.device = option_value(arguments, "--device"), .adapt = adapt),
                               &run->context));
  run->stream = kiln_context_stream(run->context);
  return EXIT_SUCCESS;
}

kiln_status build_kernel(const struct arguments *arguments, const char *const *options, struct run *run) {
  const char *path = arguments->operands[0], *name = arguments->operands[1];
  const char *const *templates = KILN_LIST(name);
  KILN_TRY(kiln_module_create(run->context,
                              KILN_MODULE_DESC(.path = path, .source = run->source, .source_bytes = run->source_bytes,
                                               .options = options, .kernels = strchr(name, '<') ? templates : NULL),
                              &run->module));
  run->module_info.struct_size = sizeof run->module_info;
  KILN_TRY(kiln_module_describe(run->module, &run->module_info));
  KILN_TRY(kiln_kernel_find(run->module, name, &run->kernel));
  run->kernel_info.struct_size = sizeof run->kernel_info;
  return kiln_kernel_describe(run->kernel, &run->kernel_info);
}

int check_outputs(const struct run *run) {
  struct sources sources = {run->module_info.files, run->module_info.may_read_others};
  for (size_t i = 0; i < run->operand_count; i++)
    if (run->operands[i].output) TRY(check_spares_sources(run->operands[i].output, sources, KILN_LIST(NPY_MAGIC)));
  return EXIT_SUCCESS;
}

void drop_kernel(struct run *run) {
  for (size_t i = 0; i < run->operand_count; i++) operand_unbind(&run->operands[i]);
  kiln_module_destroy(run->module);
  run->module = (kiln_module){0};
}

void close_context(struct run *run) {
  drop_kernel(run);
  kiln_context_destroy(run->context);
  run->context = (kiln_context){0};
}

/* ---- Running ---- */

/* Every run starts from the same data. */
static kiln_status reset_arrays(const struct run *run, bool is_first_run) {
  for (const struct operand *operand = run->operands; operand < run->operands + run->operand_count; operand++) {
    if (operand->kind != OPERAND_ARRAY || (operand->is_constant && !is_first_run)) continue;
    const struct npy_array *array = &operand->array;
    if (operand->image.id) KILN_TRY(image_reset(run->stream, operand));
    else if (operand->input) KILN_TRY(kiln_upload(run->stream, operand->buffer, 0, array->data, array->bytes));
    else KILN_TRY(kiln_zero(run->stream, operand->buffer));
  }
  return KILN_OK;
}

static kiln_status launch(const struct run *run) {
  return kiln_launch_with(run->stream, run->kernel, &run->launch, run->grid, run->args, run->arg_count);
}

kiln_status try_launch(const struct run *run) {
  kiln_launch_desc dry = run->launch;
  dry.flags |= KILN_LAUNCH_DRY_RUN;
  return kiln_launch_with(run->stream, run->kernel, &dry, run->grid, run->args, run->arg_count);
}

static bool has_partial_block(const kiln_grid *grid) {
  for (uint32_t axis = 0; axis < grid->dimensions; axis++)
    if (grid->block[axis] && grid->threads[axis] % grid->block[axis]) return !(grid->flags & KILN_GRID_ROUND_UP);
  return false;
}

kiln_status run_once(const struct run *run) {
  KILN_TRY(reset_arrays(run, true));
  KILN_TRY(launch(run));
  return kiln_stream_sync(run->stream);
}

const char *advice_on(const struct run *run, kiln_status status) {
  bool may_round = status == KILN_ERROR_INVALID_ARGUMENT && has_partial_block(&run->grid);
  return may_round ? "\nIf the kernel checks its bounds, add --round-up." : "";
}

static kiln_status time_runs(const struct run *run, double *seconds) {
  kiln_event start, end;
  KILN_TRY(kiln_event_create(run->context, &start));
  KILN_TRY(kiln_event_create(run->context, &end));
  for (uint64_t i = 0; i < run->repeats; i++) {
    KILN_TRY(reset_arrays(run, false));
    KILN_TRY(kiln_event_record(run->stream, start));
    KILN_TRY(launch(run));
    KILN_TRY(kiln_event_record(run->stream, end));
    KILN_TRY(kiln_event_elapsed(start, end, &seconds[i]));
  }
  KILN_TRY(kiln_event_destroy(start));
  return kiln_event_destroy(end);
}

int time_kernel(const struct run *run, struct times *out) {
  double *seconds = or_exit(calloc(run->repeats, sizeof *seconds));
  int code = exit_code_of(time_runs(run, seconds));
  out->median = median(seconds, run->repeats);
  out->fastest = seconds[0];
  out->slowest = seconds[run->repeats - 1];
  free(seconds);
  return code;
}

/* ---- Outputs ---- */

static int download(const struct run *run, struct operand *operand) {
  struct npy_array *array = &operand->array;
  /* The timed runs need the input again. */
  if (!operand->result) operand->result = array->data && !run->repeats ? array->data : malloc(array->bytes + 1);
  if (!operand->result)
    return failure("%s needs %zu bytes, and there isn't that much memory", operand->output, array->bytes);
  if (operand->image.id) return exit_code_of(image_download(run->stream, operand));
  return exit_code_of(kiln_download(run->stream, operand->result, operand->buffer, 0, array->bytes));
}

int download_outputs(const struct run *run) {
  for (size_t i = 0; i < run->operand_count; i++)
    if (run->operands[i].output) TRY(download(run, &run->operands[i]));
  return EXIT_SUCCESS;
}

int write_outputs(const struct run *run) {
  struct output_file *files = or_exit(calloc(run->operand_count + 1, sizeof *files));
  char(*headers)[NPY_HEADER_BYTES] = or_exit(calloc(run->operand_count + 1, sizeof *headers));
  size_t count = 0;
  for (size_t i = 0; i < run->operand_count; i++) {
    const struct npy_array *array = &run->operands[i].array;
    if (!run->operands[i].output) continue;
    files[count++] = (struct output_file){.path = run->operands[i].output,
                                          .header = headers[i],
                                          .header_bytes = npy_format_header(array, headers[i]),
                                          .data = run->operands[i].result,
                                          .bytes = array->bytes};
  }
  int code = write_output_files(files, count);
  free(headers);
  free(files);
  return code;
}
