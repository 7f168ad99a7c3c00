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

/* An input whose constraint is a number shares the register of that output. Gives the number of the register. */
static size_t register_number(const struct assembly *assembly, size_t index) {
  const struct asm_operand *operand = &assembly->operands.items[index];
  if (operand->section != ASM_INPUTS || digit_value(*operand->constraint) >= 10) return index;
  size_t output = strtoull(operand->constraint, NULL, 10);
  return output < index && assembly->operands.items[output].section == ASM_OUTPUTS ? output : index;
}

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

static struct expression *address_within(struct emitter *e, const char *helper, struct expression *pointer) {
  pointer = cast(e->tree, pointer, pointer_to(e->tree, BASIC(VOID)));
  return call_helper(e, (struct builtin_call){.name = helper, .header = "asm.hpp"}, BASIC(ULONG), pointer);
}

/* Integers and addresses change their width, and all else keeps its bits. */
static struct expression *moved(struct emitter *e, struct expression *value, const struct type *to) {
  const struct type *from = value->type;
  if (is_local_pointer(from) && is_integer(to)) return cast(e->tree, address_within(e, "shared_offset", value), to);
  if (is_integer(from) && is_local_pointer(to)) {
    struct builtin_call call = {.name = "shared_pointer", .header = "asm.hpp"};
    return cast(e->tree, call_helper(e, call, pointer_to(e->tree, BASIC(VOID)), cast(e->tree, value, BASIC(ULONG))),
                to);
  }
  if (same_type(from, to) || (is_scalar(from) && is_scalar(to) && !is_real(from) && !is_real(to)))
    return cast(e->tree, value, to);
  if (size_of(from) != size_of(to))
    fail(e->tree, "asm can't move '%s' to '%s', which has another size", type_name(e->tree, from),
         type_name(e->tree, to));
  return call_helper(e, (struct builtin_call){.family = BUILTIN_AS}, to, rvalue(e->tree, value));
}

/* Whether an instruction names this state space at `at`, as in ld.local.u32. A declaration doesn't count. */
static bool at_state_space(const char *text, const char *at, const char *space) {
  return at > text && at[-1] >= 'a' && at[-1] <= 'z' && skip_prefix(&at, space) && (*at == '.' || *at == ':');
}

static bool names_state_space(const char *text, const char *space) {
  for (const char *at = text; *at; at++)
    if (at_state_space(text, at, space)) return true;
  return false;
}

/* Reads %1 or %[name]. Gives the number of operands, and reads nothing, if that isn't there. */
static size_t read_reference(const struct assembly *assembly, const char **at) {
  const char *start = *at + 1;
  size_t count = assembly->operands.count;
  if (**at != '%') return count;
  char *end;
  size_t number = digit_value(*start) < 10 ? strtoull(start, &end, 10) : count;
  if (number < count) {
    *at = end;
    return number;
  }
  for (size_t i = 0; i < count && *start == '['; i++) {
    const char *name = assembly->operands.items[i].name, *rest = start + 1;
    if (!name || !skip_prefix(&rest, name) || !skip_prefix(&rest, "]")) continue;
    *at = rest;
    return i;
  }
  return count;
}

/* Whether PTX takes no register as this operand: it is an offset in an address, or lop3's table. */
static bool must_be_immediate(const struct assembly *assembly, size_t index) {
  bool in_lop3 = false;
  char previous = '\0';
  for (const char *at = assembly->text; *at; at++) {
    const char *end = at;
    in_lop3 = *at != ';' && (in_lop3 || strncmp(at, "lop3.b32", strlen("lop3.b32")) == 0);
    if (read_reference(assembly, &end) == index && (previous == '+' || (in_lop3 && end[strspn(end, " \t")] == ';')))
      return true;
    if (*at != ' ') previous = *at;
  }
  return false;
}

static struct operand prepare_immediate(struct emitter *e, const struct assembly *assembly, size_t index) {
  struct expression *value = assembly->operands.items[index].value;
  if (!is_number(value->type)) fail(e->tree, "asm can't take '%s' as an immediate", type_name(e->tree, value->type));
  struct constant known = immediate_value(value);
  if (known.is_known && is_integer(value->type))
    return (struct operand){"n", .value = constant_value(e->tree, value->type, known)};
  if (must_be_immediate(assembly, index))
    fail(e->tree, "asm's operand %%%zu must be worked out from constants, and from parameters that are given constants",
         index);
  const char *constraint = register_constraint(promoted(value->type));
  return (struct operand){constraint, .value = moved(e, value, register_type(constraint))};
}

static struct operand prepare_input(struct emitter *e, const struct assembly *assembly, size_t index) {
  const struct asm_operand *input = &assembly->operands.items[index];
  struct expression *value = input->value;
  const struct type *type = value->type, *held = register_type(input->constraint);
  if (is_pointer(type) && !(type->target->qualifiers & SHARED_SPACES) && names_state_space(assembly->text, ".local"))
    value = address_within(e, "private_offset", value);
  return (struct operand){input->constraint, .value = held ? moved(e, value, held) : value};
}

/* The input that shares an output's register; or NULL. */
static struct expression *sharing_input(const struct assembly *assembly, size_t output) {
  for (size_t i = output + 1; i < assembly->operands.count; i++)
    if (register_number(assembly, i) == output) return assembly->operands.items[i].value;
  return NULL;
}

static struct operand prepare_output(struct emitter *e, const struct assembly *assembly, size_t index) {
  const char *constraint = assembly->operands.items[index].constraint;
  struct expression *target = assembly->operands.items[index].value, *start = sharing_input(assembly, index);
  const struct type *type = target->type, *held = register_type(constraint);
  bool suits = held && size_of(type) == size_of(held) && (is_real(held) ? same_type(type, held) : is_integer(type));
  if (!held || (suits && !start)) return (struct operand){constraint, .value = target};

  struct expression *value = temporary(e, held);
  target = pin(e, target);
  emit(e, "; ");
  if (strchr(constraint, '+')) start = target;
  if (start) emit(e, "%e = %e; ", value, moved(e, start, held));
  return (struct operand){new_string(e->tree, "%s%s", start ? "+" : "=", register_constraint(held)), value, target};
}

static struct operand prepare(struct emitter *e, const struct assembly *assembly, size_t index) {
  const struct asm_operand *operand = &assembly->operands.items[index];
  if (!operand->value) return (struct operand){.constraint = operand->constraint};
  if (operand->section == ASM_OUTPUTS) return prepare_output(e, assembly, index);
  if (register_number(assembly, index) != index) /* it only keeps the others' numbers */
    return (struct operand){"n", .value = integer_value(e->tree, BASIC(INT), 0)};
  return wants_immediate(operand) ? prepare_immediate(e, assembly, index) : prepare_input(e, assembly, index);
}

static bool has_constant_pointer(const struct assembly *assembly) {
  for (size_t i = 0; i < assembly->operands.count; i++) {
    const struct expression *value = assembly->operands.items[i].value;
    if (value && is_pointer(value->type) && value->type->target->qualifiers & IN_CONSTANT) return true;
  }
  return false;
}

/* Data whose address reaches asm is in global memory, as is what a kernel's `constant` parameter points at. */
static void emit_text(struct emitter *e, const struct assembly *assembly) {
  bool constant_is_global = has_constant_pointer(assembly);
  const char *written = assembly->text;
  for (const char *at = written; *at;) {
    const char *start = at, *replacement = NULL;
    size_t index = read_reference(assembly, &at);
    if (index < assembly->operands.count) replacement = new_string(e->tree, "%%%zu", register_number(assembly, index));
    else if (constant_is_global && at_state_space(assembly->text, at, ".const") && skip_prefix(&at, ".const"))
      replacement = ".global";
    else if (!skip_prefix(&at, "%%")) at++;
    if (!replacement) continue;
    emit_quoted(e, written, start - written);
    emit(e, " \"%s\" ", replacement);
    written = at;
  }
  emit_quoted(e, written, strlen(written));
}

struct survey {
  struct visitor visitor;
  bool names_shared, takes_generic;
};

static void survey_statement(struct visitor *visitor, struct statement *statement) {
  struct survey *survey = CONTAINER_OF(visitor, struct survey, visitor);
  if (statement->kind != STATEMENT_ASM) return;
  survey->names_shared |= names_state_space(statement->assembly->text, ".shared");
  survey->takes_generic |= strstr(statement->assembly->text, "cvta.to.shared") != NULL;
}

/* Sources also cast a `local` pointer to an integer and hand that over. One written for NVIDIA's OpenCL expects an
 * offset. One written for release 1.0 expects a generic address, which it converts or uses with no state space. */
void survey_asm(struct emitter *e) {
  struct survey survey = {.visitor.statement = survey_statement};
  for (size_t i = 0; i < e->tree->functions.count; i++) {
    const struct function *function = e->tree->functions.items[i];
    if (!function->is_used || !function->has_asm) continue;
    e->may_load_read_only = true;
    visit_statements(&survey.visitor, function->body);
  }
  e->casts_give_offsets = survey.names_shared && !survey.takes_generic;
  if (e->casts_give_offsets) use_header(e, "asm.hpp");
}

void emit_asm(struct emitter *e, const struct assembly *assembly) {
  size_t count = assembly->operands.count;
  struct operand *operands = allocate(e->tree, count, sizeof *operands);
  for (size_t i = 0; i < count; i++) operands[i] = prepare(e, assembly, i);

  emit(e, assembly->is_volatile ? "asm volatile(" : "asm(");
  emit_text(e, assembly);
  uint32_t section = 0;
  for (size_t i = 0; i < count; i++) {
    if (section == assembly->operands.items[i].section) emit(e, ", ");
    for (; section < assembly->operands.items[i].section; section++) emit(e, " : ");
    emit_quoted(e, operands[i].constraint, strlen(operands[i].constraint));
    if (operands[i].value) emit(e, "(%e)", operands[i].value);
  }
  for (; section < assembly->sections; section++) emit(e, " : ");
  emit(e, ");");

  for (size_t i = 0; i < count; i++) {
    struct expression *target = operands[i].target;
    if (target) emit(e, " %e;", assign(e->tree, target, moved(e, operands[i].value, unqualified(target->type))));
  }
}
