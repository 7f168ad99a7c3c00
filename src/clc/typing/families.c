/* The built-ins whose names carry a type, a length or a rounding mode, or whose types depend on several arguments. */
#include "clc/typing/calls.h"

static enum rounding read_rounding(const char **text, enum rounding otherwise) {
  return skip_prefix(text, "_rte")   ? ROUND_TO_NEAREST_EVEN
         : skip_prefix(text, "_rtz") ? ROUND_TOWARD_ZERO
         : skip_prefix(text, "_rtp") ? ROUND_UP
         : skip_prefix(text, "_rtn") ? ROUND_DOWN
                                     : otherwise;
}

static bool holds_numbers(const struct type *type) { return is_number(lane_type(type)) && type->kind != TYPE_BOOL; }

static struct expression *only_argument(struct tree *tree, const char *name, struct arguments arguments) {
  if (arguments.count != 1) fail_no_overload(tree, name, arguments);
  if (arguments.items[0]->type->kind == TYPE_BOOL) arguments.items[0] = cast(tree, arguments.items[0], BASIC(INT));
  return arguments.items[0];
}

/* as_TYPE */
static struct expression *call_as(struct tree *tree, const char *name, struct arguments arguments) {
  const char *rest = name;
  const struct type *to = skip_prefix(&rest, "as_") ? predefined_type(tree, rest, strlen(rest)) : NULL;
  if (!to || !holds_numbers(to)) return NULL;
  struct expression *from = only_argument(tree, name, arguments);
  if (!holds_numbers(from->type) || size_of(from->type) != size_of(to))
    fail(tree, "'%s' needs a value of %u bytes, not '%s'", name, (unsigned)size_of(to), type_name(tree, from->type));
  struct expression *node = builtin_node(tree, (struct builtin_call){BUILTIN_AS, .name = name}, to, arguments);
  return folded(tree, node, fold_reinterpretation(from->constant, from->type, to));
}

/* convert_TYPE [_sat] [rounding] */
static struct expression *call_convert(struct tree *tree, const char *name, struct arguments arguments) {
  const char *rest = name;
  const struct type *to = skip_prefix(&rest, "convert_") ? predefined_type(tree, rest, strcspn(rest, "_")) : NULL;
  if (!to || !holds_numbers(to)) return NULL;
  rest += strcspn(rest, "_");
  bool to_integer = is_integer(lane_type(to));
  struct builtin_call call = {BUILTIN_CONVERT, .name = name, .header = "convert.hpp"};
  call.saturates = to_integer && skip_prefix(&rest, "_sat");
  call.rounding = read_rounding(&rest, to_integer ? ROUND_TOWARD_ZERO : ROUND_TO_NEAREST_EVEN);
  if (*rest) return NULL;
  const struct type *from = only_argument(tree, name, arguments)->type;
  if (!holds_numbers(from) || lane_count(from) != lane_count(to)) fail_no_overload(tree, name, arguments);
  return builtin_node(tree, call, to, arguments);
}

/* (vload | vstore) [_half | a_half] [lanes] [rounding] */
static struct expression *call_load_or_store(struct tree *tree, const char *name, struct arguments arguments) {
  const char *rest = name;
  bool stores = skip_prefix(&rest, "vstore");
  if (!stores && !skip_prefix(&rest, "vload")) return NULL;
  struct builtin_call call = {
      .name = name, .flags = stores ? WRITES_LAST : 0, .is_aligned = skip_prefix(&rest, "a_half")};
  bool halves = call.is_aligned || skip_prefix(&rest, "_half");
  uint32_t lanes = read_lane_count(&rest);
  if (stores && halves) call.rounding = read_rounding(&rest, ROUND_TO_NEAREST_EVEN);
  if (*rest || (lanes == 1 && !halves)) return NULL;
  call.header = halves ? "half.hpp" : "vload.hpp";
  if (halves) call.family = stores ? BUILTIN_STORE_HALF : BUILTIN_LOAD_HALF;
  else call.family = stores ? BUILTIN_STORE : BUILTIN_LOAD;

  if (arguments.count != 2u + stores) fail_no_overload(tree, name, arguments);
  struct expression **data = &arguments.items[0], **offset = &arguments.items[stores], **pointer = offset + 1;
  if (!is_pointer((*pointer)->type)) fail_no_overload(tree, name, arguments);
  const struct type *stored = (*pointer)->type->target, *given = stores ? lane_type((*data)->type) : NULL;
  if (stored->kind == TYPE_VOID) stored = halves ? BASIC(HALF) : given ? given : stored;
  if (halves ? stored->kind != TYPE_HALF : is_vector(stored) || !holds_numbers(stored))
    fail_no_overload(tree, name, arguments);
  const struct type *element = !halves ? stored : given && given->kind == TYPE_DOUBLE ? given : BASIC(FLOAT);
  const struct type *vector = vector_of(tree, element, lanes);

  if (stores) *data = convert(tree, *data, vector);
  *offset = convert(tree, *offset, BASIC(ULONG));
  *pointer = convert(tree, *pointer, pointer_to(tree, unqualified(stored)));
  return builtin_node(tree, call, stores ? BASIC(VOID) : vector, arguments);
}

static struct expression *call_shuffle(struct tree *tree, const char *name, struct arguments arguments) {
  if (!is_one_of(name, "shuffle shuffle2")) return NULL;
  size_t sources = strchr(name, '2') ? 2 : 1;
  if (arguments.count != sources + 1) fail_no_overload(tree, name, arguments);
  const struct type *source = arguments.items[0]->type, *mask = arguments.items[sources]->type;
  if (!is_vector(source) || !is_vector(mask) || source->length == 3 || mask->length == 3 ||
      mask->target != integer_of_size(size_of(source->target), false))
    fail_no_overload(tree, name, arguments);
  arguments.items[sources - 1] = convert(tree, arguments.items[sources - 1], source);
  return builtin_node(tree, (struct builtin_call){.name = name, .header = "shuffle.hpp"},
                      vector_of(tree, source->target, lane_count(mask)), arguments);
}

/* to_global, to_local, to_private and get_fence */
static struct expression *call_address_space(struct tree *tree, const char *name, struct arguments arguments) {
  if (!is_one_of(name, "to_global to_local to_private get_fence")) return NULL;
  const struct type *pointer = only_argument(tree, name, arguments)->type, *result = BASIC(UINT);
  if (!is_pointer(pointer)) fail_no_overload(tree, name, arguments);
  uint32_t kept = pointer->target->qualifiers & (IS_CONST | IS_VOLATILE);
  uint32_t space = strcmp(name, "to_global") == 0 ? IN_GLOBAL : strcmp(name, "to_local") == 0 ? IN_LOCAL : 0;
  if (strcmp(name, "get_fence") == 0)
    arguments.items[0] = cast(tree, arguments.items[0], pointer_to(tree, BASIC(VOID)));
  else result = pointer_to(tree, qualified(tree, without_qualifiers(tree, pointer->target), kept | space));
  return builtin_node(tree, (struct builtin_call){.name = name, .header = "address_space.hpp"}, result, arguments);
}

struct expression *call_family(struct tree *tree, const char *name, struct arguments arguments) {
  struct expression *result = call_as(tree, name, arguments);
  if (!result) result = call_convert(tree, name, arguments);
  if (!result) result = call_load_or_store(tree, name, arguments);
  if (!result) result = call_shuffle(tree, name, arguments);
  if (!result) result = call_address_space(tree, name, arguments);
  return result;
}
