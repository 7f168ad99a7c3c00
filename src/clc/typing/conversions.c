/* Conversions, implicit and explicit. */
#include "clc/typing/typing.h"

bool is_null_pointer(const struct expression *value) {
  const struct type *type = value->type;
  bool may_be = is_integer(type) || (is_pointer(type) && type->target->kind == TYPE_VOID);
  return may_be && value->constant.is_known && value->constant.bits == 0;
}

static struct expression *cast_scalar(struct tree *tree, struct expression *value, const struct type *to) {
  struct constant constant = fold_conversion(value->constant, value->type, to);
  if (constant.is_known && is_number(to)) return constant_value(tree, to, constant);
  struct expression *result = NEW_EXPRESSION(tree, EXPRESSION_CAST, to, value);
  result->constant = constant;
  if (is_pointer(to)) result->string = value->string;
  return result;
}

static struct expression *widen(struct tree *tree, struct expression *scalar, const struct type *vector) {
  if (scalar->type->kind == TYPE_BOOL) scalar = unary(tree, '-', cast(tree, scalar, BASIC(INT))); /* sets every bit */
  struct expression *lane = convert(tree, scalar, vector->target);
  return NEW_EXPRESSION(tree, EXPRESSION_SPLAT, vector, lane);
}

/* A pointer with no address space is generic, as in OpenCL C 2.0, and takes any other. */
bool spaces_fit(const struct type *from, const struct type *to) {
  uint32_t space = to->target->qualifiers & SHARED_SPACES;
  if (space == IN_GLOBAL && from->target->qualifiers & SPACE_IMPLIED) return true;
  return !space || space == (from->target->qualifiers & SHARED_SPACES);
}

struct expression *convert(struct tree *tree, struct expression *value, const struct type *to) {
  value = rvalue(tree, value);
  to = unqualified(to);
  const struct type *from = value->type;
  if (is_pointer(to) && (is_null_pointer(value) || (is_pointer(from) && spaces_fit(from, to))))
    return cast_scalar(tree, value, to);
  if (!is_pointer(to) && from->kind != TYPE_VOID && same_type(from, to)) return value;
  if (is_number(to) && (is_number(from) || (is_pointer(from) && to->kind == TYPE_BOOL)))
    return cast_scalar(tree, value, to);
  if (is_vector(to) && is_number(to->target) && is_number(from)) return widen(tree, value, to);
  if (to->kind == TYPE_SAMPLER && is_integer(from)) {
    value = cast_scalar(tree, value, BASIC(UINT));
    return folded(tree, NEW_EXPRESSION(tree, EXPRESSION_CAST, to, value), value->constant);
  }
  if (is_image(to) && is_image(from) && !(to->access & ~from->access) &&
      same_type(with_access(tree, from, to->access), to))
    return NEW_EXPRESSION(tree, EXPRESSION_CAST, to, value);
  if (to->kind == TYPE_EVENT && is_null_pointer(value)) return constant_value(tree, to, (struct constant){true, {0}});

  const char *advice = is_vector(to) && is_vector(from) ? "; use convert_ or as_"
                       : is_pointer(to) && from->target ? ", which is in another address space"
                                                        : "";
  fail(tree, "'%s' doesn't convert to '%s'%s", type_name(tree, from), type_name(tree, to), advice);
}

struct expression *cast(struct tree *tree, struct expression *value, const struct type *to) {
  value = rvalue(tree, value);
  to = unqualified(to);
  if (to->kind == TYPE_VOID) return NEW_EXPRESSION(tree, EXPRESSION_CAST, to, value);
  bool mixes_real_and_pointer = (is_real(to) && is_pointer(value->type)) || (is_pointer(to) && is_real(value->type));
  if (is_scalar(to) && is_scalar(value->type) && !mixes_real_and_pointer) return cast_scalar(tree, value, to);
  return convert(tree, value, to);
}

struct expression *condition(struct tree *tree, struct expression *value) {
  value = rvalue(tree, value);
  if (is_half(value->type)) return cast_scalar(tree, value, BASIC(BOOL));
  if (is_scalar(value->type)) return value;
  fail(tree, "a condition must be a number or a pointer, not '%s'%s", type_name(tree, value->type),
       is_vector(value->type) ? "; use any() or all()" : "");
}
