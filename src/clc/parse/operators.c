/* The operators that give a new value. On scalars, C++ applies the same promotions as C, so few need spelling out. */
#include "clc/parse/values.h"

#define SYNTAX(text, precedence) \
  { {.format = (text)}, precedence }
const struct operation_syntax operations[OP_COUNT] = {
    [OP_MULTIPLY] = SYNTAX("*", 10),    [OP_DIVIDE] = SYNTAX("/", 10),        [OP_REMAINDER] = SYNTAX("%", 10),
    [OP_ADD] = SYNTAX("+", 9),          [OP_SUBTRACT] = SYNTAX("-", 9),       [OP_SHIFT_LEFT] = SYNTAX("<<", 8),
    [OP_SHIFT_RIGHT] = SYNTAX(">>", 8), [OP_LESS] = SYNTAX("<", 7),           [OP_GREATER] = SYNTAX(">", 7),
    [OP_LESS_EQUAL] = SYNTAX("<=", 7),  [OP_GREATER_EQUAL] = SYNTAX(">=", 7), [OP_EQUAL] = SYNTAX("==", 6),
    [OP_NOT_EQUAL] = SYNTAX("!=", 6),   [OP_BIT_AND] = SYNTAX("&", 5),        [OP_BIT_XOR] = SYNTAX("^", 4),
    [OP_BIT_OR] = SYNTAX("|", 3),       [OP_AND] = SYNTAX("&&", 2),           [OP_OR] = SYNTAX("||", 1),
};

static bool is_shift(enum operation operation) { return operation == OP_SHIFT_LEFT || operation == OP_SHIFT_RIGHT; }
static bool gives_truth(enum operation operation) { return operation >= OP_LESS; }

static bool needs_integers(enum operation operation) {
  return operation == OP_REMAINDER || (operation >= OP_SHIFT_LEFT && operation <= OP_BIT_OR);
}

static const struct type *mask_for(struct parser *p, const struct type *vector) {
  return vector_of(p, integer_of_size(size_of(vector->target), true), lane_count(vector));
}

static code infix(struct parser *p, enum operation operation, struct value a, struct value b) {
  return CODE(p, "$ $ $", a.code, &operations[operation].symbol, b.code);
}

/* What is known is written as a number, so that C++'s stricter rules for constant expressions don't come into it. */
static struct value result(struct parser *p, const struct type *type, code text, struct constant constant) {
  if (constant.is_known && is_number(type)) return known_value(p, type, constant);
  return (struct value){type, text, .constant = constant};
}

struct value unary(struct parser *p, char symbol, struct value operand) {
  operand = rvalue(p, operand);
  const struct type *type = operand.type, *lane = lane_type(type);
  if (!(symbol == '~' ? is_integer(lane) : symbol == '!' ? is_scalar(lane) : is_number(lane)))
    fail(p, "'%c' can't be applied to '%s'", symbol, type_name(p, type));
  code text = CODE(p, symbol == '-' ? "- $" : symbol == '+' ? "+ $" : symbol == '~' ? "~$" : "!$", operand.code);
  if (is_vector(type))
    return symbol == '+' ? operand : (struct value){symbol == '!' ? mask_for(p, type) : type, .code = text};

  struct constant constant = operand.constant;
  if (symbol == '!') constant.bits = !is_true(&operand);
  else if (symbol == '~') constant.bits = ~constant.bits;
  else if (symbol == '-' && is_real(type)) constant.real = -constant.real;
  else if (symbol == '-') constant.bits = -constant.bits;
  return result(p, symbol == '!' ? BASIC(INT) : promoted(type), text, constant);
}

static _Noreturn void fail_operands(struct parser *p, const char *symbol, struct value a, struct value b) {
  bool both_vectors = is_vector(a.type) && is_vector(b.type) && !same_type(a.type, b.type);
  fail(p, "'%s' can't be applied to '%s' and '%s'%s", symbol, type_name(p, a.type), type_name(p, b.type),
       both_vectors ? "; vectors don't convert by themselves" : "");
}

/* Whether a value may stand beside a vector of this type. */
static bool matches_vector(struct value value, const struct type *vector) {
  if (is_vector(value.type)) return same_type(value.type, vector);
  return is_integer(value.type) || (is_real(value.type) && is_real(vector->target));
}

/* Beside a vector a bool is promoted first, and so counts as 1. */
static struct value as_vector(struct parser *p, struct value value, const struct type *vector) {
  return convert(p, is_vector(value.type) ? value : convert(p, value, vector->target), vector);
}

static struct value vector_binary(struct parser *p, enum operation operation, struct value a, struct value b) {
  const struct type *type = is_vector(a.type) ? a.type : b.type;
  bool is_vector_shift = is_shift(operation) && is_vector(a.type) && is_vector(b.type);
  if (is_vector_shift && a.type->length == b.type->length && is_integer(b.type->target))
    b = (struct value){type, .code = CODE(p, "cast_lanes<$>($)", type->target->code, b.code)};
  if (!matches_vector(a, type) || !matches_vector(b, type) ||
      (needs_integers(operation) && !is_integer(type->target)) || (is_shift(operation) && !is_vector(a.type)))
    fail_operands(p, operations[operation].symbol.format, a, b);
  code text = infix(p, operation, as_vector(p, a, type), as_vector(p, b, type));
  return (struct value){gives_truth(operation) ? mask_for(p, type) : type, .code = text};
}

/* As in gcc and clang, a void pointer moves by bytes. */
static struct value steppable(struct parser *p, struct value pointer) {
  const struct type *target = pointer.type->target;
  if (target->kind == TYPE_VOID) return cast(p, pointer, pointer_to(p, qualified(p, BASIC(CHAR), target->qualifiers)));
  if (!is_complete(target)) fail(p, "the size of '%s' isn't known", type_name(p, target));
  return pointer;
}

static struct value pointer_binary(struct parser *p, enum operation operation, struct value a, struct value b) {
  bool both = is_pointer(a.type) && is_pointer(b.type), with_integer = is_integer(a.type) || is_integer(b.type);
  if (gives_truth(operation) && (both || with_integer)) {
    const struct type *any = pointer_to(p, qualified(p, BASIC(VOID), IS_VOLATILE));
    return (struct value){BASIC(INT), .code = infix(p, operation, cast(p, a, any), cast(p, b, any))};
  }
  if (operation == OP_SUBTRACT && both && same_type(a.type->target, b.type->target))
    return (struct value){BASIC(LONG), .code = infix(p, operation, steppable(p, a), steppable(p, b))};
  if (!with_integer || !(operation == OP_ADD || (operation == OP_SUBTRACT && is_pointer(a.type))))
    fail_operands(p, operations[operation].symbol.format, a, b);

  struct value *pointer = is_pointer(a.type) ? &a : &b;
  const struct type *type = pointer->type;
  *pointer = steppable(p, *pointer);
  struct value moved = {pointer->type, .code = infix(p, operation, a, b)};
  return moved.type == type ? moved : cast(p, moved, type);
}

static struct value logical(struct parser *p, enum operation operation, struct value a, struct value b) {
  bool is_or = operation == OP_OR, settled = a.constant.is_known && is_true(&a) == is_or;
  struct constant constant = {settled || (a.constant.is_known && b.constant.is_known),
                              .bits = settled ? is_or : is_true(&b)};
  return result(p, BASIC(INT), infix(p, operation, a, b), constant);
}

/* OpenCL uses only as many low bits of the count as the shifted type needs. */
struct value shift_count(struct parser *p, const struct type *shifted, struct value count) {
  uint64_t mask = 8 * size_of(promoted(shifted)) - 1;
  if (count.constant.is_known) return integer_value(p, BASIC(INT), count.constant.bits & mask);
  return (struct value){BASIC(INT), .code = CODE(p, "((int)($) & $)", count.code, code_number(p, mask))};
}

struct value binary(struct parser *p, enum operation operation, struct value a, struct value b) {
  a = rvalue(p, a);
  b = rvalue(p, b);
  if (is_vector(a.type) || is_vector(b.type)) return vector_binary(p, operation, a, b);
  if (operation >= OP_AND && is_scalar(a.type) && is_scalar(b.type)) return logical(p, operation, a, b);
  if (is_pointer(a.type) || is_pointer(b.type)) return pointer_binary(p, operation, a, b);
  if (!is_number(a.type) || !is_number(b.type) || (needs_integers(operation) && (is_real(a.type) || is_real(b.type))))
    fail_operands(p, operations[operation].symbol.format, a, b);

  if (is_shift(operation)) b = shift_count(p, a.type, b);
  const struct type *type = common_type(a.type, b.type);
  struct constant constant = fold_binary(operation, type, fold_conversion(a.constant, a.type, type),
                                         fold_conversion(b.constant, b.type, type));
  return result(p, gives_truth(operation) ? BASIC(INT) : type, infix(p, operation, a, b), constant);
}

/* NULL if the two have no type in common. */
static const struct type *branch_type(struct parser *p, struct value yes, struct value no) {
  const struct type *a = yes.type, *b = no.type;
  if (a->kind == TYPE_VOID || b->kind == TYPE_VOID) return BASIC(VOID);
  if (is_number(a) && is_number(b)) return common_type(a, b);
  if (is_vector(a) || is_vector(b)) {
    const struct type *vector = is_vector(a) ? a : b;
    return matches_vector(yes, vector) && matches_vector(no, vector) ? vector : NULL;
  }
  if (is_pointer(a) && is_null_pointer(&no)) return a;
  if (is_pointer(b) && is_null_pointer(&yes)) return b;
  if (!is_pointer(a) || !is_pointer(b)) return same_type(a, b) ? a : NULL;
  const struct type *target = same_type(a->target, b->target) ? a->target : BASIC(VOID);
  return pointer_to(p, qualified(p, target, a->target->qualifiers | b->target->qualifiers));
}

static struct value choose_lanes(struct parser *p, struct value test, struct value yes, struct value no) {
  const struct type *type = branch_type(p, yes, no);
  if (!type || !is_number(lane_type(type))) fail_operands(p, "?:", yes, no);
  if (!is_vector(type)) /* two scalars aren't promoted here */
    type = vector_of(p, yes.type->kind > no.type->kind ? yes.type : no.type, lane_count(test.type));
  if (!is_integer(test.type->target) || type->length != test.type->length || size_of(type) != size_of(test.type))
    fail(p, "'%s' can't choose among lanes of '%s'", type_name(p, test.type), type_name(p, type));
  code text = CODE(p, "choose($, $, $)", test.code, as_vector(p, yes, type).code, as_vector(p, no, type).code);
  return (struct value){type, .code = text};
}

struct value conditional(struct parser *p, struct value test, struct value yes, struct value no) {
  test = rvalue(p, test);
  yes = rvalue(p, yes);
  no = rvalue(p, no);
  if (is_vector(test.type)) return choose_lanes(p, test, yes, no);
  test = condition(p, test);
  const struct type *type = branch_type(p, yes, no);
  if (!type) fail_operands(p, "?:", yes, no);
  yes = is_vector(type) ? as_vector(p, yes, type) : cast(p, yes, type);
  no = is_vector(type) ? as_vector(p, no, type) : cast(p, no, type);
  struct constant constant = is_true(&test) ? yes.constant : no.constant;
  constant.is_known &= test.constant.is_known;
  return result(p, type, CODE(p, "$ ? $ : $", test.code, yes.code, no.code), constant);
}
