/* Inline PTX, as NVIDIA's OpenCL takes it. That compiler puts any value's bits in a register of any kind, and knows
 * each pointer's state space. NVRTC wants the register's own type, and has only generic pointers. */
#include <stdlib.h>

#include "clc/emit/emitter.h"
#include "clc/typing/calls.h"

/* An operand as NVRTC is given it. */
struct operand {
  const char *constraint;
  struct expression *value;
  struct expression *target; /* the object that an output goes to afterwards, if `value` is a temporary */
};

/* NULL if the constraint doesn't name a register. */
static const struct type *register_type(const char *constraint) {
  switch (constraint[strspn(constraint, "=+&")]) {
  case 'h': return BASIC(USHORT);
  case 'r': return BASIC(UINT);
  case 'l': return BASIC(ULONG);
  case 'f': return BASIC(FLOAT);
  case 'd': return BASIC(DOUBLE);
  default: return NULL;
  }
}

static const char *register_constraint(const struct type *type) {
  if (type->kind == TYPE_FLOAT || type->kind == TYPE_DOUBLE) return type->kind == TYPE_FLOAT ? "f" : "d";
  return size_of(type) <= 2 ? "h" : size_of(type) == 4 ? "r" : "l";
}

static struct expression *call_helper(struct emitter *e, struct builtin_call call, const struct type *type,
                                      struct expression *value) {
  return builtin_node(e->tree, call, type, (struct arguments){&value, .count = 1});
}

/* Integers and addresses change their width, and all else keeps its bits. */
static struct expression *moved(struct emitter *e, struct expression *value, const struct type *to) {
  const struct type *from = value->type;
  if (same_type(from, to) || (is_scalar(from) && is_scalar(to) && !is_real(from) && !is_real(to)))
    return cast(e->tree, value, to);
  if (size_of(from) != size_of(to))
    fail(e->tree, "asm can't move '%s' to '%s', which has another size", type_name(e->tree, from),
         type_name(e->tree, to));
  return call_helper(e, (struct builtin_call){.family = BUILTIN_AS}, to, rvalue(e->tree, value));
}

/* Where an instruction names a state space, as in ld.local.u32, from `start` on. A declaration doesn't count. */
static const char *find_state_space(const char *text, const char *start, const char *space) {
  for (const char *found = start; (found = strstr(found, space)); found++)
    if (found > text && found[-1] >= 'a' && found[-1] <= 'z' && found[strlen(space)] == '.') return found;
  return NULL;
}

/* Whether PTX takes no register as this operand: it is an offset in an address, or lop3's table. */
static bool must_be_immediate(const char *text, uint32_t index) {
  bool in_lop3 = false;
  char previous = '\0';
  for (const char *at = text; *at; at++) {
    in_lop3 = *at != ';' && (in_lop3 || strncmp(at, "lop3.b32", strlen("lop3.b32")) == 0);
    char *end;
    if (*at == '%' && at[1] >= '0' && at[1] <= '9' && strtoul(at + 1, &end, 10) == index)
      if (previous == '+' || (in_lop3 && end[strspn(end, " \t")] == ';')) return true;
    if (*at != ' ') previous = *at;
  }
  return false;
}

static struct operand prepare_immediate(struct emitter *e, const struct assembly *assembly, uint32_t index,
                                        struct expression *value) {
  if (!is_number(value->type)) fail(e->tree, "asm can't take '%s' as an immediate", type_name(e->tree, value->type));
  struct constant known = immediate_value(value);
  if (known.is_known && is_integer(value->type))
    return (struct operand){"n", .value = constant_value(e->tree, value->type, known)};
  if (must_be_immediate(assembly->text, index))
    fail(e->tree, "asm's operand %%%u must be worked out from constants, and from parameters that are given constants",
         index);
  const char *constraint = register_constraint(promoted(value->type));
  return (struct operand){constraint, .value = moved(e, value, register_type(constraint))};
}

static struct operand prepare_input(struct emitter *e, const struct assembly *assembly,
                                    const struct asm_operand *input) {
  struct expression *value = input->value;
  const struct type *type = value->type, *held = register_type(input->constraint);
  if (is_pointer(type) && !(type->target->qualifiers & SHARED_SPACES) &&
      find_state_space(assembly->text, assembly->text, ".local"))
    value = call_helper(e, (struct builtin_call){.name = "private_offset"}, BASIC(ULONG),
                        cast(e->tree, value, pointer_to(e->tree, BASIC(VOID))));
  if (!held) held = register_type(register_constraint(type)); /* it shares the register of an output */
  return (struct operand){input->constraint, .value = moved(e, value, held)};
}

static struct operand prepare_output(struct emitter *e, const struct asm_operand *output) {
  struct expression *target = output->value;
  const struct type *type = target->type, *held = register_type(output->constraint);
  bool suits = held && size_of(type) == size_of(held) && (is_real(held) ? same_type(type, held) : is_integer(type));
  if (!held || suits) return (struct operand){output->constraint, .value = target};

  struct expression *value = temporary(e, held);
  target = pin(e, target);
  emit(e, "; ");
  if (strchr(output->constraint, '+')) emit(e, "%e = %e; ", value, moved(e, target, held));
  return (struct operand){output->constraint, value, target};
}

/* Data whose address reaches asm is in global memory, as is what a kernel's `constant` parameter points at. */
static void emit_text(struct emitter *e, const struct assembly *assembly) {
  bool has_constant_pointer = false;
  for (const struct asm_operand *each = assembly->operands; each; each = each->next)
    has_constant_pointer |=
        each->value && is_pointer(each->value->type) && each->value->type->target->qualifiers & IN_CONSTANT;
  const char *rest = assembly->text;
  for (const char *found; has_constant_pointer && (found = find_state_space(assembly->text, rest, ".const"));) {
    emit_quoted(e, rest, found - rest);
    emit(e, " \".global\" ");
    rest = found + strlen(".const");
  }
  emit_quoted(e, rest, strlen(rest));
}

void emit_asm(struct emitter *e, const struct assembly *assembly) {
  ARRAY(struct operand) operands = {0};
  for (const struct asm_operand *each = assembly->operands; each; each = each->next) {
    struct operand operand = {.constraint = each->constraint};
    if (each->value && each->section == ASM_OUTPUTS) operand = prepare_output(e, each);
    else if (each->value && wants_immediate(each))
      operand = prepare_immediate(e, assembly, (uint32_t)operands.count, each->value);
    else if (each->value) operand = prepare_input(e, assembly, each);
    APPEND(e->tree, operands, operand);
  }

  emit(e, assembly->is_volatile ? "asm volatile(" : "asm(");
  emit_text(e, assembly);
  uint32_t section = 0, index = 0;
  for (const struct asm_operand *each = assembly->operands; each; each = each->next) {
    if (section == each->section) emit(e, ", ");
    for (; section < each->section; section++) emit(e, " : ");
    struct operand operand = operands.items[index++];
    emit_quoted(e, operand.constraint, strlen(operand.constraint));
    if (operand.value) emit(e, "(%e)", operand.value);
  }
  for (; section < assembly->sections; section++) emit(e, " : ");
  emit(e, ");");

  for (size_t i = 0; i < operands.count; i++) {
    struct expression *target = operands.items[i].target;
    if (target) emit(e, " %e;", assign(e->tree, target, moved(e, operands.items[i].value, unqualified(target->type))));
  }
}
