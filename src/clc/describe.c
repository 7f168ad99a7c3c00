#include "clc/describe.h"

#include <kiln/api/image.h>

#include "clc/analyze/columns.h"
#include "clc/analyze/conventions.h"
#include "clc/analyze/footprints.h"
#include "clc/analyze/variation.h"
#include "clc/print/print.h"

static uint32_t public_type(const struct type *type) {
  static const uint32_t types[TYPE_FUNCTION + 1] = {
      [TYPE_BOOL] = KILN_U8,    [TYPE_CHAR] = KILN_I8,   [TYPE_UCHAR] = KILN_U8,   [TYPE_SHORT] = KILN_I16,
      [TYPE_USHORT] = KILN_U16, [TYPE_INT] = KILN_I32,   [TYPE_UINT] = KILN_U32,   [TYPE_LONG] = KILN_I64,
      [TYPE_ULONG] = KILN_U64,  [TYPE_FLOAT] = KILN_F32, [TYPE_DOUBLE] = KILN_F64, [TYPE_HALF] = KILN_F16,
  };
  return types[lane_type(innermost_element(type))->kind];
}

static void *kept(struct tree *tree, void *memory) {
  if (!memory) fail_no_memory(tree);
  return memory;
}

/* A tree of signatures only has no layouts, so there a struct is incomplete. */
static void describe_pointee(const struct type *target, kiln_parameter *described) {
  if (is_read_only(target)) described->flags |= KILN_PARAMETER_CONST;
  if (target->qualifiers & IS_VOLATILE) described->flags |= KILN_PARAMETER_VOLATILE;
  if (target->qualifiers & IN_CONSTANT) described->flags |= KILN_PARAMETER_CONSTANT_SPACE;
  if (target->kind == TYPE_VOID) described->pointee_alignment = 1;
  if (!is_complete(target)) return;
  described->pointee_bytes = size_of(target);
  described->pointee_alignment = alignment_of(target);
}

static void describe_image(const struct type *image, kiln_parameter *described) {
  static const char *const names[] = {
      [KILN_IMAGE_1D] = "image1d_t",
      [KILN_IMAGE_1D_ARRAY] = "image1d_array_t",
      [KILN_IMAGE_1D_BUFFER] = "image1d_buffer_t",
      [KILN_IMAGE_2D] = "image2d_t",
      [KILN_IMAGE_2D_ARRAY] = "image2d_array_t",
      [KILN_IMAGE_3D] = "image3d_t",
  };
  described->kind = KILN_PARAMETER_IMAGE;
  for (uint32_t kind = 0; kind < COUNT_OF(names); kind++)
    if (strcmp(image->name, names[kind]) == 0) described->image_kind = kind;
  if (image->access == MAY_READ) described->flags |= KILN_PARAMETER_READ_ONLY;
  if (image->access == MAY_WRITE) described->flags |= KILN_PARAMETER_WRITE_ONLY;
}

static kiln_parameter describe_parameter(struct tree *tree, const struct parameter *parameter, struct arena *arena) {
  const struct type *type = unqualified(parameter->type);
  const char *name = parameter->name ? parameter->name : "";
  kiln_parameter described = {
      .struct_size = sizeof described,
      .name = kept(tree, arena_strdup(arena, name)),
      .declaration = kept(tree, arena_strdup(arena, type_declaring(tree, type, name))),
      .kind = KILN_PARAMETER_BYTES,
      .type = public_type(is_pointer(type) ? type->target : type),
      .bytes = size_of(type),
      .type_name = kept(tree, arena_strdup(arena, parameter->written_type)),
  };
  const struct type *item = innermost_element(is_pointer(type) ? type->target : type);
  if (described.type != KILN_UNTYPED) described.lanes = lane_count(item);
  if (type->kind == TYPE_BOOL) described.flags |= KILN_PARAMETER_BOOL;
  if (is_restrict(parameter->type)) described.flags |= KILN_PARAMETER_RESTRICT;
  if (is_pointer(type)) describe_pointee(type->target, &described);
  if (is_local_pointer(type)) {
    described.kind = KILN_PARAMETER_SHARED;
    if (!tree->signatures_only) described.bytes = sizeof(uint32_t);
  } else if (is_pointer(type)) {
    described.kind = KILN_PARAMETER_POINTER;
  } else if (is_image(type)) {
    describe_image(type, &described);
    if (tree->signatures_only) described.bytes = 0; /* the vendor's handle */
  } else if (type->kind == TYPE_SAMPLER) {
    described.kind = KILN_PARAMETER_SAMPLER;
    if (tree->signatures_only) described.bytes = 0;
  } else if (is_number(type)) {
    described.kind = KILN_PARAMETER_NUMBER;
  } else if (!is_vector(type) && !(type->record && (!tree->signatures_only || can_probe(type)))) {
    described.kind = KILN_PARAMETER_UNKNOWN;
    described.bytes = 0;
  }
  return described;
}

static uint32_t pixel_flags(uint32_t facts) {
  return (facts & HOLDS_FLOATS ? KILN_PARAMETER_FLOAT_PIXELS : 0) |
         (facts & HOLDS_INTEGERS ? KILN_PARAMETER_INTEGER_PIXELS : 0);
}

void describe_accesses(const struct accesses *accesses, const struct function *kernel, struct signature *signature) {
  if (!function_has(accesses->calls, kernel, REACHES_MORE)) signature->traits |= TRAIT_ISOLATED;
  for (uint32_t i = 0; i < signature->parameter_count; i++) {
    const struct type *type = kernel->parameters[i]->type;
    uint32_t facts = accesses_through_parameter(accesses, kernel, i);
    kiln_parameter *described = &signature->parameters[i];
    if (described->kind == KILN_PARAMETER_IMAGE) described->flags |= pixel_flags(facts);
    if (described->kind != KILN_PARAMETER_POINTER || !is_pointer(type)) continue;
    describe_pointee(type->target, described);
    if (!(facts & IS_WRITTEN)) described->flags |= KILN_PARAMETER_READ_ONLY;
  }
}

/* What is worth compiling in. A kernel that takes images has enough variants with their formats and its loops. */
static void describe_variants(struct tree *tree, const struct calls *calls, const struct variation *variation,
                              const struct function *kernel, struct signature *signature) {
  bool takes_only_buffers = !takes_image_or_sampler(kernel);
  if (takes_only_buffers && !function_has(calls, kernel, MAY_SYNCHRONIZE | USES_VOLATILE | MAKES_POINTERS))
    signature->traits |= TRAIT_WORKS_ALONE;
  if (columns_may_share_block(tree, calls, kernel)) signature->traits |= TRAIT_MAY_SHARE_BLOCK;
  for (uint32_t i = 0; i < signature->parameter_count; i++) {
    const struct variable *parameter = kernel->parameters[i];
    uint32_t *flags = &signature->parameters[i].flags;
    if (!is_integer(parameter->type)) continue;
    if (VALUE_HAS(variation, parameter, BOUNDS_LOOP)) *flags |= KILN_PARAMETER_BOUNDS_LOOP;
    if (takes_only_buffers && VALUE_HAS(variation, parameter, SHAPES_WORK)) *flags |= KILN_PARAMETER_SHAPES_WORK;
    if (takes_only_buffers && VALUE_HAS(variation, parameter, IN_INDEX)) *flags |= KILN_PARAMETER_IN_INDEX;
  }
}

static const char *join_attributes(struct tree *tree, const struct function *kernel) {
  const char *joined = "";
  for (size_t i = 0; i < COUNT_OF(kernel->written_attributes); i++) {
    const char *written = kernel->written_attributes[i];
    if (written) joined = *joined ? new_string(tree, "%s %s", joined, written) : written;
  }
  return joined;
}

static struct signature describe_kernel(struct tree *tree, const struct accesses *accesses,
                                        const struct function *kernel, struct arena *arena) {
  const struct type *type = kernel->type;
  struct signature signature = {.name = kept(tree, arena_strdup(arena, kernel->name))};
  signature.symbol = signature.name;
  if (!type) {
    signature.traits = TRAIT_UNCHECKED;
    return signature;
  }
  signature.parameter_count = (uint32_t)type->length;
  signature.parameters = kept(tree, arena_alloc(arena, type->length, sizeof *signature.parameters));
  for (uint64_t i = 0; i < type->length; i++)
    signature.parameters[i] = describe_parameter(tree, &type->parameters[i], arena);
  if (!accesses) return signature;

  signature.symbol = kept(tree, arena_strdup(arena, public_symbol(tree, kernel->name)));
  signature.attributes = kept(tree, arena_strdup(arena, join_attributes(tree, kernel)));
  signature.traits = TRAIT_TRANSLATED | TRAIT_EARLY_LAUNCH | TRAIT_SEES_OFFSET;
  if (!tree->linkable) signature.traits |= TRAIT_RUNS_IN_PARTS;
  bool may_shrink = !tree->linkable && !kernel->required_block[0]; /* which is compiled in */
  if (may_shrink && allows_uneven_groups(tree->option_flags, tree->language_version))
    signature.traits |= TRAIT_UNEVEN_GROUPS;
  if (takes_any_block(accesses->calls, kernel)) signature.traits |= TRAIT_ANY_BLOCK;
  if (!tree->linkable && !function_has(accesses->calls, kernel, HAS_LOOP | HAS_ASM)) signature.traits |= TRAIT_IS_BRIEF;
  describe_accesses(accesses, kernel, &signature);
  memcpy(signature.required_block, kernel->required_block, sizeof signature.required_block);
  return signature;
}

struct signatures describe_kernels(struct tree *tree, const struct accesses *accesses, struct arena *arena) {
  struct function *const *functions = tree->functions.items;
  size_t count = 0;
  for (size_t i = 0; i < tree->functions.count; i++) count += is_kernel(functions[i]);
  struct signatures signatures = {.items = kept(tree, arena_alloc(arena, count, sizeof *signatures.items))};
  const struct variation *variation = accesses ? find_variation(tree, accesses->calls) : NULL;
  for (size_t i = 0; i < tree->functions.count; i++) {
    if (!is_kernel(functions[i])) continue;
    struct signature *signature = &signatures.items[signatures.count++];
    *signature = describe_kernel(tree, accesses, functions[i], arena);
    if (variation && tree->has_variants) describe_variants(tree, accesses->calls, variation, functions[i], signature);
  }
  return signatures;
}

static void add_footprints(struct tree *tree, const struct accesses *accesses, struct signature *kernels) {
  const struct cost *costs = find_costs(tree);
  for (size_t i = 0; i < tree->functions.count; i++)
    if (is_kernel(tree->functions.items[i]))
      kernels++->footprint = find_footprint(tree, accesses, costs, tree->functions.items[i]);
}

struct source_contents describe_source(struct tree *tree, const struct accesses *accesses) {
  struct source_global *globals = allocate(tree, tree->defined_data.count, sizeof *globals);
  struct source_contents contents = {describe_kernels(tree, accesses, &tree->arena), .globals = globals};
  add_footprints(tree, accesses, contents.kernels.items);
  for (size_t i = 0; i < tree->defined_data.count; i++) {
    const struct variable *data = tree->defined_data.items[i];
    contents.has_writable_data |= !is_read_only(data->type);
    if (!is_read_only(data->type)) contents.variable_bytes += size_of(data->type);
    if (!data->is_public) continue;
    globals[contents.global_count++] = (struct source_global){
        .name = data->name,
        .symbol = public_symbol(tree, data->name),
        .bytes = size_of(data->type),
        .is_constant = is_read_only(data->type),
    };
  }
  return contents;
}
