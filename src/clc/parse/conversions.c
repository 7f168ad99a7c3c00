/* Conversions, implicit and explicit, and the choice among overloads that rests on them. */
#include "clc/parse/values.h"

static bool is_struct_in_cuda(const struct type *type) { return is_vector(type) || type->kind == TYPE_RECORD; }

/* C++ gives these no way to be copied. */
bool is_volatile_aggregate(const struct type *type) {
  return type->qualifiers & IS_VOLATILE && is_struct_in_cuda(type);
}

bool is_packed_aggregate(const struct value *value) {
  return value->is_packed && value->is_lvalue && is_struct_in_cuda(value->type);
}

struct value rvalue(struct parser *p, struct value value) {
  const struct type *type = value.type;
  if (type->kind == TYPE_ARRAY) return (struct value){pointer_to(p, type->target), value.code, .string = value.string};
  if (value.constant.is_known && value.is_lvalue && is_number(type)) return known_value(p, type, value.constant);
  if (lane_type(type)->kind == TYPE_HALF)
    fail(p, "a half can only be read and written with vload_half and vstore_half: CUDA has no cl_khr_fp16");
  if (type->kind != TYPE_VOID && !is_complete(type)) fail(p, "'%s' hasn't been defined", type_name(p, type));

  code result = value.code;
  if (is_volatile_aggregate(type)) {
    if (value.is_packed) fail(p, "a volatile struct or vector inside a packed struct can't be translated");
    use_header(p, "volatile.hpp");
    result = CODE(p, "load_volatile($)", result);
  } else if (is_packed_aggregate(&value)) {
    result = CODE(p, "load_unaligned<$>(&$)", (value.swizzled ? value.swizzled : type)->code, result);
  }
  if (value.swizzled) result = CODE(p, "swizzle<$>($)", lane_list(p, value.lanes, lane_count(type)), result);
  return (struct value){unqualified(type), result, value.constant, .string = value.string};
}

bool is_null_pointer(const struct value *value) {
  const struct type *type = value->type;
  bool may_be = is_integer(type) || (is_pointer(type) && type->target->kind == TYPE_VOID);
  return may_be && value->constant.is_known && value->constant.bits == 0;
}

static struct value cast_scalar(struct parser *p, struct value value, const struct type *to) {
  struct constant constant = fold_conversion(value.constant, value.type, to);
  if (constant.is_known && is_number(to)) return known_value(p, to, constant);
  bool narrows_pointer = is_pointer(value.type) && is_integer(to) && to->kind != TYPE_BOOL;
  code result = CODE(p, narrows_pointer ? "(($)(ulong)($))" : "(($)($))", to->code, value.code);
  return (struct value){to, result, constant, .string = is_pointer(to) ? value.string : NULL};
}

static struct value widen(struct parser *p, struct value scalar, const struct type *vector) {
  if (scalar.type->kind == TYPE_BOOL) scalar = unary(p, '-', cast(p, scalar, BASIC(INT))); /* true sets every bit */
  code lane = convert(p, scalar, vector->target).code;
  return (struct value){vector,
                        .code = CODE(p, "splat<$, $>($)", vector->target->code, code_number(p, vector->length), lane)};
}

/* A pointer with no address space takes any other, as in OpenCL 2: CUDA's pointers are generic. */
static bool spaces_fit(const struct type *from, const struct type *to) {
  uint32_t space = to->target->qualifiers & SHARED_SPACES;
  return !space || space == (from->target->qualifiers & SHARED_SPACES);
}

struct value convert(struct parser *p, struct value value, const struct type *to) {
  value = rvalue(p, value);
  to = unqualified(to);
  const struct type *from = value.type;
  if (is_pointer(to) && (is_null_pointer(&value) || (is_pointer(from) && spaces_fit(from, to))))
    return cast_scalar(p, value, to);
  if (!is_pointer(to) && from->kind != TYPE_VOID && same_type(from, to)) return value;
  if (is_number(to) && (is_number(from) || (is_pointer(from) && to->kind == TYPE_BOOL)))
    return cast_scalar(p, value, to);
  if (is_vector(to) && is_number(to->target) && is_number(from)) return widen(p, value, to);
  if (to->kind == TYPE_EVENT && is_null_pointer(&value)) return (struct value){to, .code = code_printf(p, "0ul")};

  const char *advice = is_vector(to) && is_vector(from) ? "; use convert_ or as_"
                       : to->kind == TYPE_HALF          ? "; use vstore_half"
                       : is_pointer(to) && from->target ? ", which is in another address space"
                                                        : "";
  fail(p, "'%s' doesn't convert to '%s'%s", type_name(p, from), type_name(p, to), advice);
}

struct value cast(struct parser *p, struct value value, const struct type *to) {
  value = rvalue(p, value);
  to = unqualified(to);
  if (to->kind == TYPE_VOID) return (struct value){to, .code = CODE(p, "((void)($))", value.code)};
  bool mixes_real_and_pointer = (is_real(to) && is_pointer(value.type)) || (is_pointer(to) && is_real(value.type));
  if (is_scalar(to) && is_scalar(value.type) && !mixes_real_and_pointer) return cast_scalar(p, value, to);
  return convert(p, value, to);
}

struct value condition(struct parser *p, struct value value) {
  value = rvalue(p, value);
  if (is_scalar(value.type)) return value;
  fail(p, "a condition must be a number or a pointer, not '%s'%s", type_name(p, value.type),
       is_vector(value.type) ? "; use any() or all()" : "");
}

enum rank { EXACT, PROMOTION, CONVERSION, WIDENING, NO_FIT };

static enum rank rank_of(const struct value *argument, const struct type *to) {
  const struct type *from = argument->type;
  if (is_pointer(from) && is_pointer(to) && spaces_fit(from, to)) {
    if (same_type(from->target, to->target)) return same_type(from, to) ? EXACT : PROMOTION;
    if (from->target->kind == TYPE_VOID || to->target->kind == TYPE_VOID) return CONVERSION;
  }
  if (same_type(from, to)) return EXACT;
  if (is_pointer(to) || to->kind == TYPE_EVENT) return is_null_pointer(argument) ? CONVERSION : NO_FIT;
  if (!is_number(from) || !is_number(lane_type(to))) return NO_FIT;
  if (is_vector(to)) return WIDENING;
  bool promotes = from->kind == TYPE_FLOAT ? to->kind == TYPE_DOUBLE : promoted(from)->kind == to->kind;
  return promotes ? PROMOTION : CONVERSION;
}

bool arguments_fit(const struct type *function, struct values arguments) {
  if (function->length != arguments.count) return false;
  for (size_t i = 0; i < arguments.count; i++)
    if (rank_of(&arguments.items[i], function->parameters[i].type) == NO_FIT) return false;
  return true;
}

/* Ranks up to `good_enough` count as equal. */
static bool is_better(const struct type *a, const struct type *b, struct values arguments, enum rank good_enough) {
  bool better = false;
  for (size_t i = 0; i < arguments.count; i++) {
    uint64_t rank_a = max_u64(rank_of(&arguments.items[i], a->parameters[i].type), good_enough);
    uint64_t rank_b = max_u64(rank_of(&arguments.items[i], b->parameters[i].type), good_enough);
    if (rank_a > rank_b) return false;
    better |= rank_a < rank_b;
  }
  return better;
}

static const char *argument_types(struct parser *p, struct values arguments) {
  enum { MOST_SHOWN = 8 };
  const char *list = "";
  for (size_t i = 0; i < min_u64(arguments.count, MOST_SHOWN); i++)
    list = STRING(p, "%s%s%s", list, i ? ", " : "", type_name(p, arguments.items[i].type));
  return arguments.count > MOST_SHOWN ? STRING(p, "%s, ...", list) : list;
}

void fail_no_overload(struct parser *p, const char *name, struct values arguments) {
  fail(p, "no form of '%s' takes (%s)", name, argument_types(p, arguments));
}

size_t choose_overload(struct parser *p, const char *name, const struct type *const *candidates, size_t count,
                       struct values arguments, bool may_promote) {
  for (enum rank good_enough = EXACT; good_enough <= (may_promote ? PROMOTION : EXACT); good_enough++) {
    size_t best = count;
    for (size_t i = 0; i < count; i++)
      if (arguments_fit(candidates[i], arguments))
        if (best == count || is_better(candidates[i], candidates[best], arguments, good_enough)) best = i;
    if (best == count) fail_no_overload(p, name, arguments);

    bool wins = true;
    for (size_t i = 0; i < count; i++)
      if (i != best && arguments_fit(candidates[i], arguments))
        wins &= is_better(candidates[best], candidates[i], arguments, good_enough);
    if (wins) return best;
  }
  fail(p, "the call %s(%s) is ambiguous; cast its arguments to the type that you mean", name,
       argument_types(p, arguments));
}
