/* Naming, reading and writing objects. What C++ has no form for is rebuilt from simpler nodes, with temporaries. */
#include "clc/emit/emitter.h"

#define ALL_LANES 0xfedcba9876543210

static bool is_struct_in_cuda(const struct type *type) {
  return is_vector(type) || is_half(type) || type->kind == TYPE_RECORD;
}

/* C++ gives these no way to be copied. */
static bool is_volatile_aggregate(struct emitter *e, const struct expression *object) {
  if (!(object->type->qualifiers & IS_VOLATILE) || !is_struct_in_cuda(object->type)) return false;
  if (object->is_packed) fail(e->tree, "a volatile struct, vector or half inside a packed struct can't be translated");
  use_header(e, "volatile.hpp");
  return true;
}

static bool is_packed_aggregate(const struct expression *object) {
  return object->is_packed && object->is_lvalue && is_struct_in_cuda(object->type);
}

static struct expression *whole_object(struct expression *object) {
  return object->kind == EXPRESSION_SWIZZLE ? object->operands[0] : object;
}

void emit_object(struct emitter *e, struct expression *object) {
  struct expression **operands = object->operands;
  switch (object->kind) {
  case EXPRESSION_VARIABLE: emit_variable(e, object); break;
  case EXPRESSION_BUILD_TIME: emit(e, "((schar *)%s)", object->macro); break;
  case EXPRESSION_STRING:
    emit(e, "((schar *)");
    emit_quoted(e, object->string, object->type->length - 1);
    emit(e, ")");
    break;
  case EXPRESSION_LITERAL: emit_compound_literal(e, object); break;
  case EXPRESSION_DEREFERENCE:
    if (object->is_packed) emit(e, "((unaligned<%t> *)%p)->value", object->type, operands[0]);
    else emit(e, "(*%p)", operands[0]);
    break;
  case EXPRESSION_ELEMENT:
    if (object->is_packed) emit(e, "((unaligned<%t> *)%p)[%e].value", object->type, operands[0], operands[1]);
    else emit(e, "%p[%e]", operands[0], operands[1]);
    break;
  case EXPRESSION_MEMBER:
    emit_expression(e, operands[0], BINDS_POSTFIX);
    emit(e, ".");
    emit_member_name(e, object->member);
    break;
  case EXPRESSION_LANE: emit(e, "%p.lane[%e]", operands[0], operands[1]); break;
  default: emit_expression(e, operands[0], BINDS_POSTFIX); break;
  }
}

static void emit_lanes(struct emitter *e, const char *function, uint64_t lanes, uint32_t count) {
  emit(e, "%s<", function);
  for (uint32_t i = 0; i < count; i++) emit(e, i ? ", %u" : "%u", lane_at(lanes, i));
  emit(e, ">");
}

void emit_load(struct emitter *e, struct expression *object) {
  if (object->kind == EXPRESSION_SWIZZLE) {
    emit_lanes(e, "swizzle", object->lanes, lane_count(object->type));
    emit(e, "(%e)", rvalue(e->tree, object->operands[0]));
  } else if (is_volatile_aggregate(e, object)) {
    emit(e, "load_volatile(%e)", object);
  } else if (is_packed_aggregate(object)) {
    emit(e, "load_unaligned<%t>(&%p)", object->type, object);
  } else {
    emit_object(e, object);
  }
}

struct expression *pin(struct emitter *e, struct expression *target) {
  struct expression *whole = whole_object(target), *pointer = temporary(e, pointer_to(e->tree, whole->type));
  emit(e, "%e = (%t)&%p", pointer, pointer->type, whole);
  struct expression *pinned = dereference(e->tree, pointer);
  pinned->is_packed = whole->is_packed;
  if (whole == target) return pinned;

  struct expression *lanes = NEW_EXPRESSION(e->tree, EXPRESSION_SWIZZLE, target->type, pinned);
  lanes->lanes = target->lanes;
  lanes->is_lvalue = true;
  return lanes;
}

/* Writes only the lanes named: other work-items may be writing the rest. */
static void assign_lanes(struct emitter *e, struct expression *target, struct expression *source) {
  struct expression *copy = temporary(e, source->type);
  emit(e, "(%e = %e, ", copy, source);
  struct expression *vector = whole_object(pin(e, target));
  for (uint32_t i = 0; i < lane_count(source->type); i++) {
    struct expression *to = subscript(e->tree, vector, integer_value(e->tree, BASIC(INT), lane_at(target->lanes, i)));
    emit(e, ", %e", assign(e->tree, to, subscript(e->tree, copy, integer_value(e->tree, BASIC(INT), i))));
  }
  emit(e, ", %e)", copy);
}

void emit_assignment(struct emitter *e, struct expression *target, struct expression *source) {
  if (target->kind == EXPRESSION_SWIZZLE) {
    assign_lanes(e, target, source);
  } else if (is_volatile_aggregate(e, target)) {
    emit(e, "store_volatile(%e, %e)", target, source);
  } else if (is_packed_aggregate(target)) {
    emit(e, "store_unaligned(%e, &%p)", source, target);
  } else if (is_vector(target->type) && !(target->type->qualifiers & SHARED_SPACES)) {
    emit_lanes(e, "set_lanes", ALL_LANES, lane_count(target->type));
    emit(e, "(%e, %e)", source, target);
  } else {
    emit(e, "%p = %e", target, source);
  }
}

/* Whether C++'s own op= and ++ do for these types what C's do. */
static bool updates_natively(const struct type *type, const struct type *operand) {
  if (is_pointer(type)) return type->target->kind != TYPE_VOID;
  return is_number(type) && type->kind != TYPE_BOOL && !is_half(type) && !is_half(operand);
}

static void update_natively(struct emitter *e, struct update how, struct expression *target,
                            struct expression *source) {
  const char *symbol = operations[how.operation].symbol;
  if (is_shift(how.operation)) source = shift_count(e->tree, target->type, source);
  if (how.form == UPDATE_PREFIX) emit(e, "%s%s%p", symbol, symbol, target);
  else if (how.form == UPDATE_POSTFIX) emit(e, "%p%s%s", target, symbol, symbol);
  else emit(e, "%p %s= %e", target, symbol, source);
}

void emit_update(struct emitter *e, struct expression *update) {
  struct tree *tree = e->tree;
  struct expression *target = update->operands[0], *source = update->operands[1];
  enum operation operation = update->update.operation;
  if (updates_natively(target->type, source->type)) {
    update_natively(e, update->update, target, source);
  } else if (update->update.form == UPDATE_POSTFIX) {
    struct expression *old = temporary(e, update->type);
    emit(e, "(");
    target = pin(e, target);
    emit(e, ", %e, %e, %e)", assign(tree, old, target), assign(tree, target, binary(tree, operation, old, source)),
         old);
  } else { /* The right side comes first, since it may call something that changes the target. */
    struct expression *operand = temporary(e, source->type);
    emit(e, "(%e, ", assign(tree, operand, source));
    target = pin(e, target);
    emit(e, ", %e)", assign(tree, target, binary(tree, operation, target, operand)));
  }
}
