/* Expressions that give a value. On scalars, C++ applies the same promotions as C, so few need spelling out. */
#include <math.h>

#include "clc/emit/emitter.h"

static void emit_integer(struct emitter *e, const struct type *type, uint64_t bits) {
  static const char *const suffixes[] = {[TYPE_INT] = "", [TYPE_UINT] = "u", [TYPE_LONG] = "ll", [TYPE_ULONG] = "ull"};
  bool negative = is_signed(type) && (int64_t)bits < 0;
  if (type->kind >= TYPE_INT && !negative) emit(e, "%l%s", bits, suffixes[type->kind]);
  else if (bits == (uint64_t)INT64_MIN) emit(e, "((slong)%lull)", bits);
  else emit(e, "((%t)%s%l)", type, negative ? "-" : "", negative ? -bits : bits);
}

/* Written in hexadecimal with no point, which is exact and the same in every locale. */
static void emit_real(struct emitter *e, const struct type *type, struct constant constant) {
  const char *suffix = type->kind == TYPE_FLOAT ? "f" : "", *sign = signbit(constant.real) ? "-" : "";
  if (!isfinite(constant.real)) {
    emit(e, "((%t)%s%s)", type, sign, isnan(constant.real) ? "NAN" : "INFINITY");
    return;
  }
  uint64_t digits = constant.bits & (((uint64_t)1 << 52) - 1);
  int exponent = (int)(constant.bits >> 52 & 0x7ff);
  if (exponent) digits |= (uint64_t)1 << 52;
  exponent = digits ? (exponent ? exponent : 1) - 1075 : 0;
  for (; digits && !(digits & 1); digits >>= 1) exponent++;
  text_printf(e->out, "(%s0x%llxp%d%s)", sign, (unsigned long long)digits, exponent, suffix);
}

static void emit_constant(struct emitter *e, const struct type *type, struct constant constant) {
  if (is_half(type)) emit(e, "half{%u}", half_bits(constant.real));
  else if (is_real(type)) emit_real(e, type, constant);
  else emit_integer(e, is_integer(type) ? type : integer_of_size(size_of(type), false), constant.bits);
}

static bool is_shared_offset(const struct emitter *e, const struct type *pointer) {
  return e->casts_give_offsets && is_local_pointer(pointer);
}

static void emit_cast(struct emitter *e, const struct type *to, struct expression *value) {
  const struct type *from = value->type;
  if (is_vector(to)) emit(e, "cast_lanes<%t>(%e)", to->target, value);
  else if (is_half(to) != is_half(from) && to->kind != TYPE_VOID) emit(e, "number_cast<%t>(%e)", to, value);
  else if (is_pointer(from) && is_integer(to) && to->kind != TYPE_BOOL)
    emit(e, is_shared_offset(e, from) ? "((%t)shared_offset((void *)%p))" : "((%t)(ulong)(%e))", to, value);
  else if (is_integer(from) && !is_null_pointer(value) && is_shared_offset(e, to))
    emit(e, "((%t)shared_pointer(%e))", to, value);
  else emit(e, "((%t)(%e))", to, value);
}

void emit_list(struct emitter *e, struct expression *const *items, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) emit(e, i ? ", %e" : "%e", items[i]);
}

static void emit_vector(struct emitter *e, struct expression *vector) {
  const struct type *type = vector->type;
  bool all_scalars = vector->count == type->length;
  if (all_scalars) emit(e, "%t{{", type);
  else emit(e, "joined<%t, %u>{", type->target, lane_count(type));
  emit_list(e, vector->operands, vector->count);
  emit(e, all_scalars ? "}}" : "}.vector");
}

static void emit_braces(struct emitter *e, const struct expression *list) {
  emit(e, "{");
  if (list->member && list->member->index) {
    e->needs_designators = true;
    emit(e, ".");
    emit_member_name(e, list->member);
    emit(e, " = ");
  }
  for (uint32_t i = 0; i < list->count; i++) {
    struct expression *part = list->operands[i];
    if (i) emit(e, ", ");
    if (!part) emit(e, "{}");
    else if (part->kind == EXPRESSION_INITIALIZER) emit_braces(e, part);
    else emit(e, "%e", part);
  }
  emit(e, "}");
}

/* The longest chains pass through here, so it keeps clear of emit(), which takes much more stack. */
static void emit_infix(struct emitter *e, struct expression *infix, const char *symbol, enum binding binding) {
  emit_expression(e, infix->operands[0], binding);
  text_printf(e->out, " %s ", symbol);
  emit_expression(e, infix->operands[1], binding + 1);
}

static void emit_conditional(struct emitter *e, struct expression *const *operands) {
  if (is_vector(operands[0]->type)) {
    emit(e, "choose(%e, %e, %e)", operands[0], operands[1], operands[2]);
    return;
  }
  emit_expression(e, operands[0], BINDS_CONDITIONAL + 1);
  emit(e, " ? %e : ", operands[1]);
  emit_expression(e, operands[2], BINDS_CONDITIONAL);
}

/* It becomes a lambda, which NVRTC won't let a break or goto leave. */
static void emit_statement_expression(struct emitter *e, struct expression *block) {
  emit(e, "[&]() -> %t {", block->type);
  emit_statements(e, block->statements);
  if (block->count) emit(e, " return %e;", block->operands[0]);
  emit(e, " }()");
}

static enum binding binding_of(const struct expression *expression) {
  switch (expression->kind) {
  case EXPRESSION_COMMA: return BINDS_COMMA;
  case EXPRESSION_ASSIGN:
  case EXPRESSION_UPDATE: return BINDS_ASSIGNMENT;
  case EXPRESSION_CONDITIONAL: return BINDS_CONDITIONAL;
  case EXPRESSION_BINARY: return BINDS_CONDITIONAL + operations[expression->operation].precedence;
  case EXPRESSION_UNARY: return BINDS_UNARY;
  default: return BINDS_POSTFIX;
  }
}

static void emit_bare(struct emitter *e, struct expression *expression) {
  struct expression **operands = expression->operands;
  const struct type *type = expression->type;
  switch (expression->kind) {
  case EXPRESSION_VARIABLE:
  case EXPRESSION_STRING:
  case EXPRESSION_BUILD_TIME:
  case EXPRESSION_LITERAL:
  case EXPRESSION_DEREFERENCE:
  case EXPRESSION_ELEMENT:
  case EXPRESSION_MEMBER:
  case EXPRESSION_LANE:
  case EXPRESSION_SWIZZLE: emit_object(e, expression); break;
  case EXPRESSION_CONSTANT: emit_constant(e, type, expression->constant); break;
  case EXPRESSION_LOAD: emit_load(e, operands[0]); break;
  case EXPRESSION_DECAY: emit_object(e, operands[0]); break;
  case EXPRESSION_ADDRESS: emit(e, "(&%p)", operands[0]); break;
  case EXPRESSION_CAST: emit_cast(e, type, operands[0]); break;
  case EXPRESSION_SPLAT: emit(e, "splat<%t, %u>(%e)", type->target, lane_count(type), operands[0]); break;
  case EXPRESSION_VECTOR: emit_vector(e, expression); break;
  case EXPRESSION_INITIALIZER:
    if (type->record) emit_type(e, type);
    emit_braces(e, expression);
    break;
  case EXPRESSION_UNARY:
    text_printf(e->out, "%c ", expression->symbol);
    emit_expression(e, operands[0], BINDS_UNARY);
    break;
  case EXPRESSION_BINARY:
    emit_infix(e, expression, operations[expression->operation].symbol, binding_of(expression));
    break;
  case EXPRESSION_CONDITIONAL: emit_conditional(e, operands); break;
  case EXPRESSION_COMMA: emit_infix(e, expression, ",", BINDS_COMMA); break;
  case EXPRESSION_ASSIGN: emit_assignment(e, operands[0], operands[1]); break;
  case EXPRESSION_UPDATE: emit_update(e, expression); break;
  case EXPRESSION_CALL: emit_call(e, expression); break;
  case EXPRESSION_BUILTIN: emit_builtin(e, expression); break;
  case EXPRESSION_PRINT: emit_print(e, expression); break;
  case EXPRESSION_STATEMENTS: emit_statement_expression(e, expression); break;
  }
}

void emit_expression(struct emitter *e, struct expression *expression, enum binding binding) {
  if (is_vector(expression->type)) use_header(e, "vector.hpp");
  if (is_half(lane_type(expression->type)) && !is_object(expression)) use_header(e, "fp16.hpp");
  bool needs_parentheses = binding_of(expression) < binding;
  if (needs_parentheses) text_putc(e->out, '(');
  emit_bare(e, expression);
  if (needs_parentheses) text_putc(e->out, ')');
}
