/* Creating a module from the cache, beside compiling it. */
#include "bench.h"
#include "os/files.h"
#include "timing.h"

enum side { CACHED, COMPILED, SIDES };
static const double ROW_SECONDS = 0.5;

struct modules {
  kiln_context contexts[SIDES];
  kiln_language language;
};

static int module_turn(const struct contestant *contestant, struct timing *timing) {
  const struct modules *work = contestant->work;
  kiln_module module;
  kiln_kernel kernel;
  double start = now();
  /* A source that was never seen before can't come from a vendor's own cache. */
  uint32_t multiplier = contestant->variant == COMPILED ? (uint32_t)(uint64_t)(start * 1e6) : 3;
  TRY_KILN(build_advance(work->contexts[contestant->variant], work->language, multiplier, &module, &kernel));
  timing->seconds = now() - start;
  return exit_code_of(kiln_module_destroy(module));
}

static int measure(struct bench *bench, struct modules *work, const char *folder, struct row *row) {
  struct contestant sides[SIDES];
  for (int side = 0; side < SIDES; side++) {
    sides[side] = (struct contestant){.turn = module_turn, .work = work, .variant = side};
    TRY_KILN(kiln_context_create(
        KILN_CONTEXT_DESC(.device = bench->device->id, .cache_folder = side == CACHED ? folder : "off"),
        &work->contexts[side]));
  }
  TRY(compete(bench, sides, SIDES, ROW_SECONDS));
  row_set(row, sides[CACHED].median.seconds, sides[COMPILED].median.seconds, "compiling it");
  return EXIT_SUCCESS;
}

/* The cache is a temporary one, since the user's may be turned off. */
static int bench_language(struct bench *bench, kiln_language language, const char *name) {
  struct row *row = can_compile(bench->device, language) ? bench_row(bench, "cache", name) : NULL;
  if (!row) return EXIT_SUCCESS;
  progress_show(bench, row);
  char *folder;
  TRY(temporary_folder_create("kiln-bench", &folder));

  struct modules work = {.language = language};
  int code = measure(bench, &work, folder, row);
  for (int side = 0; side < SIDES; side++) kiln_context_destroy(work.contexts[side]);
  if (kiln_cache_clear(folder) == KILN_OK) folder_remove(folder);
  free(folder);
  return code;
}

int bench_modules(struct bench *bench) {
  TRY(bench_language(bench, KILN_LANGUAGE_CUDA, "cuda-c++"));
  return bench_language(bench, KILN_LANGUAGE_OPENCL_C, "opencl-c");
}
