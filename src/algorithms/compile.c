#include "algorithms/compile.h"

#include <string.h>

#include <kiln/api/kernel.h>
#include <kiln/api/module.h>

#include "base/embedded.h"

#define FOLDER "kernels/"

/* The kernels include each expression as a header of this name. */
static const kiln_header default_expressions[EXPRESSIONS] = {
    [EXPRESSION_MAP] = {"map", "x"},
    [EXPRESSION_KEEP] = {"keep", "x != 0"},
    [EXPRESSION_COMBINE] = {"combine", ""},
    [EXPRESSION_IDENTITY] = {"identity", ""},
};

static const char *const shared_files[] = {
    FOLDER "block.cl",      FOLDER "elements.cl",  FOLDER "operation.cl",  FOLDER "fold.cl",
    FOLDER "look_back.cl",  FOLDER "slice.cl",     FOLDER "tiles.cl",      FOLDER "digits.cl",
    FOLDER "count_runs.cl", FOLDER "sort_tile.cl", FOLDER "sort_short.cl",
};

/* Puts the user's expressions in front of the compiler's log. */
static kiln_status blame_expressions(const struct recipe *recipe) {
  CLEANUP(text_free) struct text quoted = {0};
  for (size_t i = 0; i < EXPRESSIONS; i++)
    if (recipe->expressions[i])
      text_printf(&quoted, "%s%s \"%s\"", quoted.length ? ", " : "", default_expressions[i].name,
                  recipe->expressions[i]);
  if (!quoted.length) return KILN_ERROR_COMPILE;
  return FAIL(KILN_ERROR_COMPILE, "can't compile %s (`y` exists only with `with`, and `c` only with `constant`)\n%s",
              text_string(&quoted), error_reason());
}

static kiln_status create_module(const struct context *context, const struct style *style, const struct recipe *recipe,
                                 kiln_module *out) {
  CLEANUP(text_free) struct text settings = {0};
  recipe->source->write_settings(recipe, style, &settings);
  KILN_TRY(text_status(&settings));

  kiln_header headers[1 + EXPRESSIONS + COUNT_OF(shared_files) + 1] = {{"settings.h", settings.data}};
  kiln_header *next = headers + 1;
  for (size_t i = 0; i < EXPRESSIONS; i++, next++) {
    *next = default_expressions[i];
    if (recipe->expressions[i]) next->text = recipe->expressions[i];
  }
  for (size_t i = 0; i < COUNT_OF(shared_files); i++)
    *next++ = (kiln_header){shared_files[i] + strlen(FOLDER), embedded_text(shared_files[i])};

  /* Two blocks must fit in a multiprocessor's registers, and NVIDIA's division is approximate by default. */
  const char *const *options =
      style->real_warps ? KILN_LIST("-w", "-cl-nv-maxrregcount=128", "-cl-fp32-correctly-rounded-divide-sqrt")
                        : KILN_LIST("-w");
  const char *file =
      style->block == 1 && recipe->source->serial_file ? recipe->source->serial_file : recipe->source->file;
  kiln_status status = kiln_module_create((kiln_context){context->object.id},
                                          KILN_MODULE_DESC(.path = file + strlen(FOLDER), .source = embedded_text(file),
                                                           .options = options, .headers = headers),
                                          out);
  return status == KILN_ERROR_COMPILE ? blame_expressions(recipe) : status;
}

static void mark_internal(kiln_module handle) {
  struct object *module = object_acquire(handle.id, OBJECT_MODULE);
  if (!module) return;
  atomic_store(&module->internal, true);
  object_release(module);
}

static kiln_status find_kernels(kiln_module module, const struct style *style, const struct source *source,
                                struct kernels *out) {
  struct kernels found = {.module = module};
  const bool exists[] = {
      [EVERYWHERE] = true, [ON_GPUS] = style->block > 1, [WHERE_BLOCKS_WAIT] = style->waits_for_blocks};
  for (size_t i = 0; i < MAX_PROGRAM_KERNELS; i++)
    if (source->kernels[i].name && exists[source->kernels[i].exists])
      KILN_TRY(kiln_kernel_find(module, source->kernels[i].name, &found.at[i]));
  *out = found;
  return KILN_OK;
}

kiln_status compile_recipe(const struct context *context, const struct style *style, const struct recipe *recipe,
                           struct kernels *out) {
  kiln_module module;
  KILN_TRY(create_module(context, style, recipe, &module));
  mark_internal(module);
  kiln_status status = find_kernels(module, style, recipe->source, out);
  if (status == KILN_OK) return KILN_OK;
  ERROR_QUIET();
  (void)kiln_module_destroy(module);
  return status;
}
