/* Inline PTX, as NVIDIA's OpenCL takes it. */
#include "clc/emit/emitter.h"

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

static void emit_operand(struct emitter *e, const struct asm_operand *operand) {
  emit_quoted(e, operand->constraint, strlen(operand->constraint));
  if (!operand->value) return;
  const struct type *type = unqualified(operand->value->type), *held = register_type(operand->constraint);
  if (is_pointer(type) && !(type->target->qualifiers & IN_GLOBAL))
    fail(e->tree, "only global pointers can be handed to asm: the others are generic addresses on CUDA");

  /* An OpenCL compiler puts any value's bits in a register of its size; NVRTC wants the register's own type. */
  bool is_output = operand->section == ASM_OUTPUTS;
  struct expression *value = is_output ? operand->value : cast(e->tree, operand->value, type);
  if (!held || size_of(held) != size_of(type) || (!is_vector(type) && is_real(type) == is_real(held)))
    emit(e, "(%e)", value);
  else if (is_output) emit(e, "(*(%t *)%p)", held, address_of(e->tree, value));
  else emit(e, "(bit_cast<%t>(%e))", held, value);
}

void emit_asm(struct emitter *e, const struct assembly *assembly) {
  emit(e, assembly->is_volatile ? "asm volatile(" : "asm(");
  emit_quoted(e, assembly->text, strlen(assembly->text));
  const struct asm_operand *operand = assembly->operands;
  for (uint32_t section = 1; section <= assembly->sections; section++) {
    emit(e, " : ");
    for (const char *separator = ""; operand && operand->section == section;
         operand = operand->next, separator = ", ") {
      emit(e, separator);
      emit_operand(e, operand);
    }
  }
  emit(e, ");");
}
