/* Expressions that name an object, and assignments to them. */
#include "clc/parse/values.h"

/* It is declared at the top of the function, so that any expression can use it. */
struct value temporary(struct parser *p, const struct type *type) {
  if (!p->function) fail(p, "a program-scope initialiser must be constant");
  p->run_time_values++;
  code name = unique_name(p, "temporary");
  code_append(p, &p->function->temporaries, CODE(p, " $ $;", type->code, name));
  return (struct value){type, name, .is_lvalue = true};
}

struct value address_of(struct parser *p, struct value value) {
  if (!value.is_lvalue || value.swizzled) fail(p, "this has no address");
  p->run_time_values++;
  struct constant address = {value.has_known_address, .bits = value.address};
  return (struct value){pointer_to(p, value.type), CODE(p, "(&$)", value.code), .constant = address};
}

struct value dereference(struct parser *p, struct value pointer) {
  if (pointer.is_packed && pointer.type->kind == TYPE_ARRAY)
    return subscript(p, pointer, integer_value(p, BASIC(INT), 0));
  pointer = rvalue(p, pointer);
  if (!is_pointer(pointer.type) || pointer.type->target->kind == TYPE_VOID)
    fail(p, "'%s' doesn't point at anything that can be read", type_name(p, pointer.type));
  return (struct value){pointer.type->target, CODE(p, "(*$)", pointer.code), .is_lvalue = true,
                        .has_known_address = pointer.constant.is_known, .address = pointer.constant.bits};
}

struct value subscript(struct parser *p, struct value base, struct value index) {
  if (is_integer(base.type) && !is_integer(index.type)) {
    index.code = CODE(p, "($)", index.code);
    return subscript(p, index, base);
  }
  index = rvalue(p, index);
  if (!is_integer(index.type)) fail(p, "an index must be an integer, not '%s'", type_name(p, index.type));
  if (is_vector(base.type)) {
    if (base.swizzled) base = rvalue(p, base);
    return (struct value){qualified(p, base.type->target, base.type->qualifiers),
                          CODE(p, "$.lane[$]", base.code, index.code), .is_lvalue = base.is_lvalue,
                          .is_packed = base.is_packed};
  }

  bool is_packed = base.is_packed && base.type->kind == TYPE_ARRAY;
  base = rvalue(p, base);
  if (!is_pointer(base.type) || !is_complete(base.type->target))
    fail(p, "'%s' can't be indexed", type_name(p, base.type));
  const struct type *element = base.type->target;
  code text = is_packed ? CODE(p, "((unaligned<$> *)$)[$].value", element->code, base.code, index.code)
                        : CODE(p, "$[$]", base.code, index.code);
  return (struct value){element, text, .is_lvalue = true, .is_packed = is_packed};
}

struct value select_member(struct parser *p, struct value base, const struct name *name) {
  if (is_vector(base.type)) return swizzle(p, base, name->text);
  if (base.type->kind != TYPE_RECORD)
    fail(p, "'%s' has no member '%s'%s", type_name(p, base.type), name->text, is_pointer(base.type) ? "; use ->" : "");
  for (;;) {
    const struct member *found = find_member(p, base.type, name), *member = found->inside ? found->inside : found;
    base.type = qualified(p, member->type, base.type->qualifiers);
    base.code = CODE(p, "$.$", base.code, member->code);
    base.is_packed |= member->is_packed;
    base.address += member->offset;
    if (member == found) return base;
  }
}

static void check_assignable(struct parser *p, struct value target) {
  if (!target.is_lvalue || target.type->kind == TYPE_ARRAY) fail(p, "this can't be assigned to");
  if (target.type->qualifiers & (IS_CONST | IN_CONSTANT))
    fail(p, "'%s' is read-only, and can't be assigned to", type_name(p, target.type));
}

/* Makes `target` safe to evaluate many times, once the code given back has run. */
static code pin(struct parser *p, struct value *target) {
  const struct type *type = target->swizzled ? target->swizzled : target->type;
  struct type *holder = memcpy(NEW(p, struct type), type, sizeof *type);
  if (target->is_packed) holder->code = CODE(p, "unaligned<$>", type->code);
  struct value pointer = temporary(p, pointer_to(p, holder));
  code setup = CODE(p, "$ = ($)&$", pointer.code, pointer.type->code, target->code);
  target->code = CODE(p, target->is_packed ? "$->value" : "(*$)", pointer.code);
  return setup;
}

/* Writes only the lanes named: other work-items may be writing the rest. */
static code assign_lanes(struct parser *p, struct value target, struct value source) {
  struct value copy = temporary(p, source.type);
  code steps = CODE(p, "$ = $", copy.code, source.code);
  code_list(p, &steps, pin(p, &target));
  for (uint32_t i = 0, written = 0; i < source.type->length; i++) {
    uint32_t lane = lane_at(target.lanes, i);
    if (written & 1u << lane) fail(p, "a swizzle that names a lane twice can't be assigned to");
    written |= 1u << lane;
    code_list(p, &steps,
              CODE(p, "$.lane[$] = $.lane[$]", target.code, code_number(p, lane), copy.code, code_number(p, i)));
  }
  return CODE(p, "($, $)", steps, copy.code);
}

struct value assign(struct parser *p, struct value target, struct value source) {
  check_assignable(p, target);
  source = convert(p, source, target.type);
  struct value result = {.type = source.type};
  if (target.swizzled) {
    result.code = assign_lanes(p, target, source);
  } else if (is_volatile_aggregate(target.type)) {
    rvalue(p, target); /* what can be read can be written */
    result.code = CODE(p, "store_volatile($, $)", target.code, source.code);
  } else if (is_packed_aggregate(&target)) {
    result.code = CODE(p, "store_unaligned($, &$)", source.code, target.code);
  } else if (is_vector(target.type) && !(target.type->qualifiers & SHARED_SPACES)) {
    code lanes = lane_list(p, ALL_LANES, lane_count(target.type));
    result.code = CODE(p, "set_lanes<$>($, $)", lanes, source.code, target.code);
  } else {
    result.code = CODE(p, "$ = $", target.code, source.code);
  }
  return result;
}

/* Whether C++'s own op= and ++ do for this type what C's do. */
static bool updates_natively(const struct type *type) {
  return is_pointer(type) ? type->target->kind != TYPE_VOID : is_number(type) && type->kind != TYPE_BOOL;
}

struct value assign_with(struct parser *p, enum operation operation, struct value target, struct value source) {
  check_assignable(p, target);
  source = rvalue(p, source);
  if (updates_natively(target.type)) {
    convert(p, binary(p, operation, target, source), target.type); /* only to check the types */
    if (operation == OP_SHIFT_LEFT || operation == OP_SHIFT_RIGHT) source = shift_count(p, target.type, source);
    return (struct value){unqualified(target.type),
                          .code = CODE(p, "$ $= $", target.code, &operations[operation].symbol, source.code)};
  }
  /* The right side comes first, since it may call something that changes the target. */
  struct value operand = temporary(p, source.type);
  code first = assign(p, operand, source).code, second = pin(p, &target);
  struct value result = assign(p, target, binary(p, operation, target, operand));
  result.code = CODE(p, "($, $, $)", first, second, result.code);
  return result;
}

struct value increment(struct parser *p, enum operation operation, struct value target, bool gives_old) {
  check_assignable(p, target);
  const struct type *type = unqualified(target.type);
  struct value one = integer_value(p, BASIC(INT), 1);
  if (updates_natively(type)) {
    binary(p, operation, target, one); /* only to check the type */
    code sign = &operations[operation].symbol;
    return (struct value){type, .code = gives_old ? CODE(p, "($$$)", target.code, sign, sign)
                                                  : CODE(p, "($$$)", sign, sign, target.code)};
  }
  if (!gives_old) return assign_with(p, operation, target, one);
  struct value old = temporary(p, type);
  code setup = pin(p, &target), save = assign(p, old, target).code;
  code update = assign(p, target, binary(p, operation, old, one)).code;
  return (struct value){type, .code = CODE(p, "($, $, $, $)", setup, save, update, old.code)};
}
