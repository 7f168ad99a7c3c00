#include "backend/cuda/nvrtc/compile.h"

#include <stdio.h>
#include <string.h>

#include "backend/cuda/module/functions.h"
#include "backend/cuda/nvrtc/cxx.h"
#include "base/error.h"
#include "clc/translate.h"

enum { FIRST_WITH_EARLY_LAUNCH = 90 };

bool unit_is_relocatable(const struct unit *unit) {
  static const char *const spellings[] = {"-rdc=true", "--relocatable-device-code=true", "-dc", "--device-c"};
  for (size_t i = 0; i < unit->options.vendor.count; i++)
    for (size_t j = 0; j < COUNT_OF(spellings); j++)
      if (strcmp(unit->options.vendor.items[i], spellings[j]) == 0) return true;
  return false;
}

static kiln_status drop_suffix(struct binary *binary, struct global *global) {
  size_t length = strlen(global->name), suffix = strlen(TRANSLATE_SUFFIX);
  if (length <= suffix || strcmp(global->name + length - suffix, TRANSLATE_SUFFIX) != 0) return KILN_OK;
  global->name = arena_copy(&binary->arena, global->name, length - suffix);
  return global->name ? KILN_OK : FAIL_NO_MEMORY();
}

static kiln_status compile_opencl_c(struct compilation *compilation, struct binary *out) {
  KILN_TRY(compilation_start(compilation));
  struct translate_input input = {text_string(&compilation->unit->text), &compilation->unit->options,
                                  compilation->relocatable};
  struct translation translation;
  KILN_TRY(translate(&input, &compilation->program.arena, &translation));
  compilation->program.source = translation.source;
  for (const char *const *option = translation.nvrtc_options; *option; option++)
    KILN_TRY(program_add_default(&compilation->program, *option));
  KILN_TRY(program_run(&compilation->program, NULL, &out->log));
  KILN_TRY(compilation_collect(compilation, out));

  for (size_t i = 0; i < out->globals.count; i++) KILN_TRY(drop_suffix(out, &out->globals.items[i]));
  out->kernels.count = 0; /* the translator knows them better than the PTX does */
  for (size_t i = 0; i < translation.signatures.count; i++) {
    struct signature kernel = translation.signatures.items[i];
    if (compilation->target.architecture < FIRST_WITH_EARLY_LAUNCH) kernel.traits &= ~(uint32_t)TRAIT_EARLY_LAUNCH;
    KILN_TRY(binary_add_kernel(out, &kernel));
  }
  return KILN_OK;
}

kiln_status compile_unit(const struct unit *unit, const struct compiler *compiler, struct target target,
                         bool relocatable, struct binary *out, struct text *ptx) {
  CLEANUP(compilation_free) struct compilation compilation = {unit, compiler, target, .relocatable = relocatable};
  KILN_TRY(unit->language == KILN_LANGUAGE_CUDA ? compile_cxx(&compilation, out) : compile_opencl_c(&compilation, out));
  snprintf(out->target, sizeof out->target, "%s", target_name(target).text);
  out->compiler_version = compiler->version;
  if (!ptx) return KILN_OK;
  *ptx = compilation.ptx;
  compilation.ptx = (struct text){0};
  return KILN_OK;
}

kiln_status cuda_compile(const struct unit *unit, const char *name, struct binaries *out) {
  struct target target;
  if (!target_parse(name, &target))
    return FAIL(KILN_ERROR_INVALID_ARGUMENT, "\"%s\" isn't a target; write one like sm_90 or compute_90, or opencl",
                name);
  if (options_architecture(&unit->options))
    return FAIL(KILN_ERROR_INVALID_ARGUMENT, "the targets choose the architecture; leave -arch out of the options");
  struct compiler compiler;
  KILN_TRY(compiler_open(&compiler));
  KILN_TRY(target_check(&compiler, target));

  KILN_TRY(ARRAY_RESERVE(out->all, 2));
  struct binary *binary = &out->all.items[out->all.count], *portable = binary + 1;
  *binary = *portable = (struct binary){0};
  out->all.count += target.ptx ? 1 : 2;
  KILN_TRY(
      compile_unit(unit, &compiler, target, unit_is_relocatable(unit), binary, target.ptx ? NULL : &portable->code));
  if (target.ptx) return KILN_OK;
  target.ptx = true;
  snprintf(portable->target, sizeof portable->target, "%s", target_name(target).text);
  portable->compiler_version = compiler.version;
  return binary_add_contents(portable, binary);
}
