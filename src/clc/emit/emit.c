#include "clc/emit/emitter.h"

/* Division and square roots are as exact as OpenCL asks, and as NVIDIA's own OpenCL makes them. */
static const char *const *nvrtc_options(const struct emitter *e, struct arena *arena) {
  uint32_t flags = e->tree->option_flags;
  bool exact = flags & OPTION_CORRECTLY_ROUNDED_DIVIDE_SQRT;
  const char *options[] = {
      e->needs_designators ? "--std=c++20" : "--std=c++17",
      "--disable-warnings", /* they would be about our code, not the user's */
      exact ? "--prec-div=true" : "--prec-div=false",
      exact ? "--prec-sqrt=true" : "--prec-sqrt=false",
      flags & OPTION_DENORMS_ARE_ZERO ? "--ftz=true" : "--ftz=false",
      e->tree->contraction_off ? "--fmad=false" : "--fmad=true",
      NULL,
  };
  return arena_copy(arena, options, sizeof options);
}

/* Leaves the whole source in the first section. */
static void write_source(void *context) {
  struct emitter *e = context;
  switch_to(e, SECTION_HEADERS);
  if (e->tree->option_flags & OPTION_FAST_RELAXED_MATH) emit(e, "#define RELAXED_MATH\n");
  if (e->tree->linkable) emit(e, "#define LINKABLE\n");
  emit(e, "#line 1 \"<built-ins>\"\nnamespace opencl {\n");
  use_header(e, "core.hpp");
  use_header(e, "work_item.hpp");

  switch_to(e, SECTION_DECLARATIONS);
  emit_records(e);
  emit_data(e);
  emit_functions(e);

  switch_to(e, SECTION_HEADERS);
  for (enum section section = SECTION_BY_LANE; section <= SECTION_FUNCTIONS; section++)
    text_append(e->out, text_string(&e->sections[section]), e->sections[section].length);
  emit(e, "\n}\n");
  for (enum section section = 0; section < SECTION_COUNT; section++)
    if (e->sections[section].out_of_memory) fail_no_memory(e->tree);
}

void emit_program(struct tree *tree, struct arena *arena, struct translation *out) {
  struct emitter emitter = {.tree = tree};
  kiln_status status = tree_try(tree, write_source, &emitter);
  if (status == KILN_OK) out->source = arena_copy(arena, emitter.out->data, emitter.out->length);
  for (enum section section = 0; section < SECTION_COUNT; section++) text_free(&emitter.sections[section]);
  if (status != KILN_OK) fail_again(tree);
  out->nvrtc_options = nvrtc_options(&emitter, arena);
  if (!out->source || !out->nvrtc_options) fail_no_memory(tree);
}
