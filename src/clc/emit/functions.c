/* The user's functions, and the entry points of kernels. Each takes the launch's extent after its own parameters, for
 * the work-item functions. Those that no kernel reaches are left out: NVRTC can spend most of its time on them. */
#include "clc/analyze/analyze.h"
#include "clc/emit/emitter.h"

static bool is_exported(const struct instance *instance) {
  return instance->function->is_exported && !instance->arguments;
}

static void emit_function_name(struct emitter *e, const struct instance *instance) {
  if (is_exported(instance)) emit_name(e, instance->function->name, "_function");
  else emit_numbered_name(e, instance->function->name, instance->id);
}

/* Whether its symbol spells out its parameters' types for other inputs of a link. */
static bool is_exported_overload(const struct instance *instance) {
  return is_exported(instance) && instance->function->is_overloadable;
}

void emit_call(struct emitter *e, struct expression *call) {
  const struct instance *instance = called_instance(e, call);
  emit_function_name(e, instance);
  emit(e, "(");
  for (uint32_t i = 0; i < call->count; i++) {
    if (is_exported_overload(instance)) {
      const struct type *type = unqualified(instance->function->type->parameters[i].type);
      emit(e, "bit_cast<");
      emit_type_for_linker(e, type);
      emit(e, ", %t>(%e), ", type, call->operands[i]);
    } else {
      emit(e, "%e, ", call->operands[i]);
    }
  }
  emit(e, "extent)");
}

/* NVVM takes __restrict__ to rule out other threads too, and moves loads and stores across barriers. */
static const char *restriction(const struct function *function, const struct type *type) {
  if (!is_restrict(type)) return "";
  uint32_t target = type->target->qualifiers;
  bool is_input = is_kernel(function) && target & IS_CONST && target & IN_GLOBAL;
  return !function->synchronizes || is_input || target & IN_CONSTANT ? " __restrict__" : "";
}

static void emit_head(struct emitter *e, const struct instance *instance) {
  const struct function *function = instance->function;
  bool inlined = !is_exported(instance) && (function->always_inline || function->says_kernel);
  const char *linkage = !is_exported(instance) ? "static" : function->is_overloadable ? "" : "extern \"C\"";
  const char *inlining = function->never_inline ? "__noinline__ " : inlined ? "__forceinline__ " : "";
  mark_line(e, function->position);
  emit(e, "%s __device__ %s%t ", linkage, inlining, function->type->target);
  emit_function_name(e, instance);
  emit(e, "(");
  for (uint64_t i = 0; i < function->type->length; i++) {
    const struct type *type = function->type->parameters[i].type;
    if (is_exported_overload(instance)) {
      emit_type_for_linker(e, unqualified(type));
      emit(e, " argument_%l, ", i);
    } else if (function->is_defined) {
      emit(e, "%t%s %v, ", type, restriction(function, type), function->parameters[i]);
    } else {
      emit(e, "%t, ", type);
    }
    e->may_load_read_only |= is_restrict(type);
  }
  emit(e, "launch_extent extent)");
}

static void emit_definition(struct emitter *e, const struct instance *instance) {
  const struct function *function = instance->function;
  struct text *temporaries = &e->sections[SECTION_TEMPORARIES], *body = &e->sections[SECTION_BODY];
  text_truncate(temporaries, 0);
  text_truncate(body, 0);
  e->function = function;
  e->local_bytes = 0;
  for (uint64_t i = 0; i < function->type->length; i++)
    function->parameters[i]->immediate = instance->arguments ? instance->arguments[i] : (struct constant){0};
  switch_to(e, SECTION_BODY);
  emit_statements(e, function->body);

  switch_to(e, SECTION_FUNCTIONS);
  emit_head(e, instance);
  /* C lets a function end without a value that nobody uses; C++ takes that path to be unreachable. */
  const char *ending = function->type->target->kind == TYPE_VOID ? "" : " return {};";
  emit(e, " {");
  for (uint64_t i = 0; is_exported_overload(instance) && i < function->type->length; i++) {
    const struct type *type = function->type->parameters[i].type;
    emit(e, " %t %v = bit_cast<%t>(argument_%l);", type, function->parameters[i], unqualified(type), i);
  }
  emit(e, "%s%s%s }\n", text_string(temporaries), text_string(body), ending);
  e->marked_file = NULL;
}

/* ---- Entry points ---- */

static void check_kernel(struct tree *tree, const struct function *kernel) {
  const char *name = kernel->name;
  if (kernel->type->target->kind != TYPE_VOID) fail(tree, "the kernel '%s' must return void", name);
  for (uint64_t i = 0; i < kernel->type->length; i++) {
    const struct parameter *parameter = &kernel->type->parameters[i];
    const struct type *type = parameter->type;
    bool is_private_pointer = is_pointer(type) && !(type->target->qualifiers & SHARED_SPACES);
    if (is_private_pointer || !size_of(type) || type->kind == TYPE_EVENT || type->kind == TYPE_ATOMIC)
      fail(tree, "the kernel '%s' can't take '%s'%s", name,
           type_declaring(tree, type, parameter->name ? parameter->name : ""),
           is_private_pointer ? "; a pointer must be global, constant or local" : "");
  }
  if (kernel->uses_sub_group && kernel->required_sub_group && kernel->required_sub_group != 32)
    fail(tree, "'%s' requires sub-groups of %u, and on CUDA they have 32 work-items", name, kernel->required_sub_group);
  const uint32_t *block = kernel->required_block;
  if (block[0] > 1024 || block[1] > 1024 || block[2] > 64 || block[0] * block[1] * block[2] > 1024)
    fail(tree, "'%s' requires a work-group of %u x %u x %u; CUDA allows 1024 work-items, and 64 along z", name,
         block[0], block[1], block[2]);
}

static void emit_entry_head(struct emitter *e, const struct function *kernel) {
  const uint32_t *block = kernel->required_block;
  emit(e, "extern \"C\" __global__ void ");
  /* Asking for just one block at a time lets ptxas spend registers on having loads under way. */
  const char *least_blocks = kernel->cost.has_many_loads ? ", 1" : "";
  if (block[0]) emit(e, "__launch_bounds__(%u%s) ", block[0] * block[1] * block[2], least_blocks);
  emit(e, "%s(", entry_symbol(e->tree, kernel));
  for (uint64_t i = 0; i < kernel->type->length; i++) {
    const struct type *type = kernel->parameters[i]->type;
    if (is_local_pointer(type)) emit(e, "uint argument_%l, ", i);
    else emit(e, "%t%s argument_%l, ", unqualified(type), restriction(kernel, type), i);
  }
  emit(e, "launch_extent extent)");
}

static void emit_entry_argument(struct emitter *e, const struct function *kernel, uint64_t index) {
  const struct type *type = unqualified(kernel->parameters[index]->type);
  if (is_local_pointer(type)) {
    use_header(e, "local.hpp");
    emit(e, "(%t)local_memory(argument_%l)", type, index);
  } else {
    emit(e, "argument_%l", index);
  }
}

static void emit_call_of_body(struct emitter *e, const struct function *kernel) {
  emit_function_name(e, general_instance(e, kernel));
  emit(e, "(");
  for (uint64_t i = 0; i < kernel->type->length; i++) {
    emit_entry_argument(e, kernel, i);
    emit(e, ", ");
  }
  emit(e, "extent);");
}

static void emit_call_by_format(struct emitter *e, const struct function *kernel) {
  emit(e, "run_on_images<");
  emit_function_name(e, general_instance(e, kernel));
  emit(e, ", %u>(extent", repeats_down_rows(e->tree, kernel));
  for (uint64_t i = 0; i < kernel->type->length; i++) {
    emit(e, ", ");
    emit_entry_argument(e, kernel, i);
  }
  emit(e, ");");
}

/* The __global__ function that calls a kernel's body, which other kernels may call too. */
static void emit_entry_point(struct emitter *e, const struct function *kernel) {
  const uint32_t *block = kernel->required_block;
  mark_line(e, kernel->position);
  check_kernel(e->tree, kernel);
  emit_entry_head(e, kernel);
  emit(e, " { ");
  if (block[0]) emit(e, "assume_block(%u, %u, %u); ", block[0], block[1], block[2]);
  bool may_load_read_only = e->may_load_read_only || e->tree->linkable;
  emit(e, "if (!extent.flags || begin_kernel<%u, %u>(extent)) ", takes_any_block(kernel), may_load_read_only);
  if (is_copied_by_format(e->tree, kernel)) emit_call_by_format(e, kernel);
  else emit_call_of_body(e, kernel);
  emit(e, " }\n");
}

void emit_functions(struct emitter *e) {
  struct function *const *functions = e->tree->functions.items;
  size_t count = e->tree->functions.count;
  survey_asm(e);
  for (size_t i = 0; i < count; i++)
    if (is_root(functions[i])) general_instance(e, functions[i]);
  for (size_t i = 0; i < e->instances.count; i++) { /* writing one asks for those that it calls */
    const struct instance *instance = e->instances.items[i];
    switch_to(e, SECTION_DECLARATIONS);
    emit_head(e, instance);
    emit(e, ";");
    if (instance->function->is_defined) emit_definition(e, instance);
  }
  switch_to(e, SECTION_FUNCTIONS);
  for (size_t i = 0; i < count; i++)
    if (is_kernel(functions[i])) emit_entry_point(e, functions[i]);
}
