#include "backend/cuda/nvrtc/compile.h"

#include <stdio.h>
#include <string.h>

#include "backend/cuda/inspect/inspect.h"
#include "backend/cuda/inspect/symbols.h"
#include "backend/cuda/module/functions.h"
#include "backend/cuda/nvrtc/probe.h"
#include "clc/translate.h"

enum { FIRST_WITH_EARLY_LAUNCH = 90, FIRST_WITH_OWN_CACHE = 12090 };

bool unit_is_relocatable(const struct unit *unit) {
  static const char *const spellings[] = {"-rdc=true", "--relocatable-device-code=true", "-dc", "--device-c"};
  for (size_t i = 0; i < unit->options.vendor.count; i++)
    for (size_t j = 0; j < COUNT_OF(spellings); j++)
      if (strcmp(unit->options.vendor.items[i], spellings[j]) == 0) return true;
  return false;
}

struct compilation {
  const struct unit *unit;
  const struct compiler *compiler;
  struct target target;
  bool relocatable;
  struct program program;
  struct text ptx;
  struct declarations declarations;
};

static void compilation_free(struct compilation *compilation) {
  program_free(&compilation->program);
  text_free(&compilation->ptx);
  declarations_free(&compilation->declarations);
}

/* Gives `out` its code, and the kernels and globals that the PTX lists. */
static kiln_status run(struct compilation *compilation, struct binary *out) {
  struct program *program = &compilation->program;
  const struct unit *unit = compilation->unit;
  KILN_TRY(program_add_option(program, "-arch=%s", target_name(compilation->target).text));
  if (compilation->relocatable && !unit_is_relocatable(unit)) KILN_TRY(program_add_option(program, "-rdc=true"));
  if (compilation->compiler->version >= FIRST_WITH_OWN_CACHE) KILN_TRY(program_add_default(program, "--no-cache"));
  if (unit->options.flags & OPTION_NO_WARNINGS) KILN_TRY(program_add_default(program, "--disable-warnings"));

  KILN_TRY(program_run(program, unit->kernels, &out->log));
  if (unit->options.flags & OPTION_WARNINGS_ARE_ERRORS &&
      strstr(text_string(&out->log), "): warning")) /* NVRTC has no -Werror */
    return FAIL(KILN_ERROR_COMPILE, "%s has warnings, which -Werror makes errors:\n%s", unit->name, out->log.data);
  KILN_TRY(program_output(program, compilation->target.ptx, &out->code));
  KILN_TRY(program_output(program, true, &compilation->ptx));
  KILN_TRY(
      inspect_ptx(&(struct inspection){unit->name, compilation->ptx.data, compilation->ptx.length, .contents = out}));
  return symbols_interpret(out);
}

static kiln_status drop_suffix(struct binary *binary, struct global *global) {
  size_t length = strlen(global->name), suffix = strlen(TRANSLATE_SUFFIX);
  if (length <= suffix || strcmp(global->name + length - suffix, TRANSLATE_SUFFIX) != 0) return KILN_OK;
  global->name = arena_copy(&binary->arena, global->name, length - suffix);
  return global->name ? KILN_OK : FAIL_NO_MEMORY();
}

static kiln_status compile_opencl_c(struct compilation *compilation, struct binary *out) {
  struct translate_input input = {text_string(&compilation->unit->text), &compilation->unit->options,
                                  compilation->relocatable};
  struct translation translation;
  KILN_TRY(translate(&input, &compilation->program.arena, &translation));
  compilation->program.source = translation.source;
  for (const char *const *option = translation.nvrtc_options; *option; option++)
    KILN_TRY(program_add_default(&compilation->program, *option));
  KILN_TRY(run(compilation, out));

  for (size_t i = 0; i < out->globals.count; i++) KILN_TRY(drop_suffix(out, &out->globals.items[i]));
  out->kernels.count = 0; /* the translator knows them better than the PTX does */
  for (size_t i = 0; i < translation.signatures.count; i++) {
    struct signature kernel = translation.signatures.items[i];
    if (compilation->target.architecture < FIRST_WITH_EARLY_LAUNCH) kernel.traits &= ~(uint32_t)TRAIT_EARLY_LAUNCH;
    KILN_TRY(binary_add_kernel(out, &kernel));
  }
  return KILN_OK;
}

/* An instance goes by the name that it was asked for under, which may use typedefs and default arguments. */
static kiln_status name_instances(const struct compilation *compilation, struct binary *binary) {
  size_t unnamed = binary->kernels.count; /* those that have been named are moved behind these */
  for (const char *const *name = compilation->unit->kernels; name && *name; name++) {
    const char *symbol;
    nvrtcResult result = nvrtcGetLoweredName(compilation->program.handle, *name, &symbol);
    if (result != NVRTC_SUCCESS) return nvrtc_failure(result, *name);
    struct signature *kernels = binary->kernels.items;
    size_t index = 0;
    while (index < binary->kernels.count && strcmp(kernels[index].symbol, symbol) != 0) index++;
    if (index == binary->kernels.count) continue; /* a variable */

    struct signature instance = kernels[index];
    instance.name = *name + strspn(*name, "& ");
    if (index < unnamed) {
      kernels[index] = kernels[--unnamed];
      kernels[unnamed] = kernels[--binary->kernels.count];
    }
    KILN_TRY(binary_add_kernel(binary, &instance));
  }
  return KILN_OK;
}

static kiln_status compile_cuda(struct compilation *compilation, struct binary *out) {
  const struct unit *unit = compilation->unit;
  compilation->program.source = text_string(&unit->text);
  KILN_TRY(program_add_environment(&compilation->program, unit));
  KILN_TRY(run(compilation, out));
  KILN_TRY(name_instances(compilation, out));

  KILN_TRY(declarations_scan(&compilation->declarations, text_string(&unit->text)));
  for (size_t i = 0; i < unit->includes.files.count; i++)
    if (unit->includes.files.items[i].text)
      KILN_TRY(declarations_scan(&compilation->declarations, unit->includes.files.items[i].text));
  KILN_TRY(probe_parameters(&compilation->program, compilation->compiler, &compilation->declarations, out));
  return declarations_name_parameters(&compilation->declarations, out);
}

kiln_status compile_unit(const struct unit *unit, const struct compiler *compiler, struct target target,
                         bool relocatable, struct binary *out, struct text *ptx) {
  CLEANUP(compilation_free)
  struct compilation compilation = {unit, compiler, target, relocatable, .program = {.name = unit->name}};
  KILN_TRY(program_add_vendor_options(&compilation.program, &unit->options));
  KILN_TRY(unit->language == KILN_LANGUAGE_CUDA ? compile_cuda(&compilation, out)
                                                : compile_opencl_c(&compilation, out));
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
