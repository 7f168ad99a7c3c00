/* Turns each unit into object code for this GPU, links them if need be, and loads the result. */
#include <stdlib.h>
#include <string.h>

#include "backend/cuda/inspect/inspect.h"
#include "backend/cuda/inspect/symbols.h"
#include "backend/cuda/module/functions.h"
#include "backend/cuda/module/load.h"
#include "backend/cuda/nvrtc/compile.h"
#include "clc/translate.h"
#include "os/file_stamp.h"

kiln_status cuda_toolchain(const struct device *device, struct toolchain *out) {
  static const char *const macros[] = {TRANSLATE_MACRO, "FP_FAST_FMA", "FP_FAST_FMAF", NULL};
  out->dialect = (struct preprocess_target){.extensions = TRANSLATE_EXTENSIONS, .macros = macros};
  if (!device) return KILN_OK;
  text_printf(&out->identity, "cuda %d\nsm_%d %s\n", driver_version_of(device), architecture_of(device),
              device->record.name);
  file_stamp(library_load(LIBRARY_CUDA)->path, &out->identity);
  compiler_identify(&out->identity);
  return text_status(&out->identity);
}

static kiln_status check_runs_here(const char *name, const char *target_text, const struct device *device) {
  struct target target;
  if (!target_parse(target_text, &target) || target_fit(target, architecture_of(device))) return KILN_OK;
  return target_fail_none(name, target_text, architecture_of(device));
}

static kiln_status from_source(const struct unit *unit, const struct device *device, bool link,
                               struct object_code *out) {
  struct compiler compiler;
  struct target target;
  KILN_TRY(compiler_open(&compiler));
  KILN_TRY(target_choose(&compiler, architecture_of(device), driver_version_of(device), &target));
  const char *chosen = options_architecture(&unit->options);
  if (chosen && strcmp(chosen, "native") != 0) {
    if (!target_parse(chosen, &target))
      return FAIL(KILN_ERROR_INVALID_ARGUMENT, "-arch is \"%s\"; write it like sm_90 or compute_90", chosen);
    KILN_TRY(check_runs_here(unit->name, chosen, device));
  }
  out->relocatable = link || unit_is_relocatable(unit);
  return compile_unit(unit, &compiler, target, out->relocatable, &out->binary, NULL);
}

/* Checks the object's binary. What it tells goes to `contents`. */
static kiln_status inspect(struct object_code *object, const struct device *device, struct binary *contents) {
  struct text *code = &object->binary.code;
  KILN_TRY(text_status(code));
  struct inspection binary = {object->name, text_string(code), code->length, .contents = contents};
  KILN_TRY(inspect_binary(&binary, architecture_of(device)));
  object->relocatable = binary.relocatable;
  return check_runs_here(object->name, contents->target, device);
}

/* PTX is text, and may have been through an editor. */
static bool needs_cleaning(const struct text *bytes) {
  const char *start = text_string(bytes);
  if (strncmp(start, "\xef\xbb\xbf", 3) == 0 || strncmp(start, "\xff\xfe", 2) == 0) return true;
  return binary_format_of(bytes) == BINARY_PTX && strchr(start, '\r') && strlen(start) + 1 >= bytes->length;
}

static kiln_status from_binary(const struct unit *unit, const struct device *device, struct object_code *out) {
  if (needs_cleaning(&unit->text))
    KILN_TRY(source_clean(unit->name, unit->text.data, unit->text.length, &out->binary.code));
  else text_append(&out->binary.code, unit->text.data, unit->text.length);
  KILN_TRY(inspect(out, device, &out->binary));
  return symbols_interpret(&out->binary);
}

static kiln_status from_bundle(const struct unit *unit, const struct device *device, struct object_code *out) {
  const struct binary *best = NULL;
  int best_fit = 0;
  CLEANUP(text_free) struct text targets = {0};
  for (size_t i = 0; i < unit->bundled.all.count; i++) {
    const struct binary *binary = &unit->bundled.all.items[i];
    text_printf(&targets, "%s%s", i ? ", " : "", binary->target);
    struct target target;
    int fit = target_parse(binary->target, &target) ? target_fit(target, architecture_of(device)) : 0;
    if (fit <= best_fit) continue;
    best = binary;
    best_fit = fit;
  }
  if (!best) return target_fail_none(unit->name, text_string(&targets), architecture_of(device));

  out->binary.compiler_version = best->compiler_version;
  text_append(&out->binary.code, best->code.data, best->code.length);
  CLEANUP(binary_free) struct binary unused = {0};
  KILN_TRY(inspect(out, device, &unused));
  return binary_add_contents(&out->binary, best);
}

static kiln_status make_object(const struct unit *unit, const struct device *device, bool link,
                               struct object_code *out) {
  out->name = unit->name;
  if (unit->language != KILN_LANGUAGE_BINARY) return from_source(unit, device, link, out);
  KILN_TRY(unit->bundled.all.count ? from_bundle(unit, device, out) : from_binary(unit, device, out));
  if (link && !out->relocatable && binary_format_of(&out->binary.code) == BINARY_CUBIN)
    return FAIL(KILN_ERROR_INVALID_ARGUMENT, "%s can't be linked, since it was built without -rdc=true", unit->name);
  return KILN_OK;
}

static kiln_status assemble(struct native_module *module, const struct build *build, struct object_code *objects,
                            struct binary *out) {
  for (size_t i = 0; i < build->count; i++)
    KILN_TRY(make_object(&build->units[i], module->context->device, build->link, &objects[i]));
  if (build->link || objects->relocatable) {
    KILN_TRY(link_objects(module->context, objects, build->count, out));
    for (size_t i = 0; i < build->count; i++) KILN_TRY(binary_add_contents(out, &objects[i].binary));
  } else {
    *out = objects->binary;
    objects->binary = (struct binary){0};
  }
  return load_binary(module, objects->name, out);
}

kiln_status cuda_module_build(struct native_module *module, const struct build *build, struct binary *out) {
  struct object_code *objects = calloc(build->count, sizeof *objects);
  if (!objects) return FAIL_NO_MEMORY();
  kiln_status status = assemble(module, build, objects, out);
  for (size_t i = 0; i < build->count; i++) binary_free(&objects[i].binary);
  free(objects);
  return status;
}
