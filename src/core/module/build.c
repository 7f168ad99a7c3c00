#include "core/module/build.h"

#include <stdlib.h>
#include <string.h>

#include "core/module/cache.h"
#include "core/module/unit.h"
#include "core/trace/trace.h"

struct job {
  struct module *module;
  const struct backend *backend;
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
  KILN_TRY(unit_read(desc, job->backend, unit, &flags));
  if (flags & KILN_MODULE_NO_CACHE) job->build.cached = false;
  unit->vendor_source = flags & KILN_MODULE_VENDOR_SOURCE && job->toolchain.dialect.for_opencl_compiler;
  return unit_preprocess(unit, &job->toolchain, &job->log);
}

static bool load_cached(struct job *job) {
  ERROR_QUIET();
  struct module *module = job->module;
  if (!cache_fetch(&job->cache, &job->key, &module->image)) return false;
  if (job->backend->module_load(&module->native, &module->image) == KILN_OK) return true;
  job->backend->module_close(&module->native);
  module->native = (struct native_module){.context = module->native.context};
  image_free(&module->image);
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
  KILN_TRY(job->backend->module_build(&module->native, build, &module->image));
  if (build->cached && module->image.binary.length && key_still_holds(job))
    cache_store(&job->cache, &job->key, &module->image);
  return KILN_OK;
}

kiln_status module_build(struct module *module, const kiln_module_desc *const *inputs, size_t count, bool link) {
  struct context *context = module->object.context;
  double began = process_clock();
  CLEANUP(job_free) struct job job = {.module = module, .backend = context->backend};
  job.units = calloc(count, sizeof *job.units);
  if (!job.units) return FAIL_NO_MEMORY();
  job.build = (struct build){.units = job.units, .count = count, .link = link, .cached = true};
  KILN_TRY(job.backend->toolchain(context->device, &job.toolchain));
  for (size_t i = 0; i < count; i++) KILN_TRY(prepare(&job, inputs[i], &job.units[i]));

  kiln_status status = load_or_build(&job);
  if (trace_is_on()) trace_build(job.units[0].name, module->from_cache, began);
  if (status == KILN_ERROR_COMPILE && job.log.length)
    return FAIL_NATIVE(status, kiln_error_native(), "%s\n%s", error_reason(), job.log.data);
  KILN_TRY(status);

  struct image *image = &module->image;
  text_free(&image->binary);
  image_sort(image);
  text_append(&image->log, job.log.data, job.log.length);
  module->language = job.units[0].language;
  module->name = arena_strdup(&image->arena, job.units[0].name);
  return module->name ? text_status(&image->log) : FAIL_NO_MEMORY();
}
