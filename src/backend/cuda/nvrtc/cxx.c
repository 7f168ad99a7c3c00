#include "backend/cuda/nvrtc/cxx.h"

#include <string.h>

#include "backend/cuda/nvrtc/diagnosis.h"
#include "backend/cuda/nvrtc/probe.h"
#include "backend/cuda/nvrtc/standard_library.h"
#include "base/error.h"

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

/* Headers come first, since they may define a macro that stands for __global__. */
static kiln_status skim(const struct unit *unit, struct declarations *out) {
  for (size_t i = 0; i < unit->includes.files.count; i++)
    if (unit->includes.files.items[i].text) KILN_TRY(declarations_scan(out, unit->includes.files.items[i].text));
  return declarations_scan(out, text_string(&unit->text));
}

/* What stays the same from one attempt to the next. */
struct surroundings {
  struct toolkit toolkit;
  struct declarations declarations;
  bool all_is_device_code;
};

static void surroundings_free(struct surroundings *surroundings) {
  toolkit_free(&surroundings->toolkit);
  declarations_free(&surroundings->declarations);
}

static kiln_status compile_with(struct compilation *compilation, enum standard_library library,
                                const struct surroundings *surroundings, struct binary *out) {
  const struct toolkit *toolkit = &surroundings->toolkit;
  const struct declarations *declarations = &surroundings->declarations;
  const struct unit *unit = compilation->unit;
  struct program *program = &compilation->program;
  KILN_TRY(compilation_start(compilation));
  program->source = text_string(&unit->text);
  KILN_TRY(standard_library_add(program, unit, toolkit, library));
  KILN_TRY(program_add_environment(program, unit));
  for (size_t i = 0; i < toolkit->folders.count; i++)
    KILN_TRY(program_add_path(program, "-I", toolkit->folders.items[i]));
  if (surroundings->all_is_device_code) KILN_TRY(program_add_default(program, "-default-device"));

  CLEANUP(probe_free) struct probe probe = {0};
  KILN_TRY(probe_run(&probe, program, declarations, unit->kernels, &out->log));
  KILN_TRY(compilation_collect(compilation, out));
  KILN_TRY(name_instances(compilation, out));
  KILN_TRY(probe_apply(&probe, program, compilation->compiler, declarations, out));
  return declarations_name_parameters(declarations, out);
}

/* The failure that is reported if no library suits the source: the one with the fewest complaints. */
struct best_failure {
  struct text message;
  size_t log_length;
  int native;
  bool mentions_wide_integers;                                /* any log so far */
  bool misses_names, misses_names_in_std, has_ambiguous_call; /* the last log */
};

static void best_failure_free(struct best_failure *failure) { text_free(&failure->message); }

static void consider_failure(struct best_failure *best, enum standard_library library, const struct text *log) {
  best->mentions_wide_integers |= strstr(text_string(log), "long") || strstr(text_string(log), "int64");
  best->misses_names_in_std = strstr(text_string(log), "namespace \"std\" has no member");
  best->has_ambiguous_call = strstr(text_string(log), "more than one instance of overloaded function");
  best->misses_names =
      best->misses_names_in_std || strstr(text_string(log), "undefined") || strstr(text_string(log), "#error");
  /* The last library lacks most headers, and that would hide the real fault. */
  if (library == LIBRARY_RELEASE_1_0 || (library != LIBRARY_AS_HOST && log->length >= best->log_length)) return;
  text_truncate(&best->message, 0);
  text_puts(&best->message, error_reason());
  best->log_length = log->length;
  best->native = kiln_error_native();
}

static bool is_worth_trying(enum standard_library library, const struct unit *unit, const struct best_failure *so_far) {
  if (library == LIBRARY_IMPLIED_C) return so_far->misses_names;
  if (library == LIBRARY_IMPLIED_CXX) return so_far->misses_names_in_std || so_far->has_ambiguous_call;
  if (library == LIBRARY_LONG_LONG) return so_far->mentions_wide_integers;
  if (library == LIBRARY_RELEASE_1_0)
    return unit->includes.files.count || unit->includes.computed || unit->options.vendor.count;
  return true;
}

static kiln_status try_libraries(struct compilation *compilation, const struct surroundings *surroundings,
                                 struct binary *out) {
  CLEANUP(best_failure_free) struct best_failure best = {0};
  for (enum standard_library library = 0; library < LIBRARY_COUNT; library++) {
    if (!is_worth_trying(library, compilation->unit, &best)) continue;
    kiln_status status = compile_with(compilation, library, surroundings, out);
    if (status != KILN_ERROR_COMPILE) return status;
    if (library == LIBRARY_AS_HOST && diagnosis_applies(text_string(&out->log))) return status;
    consider_failure(&best, library, &out->log);
    error_discard();
    text_truncate(&out->log, 0);
  }
  KILN_TRY(text_status(&best.message));
  return FAIL_NATIVE(KILN_ERROR_COMPILE, best.native, "%s", best.message.data);
}

/* A helper or a declaration that no kernel uses does no harm as device code. Real host code fails again. */
static bool compiles_as_device_code(struct compilation *compilation, struct surroundings *surroundings,
                                    struct binary *out) {
  ERROR_QUIET();
  surroundings->all_is_device_code = true;
  text_truncate(&out->log, 0);
  return try_libraries(compilation, surroundings, out) == KILN_OK;
}

kiln_status compile_cxx(struct compilation *compilation, struct binary *out) {
  CLEANUP(surroundings_free) struct surroundings surroundings = {0};
  KILN_TRY(toolkit_find(&surroundings.toolkit));
  KILN_TRY(skim(compilation->unit, &surroundings.declarations));
  kiln_status status = try_libraries(compilation, &surroundings, out);
  if (status != KILN_ERROR_COMPILE || !diagnosis_is_host_code(text_string(&out->log)) ||
      !compiles_as_device_code(compilation, &surroundings, out))
    return status;
  error_discard();
  return KILN_OK;
}
