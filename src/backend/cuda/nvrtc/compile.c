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

struct job {
  const struct unit *unit;
  const struct compiler *compiler;
  struct target target;
  bool relocatable;
  struct program program;
  struct text ptx;
  struct declarations declarations;
};

static void job_free(struct job *job) {
  program_free(&job->program);
  text_free(&job->ptx);
  declarations_free(&job->declarations);
}

/* Leaves the binary with its binary, and with the kernels and globals that the PTX lists. */
static kiln_status run(struct job *job, struct binary *out) {
  struct program *program = &job->program;
  const struct unit *unit = job->unit;
  KILN_TRY(program_add_option(program, "-arch=%s", target_name(job->target).text));
  if (job->relocatable && !unit_is_relocatable(unit)) KILN_TRY(program_add_option(program, "-rdc=true"));
  if (job->compiler->version >= FIRST_WITH_OWN_CACHE) KILN_TRY(program_add_default(program, "--no-cache"));
  if (unit->options.flags & OPTION_NO_WARNINGS) KILN_TRY(program_add_default(program, "--disable-warnings"));

  KILN_TRY(program_run(program, unit->kernels, &out->log));
  if (unit->options.flags & OPTION_WARNINGS_ARE_ERRORS &&
      strstr(text_string(&out->log), "): warning")) /* NVRTC has no -Werror */
    return FAIL(KILN_ERROR_COMPILE, "%s has warnings, which -Werror makes errors:\n%s", unit->name, out->log.data);
  KILN_TRY(program_output(program, job->target.ptx, &out->code));
  KILN_TRY(program_output(program, true, &job->ptx));
  KILN_TRY(inspect_ptx(&(struct inspection){unit->name, job->ptx.data, job->ptx.length, .contents = out}));
  return symbols_interpret(out);
}

static kiln_status drop_suffix(struct binary *binary, struct global *global) {
  size_t length = strlen(global->name), suffix = strlen(TRANSLATE_SUFFIX);
  if (length <= suffix || strcmp(global->name + length - suffix, TRANSLATE_SUFFIX) != 0) return KILN_OK;
  global->name = arena_copy(&binary->arena, global->name, length - suffix);
  return global->name ? KILN_OK : FAIL_NO_MEMORY();
}

static kiln_status compile_opencl_c(struct job *job, struct binary *out) {
  struct translate_input input = {text_string(&job->unit->text), &job->unit->options, job->relocatable};
  struct translation translation;
  KILN_TRY(translate(&input, &job->program.arena, &translation));
  job->program.source = translation.source;
  for (const char *const *option = translation.nvrtc_options; *option; option++)
    KILN_TRY(program_add_default(&job->program, *option));
  KILN_TRY(run(job, out));

  for (size_t i = 0; i < out->globals.count; i++) KILN_TRY(drop_suffix(out, &out->globals.items[i]));
  out->kernels.count = 0; /* the translator knows them better than the PTX does */
  for (size_t i = 0; i < translation.signatures.count; i++) {
    struct signature kernel = translation.signatures.items[i];
    if (job->target.architecture < FIRST_WITH_EARLY_LAUNCH) kernel.traits &= ~(uint32_t)TRAIT_EARLY_LAUNCH;
    KILN_TRY(binary_add_kernel(out, &kernel));
  }
  return KILN_OK;
}

/* An instance goes by the name that it was asked for under, which may use typedefs and default arguments. */
static kiln_status name_instances(const struct job *job, struct binary *binary) {
  size_t unnamed = binary->kernels.count; /* those that have been named are moved behind these */
  for (const char *const *name = job->unit->kernels; name && *name; name++) {
    const char *symbol;
    nvrtcResult result = nvrtcGetLoweredName(job->program.handle, *name, &symbol);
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

static kiln_status compile_cuda(struct job *job, struct binary *out) {
  const struct unit *unit = job->unit;
  job->program.source = text_string(&unit->text);
  KILN_TRY(program_add_environment(&job->program, unit));
  KILN_TRY(run(job, out));
  KILN_TRY(name_instances(job, out));

  KILN_TRY(declarations_scan(&job->declarations, text_string(&unit->text)));
  for (size_t i = 0; i < unit->includes.files.count; i++)
    if (unit->includes.files.items[i].text)
      KILN_TRY(declarations_scan(&job->declarations, unit->includes.files.items[i].text));
  KILN_TRY(probe_parameters(&job->program, job->compiler, &job->declarations, out));
  return declarations_name_parameters(&job->declarations, out);
}

kiln_status compile_unit(const struct unit *unit, const struct compiler *compiler, struct target target,
                         bool relocatable, struct binary *out, struct text *ptx) {
  CLEANUP(job_free) struct job job = {unit, compiler, target, relocatable, .program = {.name = unit->name}};
  KILN_TRY(program_add_vendor_options(&job.program, &unit->options));
  KILN_TRY(unit->language == KILN_LANGUAGE_CUDA ? compile_cuda(&job, out) : compile_opencl_c(&job, out));
  snprintf(out->target, sizeof out->target, "%s", target_name(target).text);
  out->compiler_version = compiler->version;
  if (!ptx) return KILN_OK;
  *ptx = job.ptx;
  job.ptx = (struct text){0};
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
