/* Kernels as a launch sees them: their entry points and their signatures. */
#include "clc/parse/parser.h"

static bool is_local_pointer(const struct type *type) {
  return is_pointer(type) && type->target->qualifiers & IN_LOCAL;
}

static bool takes_any_block(const struct function *kernel) {
  const struct type *type = kernel->declaration.type;
  for (uint64_t i = 0; i < type->length; i++)
    if (is_local_pointer(type->parameters[i].type)) return false;
  return !kernel->uses_work_group && !kernel->declaration.attributes.required_block[0];
}

static code entry_name(struct parser *p, const struct function *kernel) {
  return suffixed_name(p, kernel->declaration.name->text, TRANSLATE_SUFFIX);
}

static void check_kernel(struct parser *p, const struct declaration *kernel) {
  const char *name = kernel->name->text;
  if (kernel->type->target->kind != TYPE_VOID) fail_at(p, kernel->position, "the kernel '%s' must return void", name);
  for (uint64_t i = 0; i < kernel->type->length; i++) {
    const struct parameter *parameter = &kernel->type->parameters[i];
    const struct type *type = parameter->type;
    bool is_private_pointer = is_pointer(type) && !(type->target->qualifiers & SHARED_SPACES);
    if (is_private_pointer || !size_of(type) || type->kind == TYPE_EVENT || lane_type(type)->kind == TYPE_HALF)
      fail_at(p, kernel->position, "the kernel '%s' can't take '%s'%s", name,
              type_declaring(p, type, parameter->name ? parameter->name->text : ""),
              is_private_pointer ? "; a pointer must be global, constant or local" : "");
  }
  const uint32_t *block = kernel->attributes.required_block;
  if (block[0] > 1024 || block[1] > 1024 || block[2] > 64 || block[0] * block[1] * block[2] > 1024)
    fail_at(p, kernel->position,
            "'%s' requires a work-group of %u x %u x %u; CUDA allows 1024 work-items, and 64 along z", name, block[0],
            block[1], block[2]);
}

void add_entry_point(struct parser *p, const struct function *kernel) {
  const struct declaration *declaration = &kernel->declaration;
  check_kernel(p, declaration);
  code parameters = NULL, arguments = NULL;
  for (uint64_t i = 0; i < declaration->type->length; i++) {
    const struct type *declared = declaration->type->parameters[i].type, *type = unqualified(declared);
    code name = unique_name(p, "argument");
    bool is_local = is_local_pointer(type);
    if (is_local) use_header(p, "local.hpp");
    code_append(p, &parameters,
                is_local
                    ? CODE(p, "uint $, ", name)
                    : CODE(p, keeps_restrict(kernel, declared) ? "$ __restrict__ $, " : "$ $, ", type->code, name));
    code_append(p, &arguments, is_local ? CODE(p, "($)local_memory($), ", type->code, name) : CODE(p, "$, ", name));
  }

  const uint32_t *block = declaration->attributes.required_block;
  code bounds = NULL, assumption = NULL;
  if (block[0]) {
    bounds = code_printf(p, "__launch_bounds__(%u) ", block[0] * block[1] * block[2]);
    assumption = code_printf(p, "assume_block(%u, %u, %u); ", block[0], block[1], block[2]);
  }
  code begin = code_printf(p, "begin_kernel<%d, %d>", takes_any_block(kernel), p->may_load_read_only || p->linkable);
  code_append(p, &p->program,
              CODE(p, "$extern \"C\" __global__ void $$($launch_extent extent) { $if ($(extent)) $($extent); }\n",
                   line_mark_apart(p, declaration->position), bounds, entry_name(p, kernel), parameters, assumption,
                   begin, kernel->code, arguments));
}

static uint32_t public_type(const struct type *type) {
  static const uint32_t types[TYPE_FUNCTION + 1] = {
      [TYPE_BOOL] = KILN_U8,    [TYPE_CHAR] = KILN_I8,   [TYPE_UCHAR] = KILN_U8,   [TYPE_SHORT] = KILN_I16,
      [TYPE_USHORT] = KILN_U16, [TYPE_INT] = KILN_I32,   [TYPE_UINT] = KILN_U32,   [TYPE_LONG] = KILN_I64,
      [TYPE_ULONG] = KILN_U64,  [TYPE_FLOAT] = KILN_F32, [TYPE_DOUBLE] = KILN_F64, [TYPE_HALF] = KILN_F16,
  };
  return types[lane_type(innermost_element(type))->kind];
}

static void *kept(struct parser *p, void *memory) {
  if (!memory) fail_no_memory(p);
  return memory;
}

/* A vendor's compiler lays out structs, and may give an array a length that was skipped here. */
static void describe_pointee(const struct parser *p, const struct type *target, kiln_parameter *described) {
  if (target->qualifiers & (IS_CONST | IN_CONSTANT)) described->flags |= KILN_PARAMETER_CONST;
  if (target->kind == TYPE_VOID) described->pointee_alignment = 1;
  if (!is_complete(target) || (p->signatures_only && innermost_element(target)->record)) return;
  described->pointee_bytes = size_of(target);
  described->pointee_alignment = alignment_of(target);
}

static kiln_parameter describe_parameter(struct parser *p, const struct parameter *parameter, struct arena *arena) {
  const struct type *type = unqualified(parameter->type);
  const char *name = parameter->name ? parameter->name->text : "";
  kiln_parameter described = {
      .struct_size = sizeof described,
      .name = kept(p, arena_strdup(arena, name)),
      .declaration = kept(p, arena_strdup(arena, type_declaring(p, type, name))),
      .kind = KILN_PARAMETER_BYTES,
      .type = public_type(is_pointer(type) ? type->target : type),
      .bytes = size_of(type),
  };
  const struct type *item = innermost_element(is_pointer(type) ? type->target : type);
  if (described.type != KILN_UNTYPED) described.lanes = lane_count(item);
  if (type->kind == TYPE_BOOL) described.flags |= KILN_PARAMETER_BOOL;
  if (is_pointer(type)) describe_pointee(p, type->target, &described);
  if (is_local_pointer(type)) {
    described.kind = KILN_PARAMETER_SHARED;
    if (!p->signatures_only) described.bytes = sizeof(uint32_t);
  } else if (is_pointer(type)) {
    described.kind = KILN_PARAMETER_POINTER;
  } else if (type->kind <= TYPE_HALF) {
    described.kind = KILN_PARAMETER_NUMBER;
  } else if (!is_vector(type) && !(type->record && (!p->signatures_only || can_probe(type)))) {
    described.kind = KILN_PARAMETER_UNKNOWN;
    described.bytes = 0;
  }
  return described;
}

static struct signature describe_kernel(struct parser *p, const struct function *kernel, struct arena *arena) {
  const struct type *type = kernel->declaration.type;
  struct signature signature = {.name = kept(p, arena_strdup(arena, kernel->declaration.name->text))};
  signature.symbol = signature.name;
  if (!type) {
    signature.traits = TRAIT_UNCHECKED;
    return signature;
  }
  signature.parameter_count = (uint32_t)type->length;
  signature.parameters = kept(p, arena_alloc(arena, type->length, sizeof *signature.parameters));
  for (uint64_t i = 0; i < type->length; i++)
    signature.parameters[i] = describe_parameter(p, &type->parameters[i], arena);
  if (p->signatures_only) return signature;

  signature.symbol = kept(p, arena_strdup(arena, entry_name(p, kernel)->format));
  signature.traits = TRAIT_TRANSLATED | TRAIT_EARLY_LAUNCH | (takes_any_block(kernel) ? TRAIT_ANY_BLOCK : 0);
  memcpy(signature.required_block, kernel->declaration.attributes.required_block, sizeof signature.required_block);
  return signature;
}

struct signatures describe_kernels(struct parser *p, struct arena *arena) {
  size_t count = 0;
  for (const struct function *function = p->functions; function; function = function->next)
    count += is_kernel(function);
  struct signatures signatures = {.items = kept(p, arena_alloc(arena, count, sizeof *signatures.items))};
  for (const struct function *function = p->functions; function; function = function->next)
    if (is_kernel(function)) signatures.items[signatures.count++] = describe_kernel(p, function, arena);
  return signatures;
}
