#include "runner.h"

#include <kiln/kiln.h>

#include "test.h"
#include "translate/host.h"

static kiln_context context; /* {0} on the host */

bool runner_open(const char *place) {
  return strcmp(place, "host") == 0 || kiln_context_create(KILN_CONTEXT_DESC(.device = place), &context) == KILN_OK;
}

void runner_close(void) { kiln_context_destroy(context); }

static void run_on_device(const char *source, const char *option, size_t threads, const void *in, size_t in_bytes,
                          void *out, size_t out_bytes) {
  kiln_stream stream = kiln_context_stream(context);
  kiln_module module;
  kiln_kernel kernel;
  kiln_buffer operands, results;
  assert_ok(kiln_module_create(
      context, KILN_MODULE_DESC(.path = "sweep.cl", .source = source, .options = KILN_LIST(option)), &module));
  assert_ok(kiln_kernel_find(module, "sweep", &kernel));
  assert_ok(kiln_buffer_create(context, KILN_BUFFER_DESC(.bytes = in_bytes), &operands));
  assert_ok(kiln_buffer_create(context, KILN_BUFFER_DESC(.bytes = out_bytes), &results));
  assert_ok(kiln_upload(stream, operands, 0, in, in_bytes));
  assert_ok(KILN_LAUNCH(stream, kernel, kiln_threads(threads), operands, results));
  assert_ok(kiln_download(stream, out, results, 0, out_bytes));
}

void run_sweep_kernel(const char *source, const char *option, size_t threads, const void *in, size_t in_bytes,
                      void *out, size_t out_bytes) {
  if (context.id) {
    run_on_device(source, option, threads, in, in_bytes, out, out_bytes);
    return;
  }
  struct translation translation;
  assert_ok(translate_source("sweep.cl", source, KILN_LIST(option), &translation));
  void *program = host_build(&translation);
  assert_non_null(program);
  kiln_grid grid = kiln_blocks(threads, 1);
  host_find(program, "sweep")(&grid, (void *[]){&in, &out});
}
