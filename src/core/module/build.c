#include "core/module/build.h"

#include <stdlib.h>
#include <string.h>

#include "core/module/cache.h"
#include "core/module/unit.h"
#include "core/trace/trace.h"

struct job {
  struct module *module;
  const struct backend *backend;
  bool take_binaries; /* of a bundle, rather than its source */
  struct unit *units;
  struct build build;
  struct toolchain toolchain;
  struct text log; /* the preprocessor's, which runs on every build and so isn't cached */
  struct cache cache;
  struct cache_key key;
};

static void job_free(struct job *job) {
  for (size_t i = 0; job->units && i < job->build.count; i++) unit_free(&job->units[i]);
  free(job->units);
  toolchain_free(&job->toolchain);
  text_free(&job->log);
  cache_close(&job->cache);
}

static kiln_status prepare(struct job *job, const kiln_module_desc *desc, struct unit *unit) {
  uint32_t flags;
  KILN_TRY(unit_read(desc, job->take_binaries, unit, &flags));
  if (flags & KILN_MODULE_NO_CACHE) job->build.cached = false;
  unit->vendor_source = flags & KILN_MODULE_VENDOR_SOURCE && job->toolchain.dialect.for_opencl_compiler;
  return unit_preprocess(unit, &job->toolchain, &job->log);
}

static void start_over(struct module *module) {
  module->object.context->backend->modules->close(&module->native);
  module->native = (struct native_module){.context = module->native.context};
  binary_free(&module->binary);
}

static bool load_cached(struct job *job) {
  ERROR_QUIET();
  struct module *module = job->module;
  if (!cache_fetch(&job->cache, &job->key, &module->binary)) return false;
  if (job->backend->modules->load(&module->native, &job->build, &module->binary) == KILN_OK) return true;
  start_over(module);
  return false;
}

/* Where the compiler read headers by itself, they may have changed since the key was made. */
static bool key_still_holds(struct job *job) {
  ERROR_QUIET();
  bool reread = false;
  for (size_t i = 0; i < job->build.count; i++) {
    if (!job->units[i].includes.ambiguous) continue;
    if (unit_find_includes(&job->units[i]) != KILN_OK) return false;
    reread = true;
  }
  struct cache_key now;
  return !reread ||
         (cache_key_make(&job->build, &job->toolchain, &now) == KILN_OK && strcmp(now.digits, job->key.digits) == 0);
}

static kiln_status load_or_build(struct job *job) {
  struct module *module = job->module;
  struct build *build = &job->build;
  build->cached = build->cached && cache_suits(build) && cache_open(module->object.context->cache_folder, &job->cache);
  if (build->cached) {
    KILN_TRY(cache_key_make(build, &job->toolchain, &job->key));
    module->from_cache = load_cached(job);
    if (module->from_cache) return KILN_OK;
  }
  KILN_TRY(job->backend->modules->build(&module->native, build, &module->binary));
  if (build->cached && module->binary.code.length && key_still_holds(job))
    cache_store(&job->cache, &job->key, &module->binary);
  return KILN_OK;
}

static kiln_status finish(struct job *job) {
  struct module *module = job->module;
  struct binary *binary = &module->binary;
  text_free(&binary->code);
  binary_sort(binary);
  text_append(&binary->log, job->log.data, job->log.length);
  module->language = job->units[0].language;
  module->name = arena_strdup(&binary->arena, job->units[0].name);
  return module->name ? text_status(&binary->log) : FAIL_NO_MEMORY();
}

static kiln_status run(struct job *job, const kiln_module_desc *const *inputs) {
  double began = process_clock();
  job->build.units = job->units = calloc(job->build.count, sizeof *job->units);
  if (!job->units) return FAIL_NO_MEMORY();
  KILN_TRY(job->backend->modules->toolchain(job->module->object.context->device, &job->toolchain));
  for (size_t i = 0; i < job->build.count; i++) KILN_TRY(prepare(job, inputs[i], &job->units[i]));
  kiln_status status = load_or_build(job);
  if (trace_is_on()) trace_build(job->units[0].name, job->module->from_cache, began);
  if (status == KILN_ERROR_COMPILE && job->log.length)
    return FAIL_NATIVE(status, kiln_error_native(), "%s\n%s", error_reason(), job->log.data);
  return status == KILN_OK ? finish(job) : status;
}

static bool has_binaries(const struct job *job) {
  for (size_t i = 0; job->units && i < job->build.count; i++)
    if (job->units[i].bundled.all.count) return true;
  return false;
}

/* Where a bundle's code doesn't suit the GPU or its driver, a source in it may. */
static bool builds_from_source(struct job *job, const kiln_module_desc *const *inputs) {
  ERROR_QUIET();
  start_over(job->module);
  job->take_binaries = false;
  return run(job, inputs) == KILN_OK;
}

kiln_status module_build(struct module *module, const kiln_module_desc *const *inputs, size_t count, bool link) {
  const struct backend *backend = module->object.context->backend;
  CLEANUP(job_free)
  struct job job = {module, backend, .take_binaries = backend->modules->compile != NULL,
                    .build = {.count = count, .link = link, .cached = true}},
             second = job;
  kiln_status status = run(&job, inputs);
  if (status != KILN_ERROR_UNSUPPORTED || !has_binaries(&job) || !builds_from_source(&second, inputs)) return status;
  error_discard();
  return KILN_OK;
}
