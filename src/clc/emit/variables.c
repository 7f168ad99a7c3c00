/* Program-scope data, a function's variables, and temporaries. */
#include "clc/emit/emitter.h"

/* CUDA's constant bank holds 64 KiB, and the compiler keeps some of its own there. The rest goes to global memory. */
#define CONSTANT_BANK_BYTES (60 * KIB)
#define MAX_STATIC_LOCAL_BYTES (48 * KIB)

void emit_variable_name(struct emitter *e, const struct variable *variable) {
  if (variable->is_public) emit_name(e, variable->name, TRANSLATE_SUFFIX);
  else emit_numbered_name(e, variable->name, variable->id);
}

void emit_variable(struct emitter *e, const struct expression *mention) {
  const struct variable *variable = mention->variable;
  if (variable->is_data) emit(e, "const_cast<%t &>(%v)", variable->type, variable);
  else emit_variable_name(e, variable);
}

/* Arrays get at least 16 bytes, as they tend to elsewhere: kernels count on it when they cast to a vector pointer. */
static void emit_alignment(struct emitter *e, const struct variable *variable) {
  uint64_t asked = max_u64(variable->alignment, variable->type->alignment);
  if (variable->type->kind == TYPE_ARRAY) asked = max_u64(asked, 16);
  if (asked) emit(e, "alignas(%l) ", max_u64(asked, alignment_of(variable->type)));
}

/* ---- Data ---- */

/* One that is used before its definition has been declared to be in global memory. One that holds pointers goes there
 * too, and isn't const: NVVM would take them all to point at global memory. */
static bool may_be_in_bank(const struct tree *tree, const struct variable *variable) {
  return !tree->linkable && !has_pointers(variable->type) && !variable->is_used_early && !variable->is_private_table;
}

static void define_data(struct emitter *e, const struct variable *variable, bool in_bank) {
  const struct type *type = variable->type;
  /* constexpr lets later initialisers read it. */
  const char *fixed = has_pointers(type) ? "" : type->qualifiers & IS_VOLATILE ? "const" : "constexpr";
  mark_line(e, variable->position);
  if (variable->is_public) emit(e, "extern \"C\" { ");
  emit_alignment(e, variable);
  emit(e, "%s %s ", variable->is_public ? "extern" : "static", in_bank ? "__constant__" : "__device__");
  emit(e, "%t %s %v = %e;", type, fixed, variable, variable->initializer);
  if (variable->is_public) emit(e, " }");
}

void emit_data(struct emitter *e) {
  const struct tree *tree = e->tree;
  for (size_t i = 0; i < tree->data.count; i++) {
    const struct variable *variable = tree->data.items[i];
    if (!variable->is_used_early || !variable->is_public) continue;
    mark_line(e, variable->position);
    emit(e, "extern \"C\" __device__ %t%s %v;", variable->type, has_pointers(variable->type) ? "" : " const", variable);
  }
  uint64_t bank_left = CONSTANT_BANK_BYTES;
  for (size_t i = 0; i < tree->defined_data.count; i++) {
    const struct variable *variable = tree->defined_data.items[i];
    uint64_t bytes = round_up(size_of(variable->type), 16) + alignment_of(variable->type) + variable->alignment;
    bool in_bank = may_be_in_bank(tree, variable) && bytes <= bank_left;
    if (in_bank) bank_left -= bytes;
    define_data(e, variable, in_bank);
  }
}

/* ---- In a function ---- */

static const struct type *without_qualifiers(struct tree *tree, const struct type *type) {
  if (type->kind != TYPE_ARRAY) return unqualified(type);
  return array_of(tree, without_qualifiers(tree, type->target), type->length);
}

/* Sets a variable that has been declared without its initialiser. */
static void initialize(struct emitter *e, const struct variable *variable, struct expression *initializer) {
  const struct type *type = without_qualifiers(e->tree, variable->type);
  if (type->kind == TYPE_ARRAY) emit(e, "copy_array<%t>(const_cast<%t &>(%v), %e)", type, type, variable, initializer);
  else emit(e, "const_cast<%t &>(%v) = %e", type, variable, initializer);
}

static void count_local_bytes(struct emitter *e, const struct variable *variable) {
  e->local_bytes += size_of(variable->type);
  if (e->local_bytes > MAX_STATIC_LOCAL_BYTES)
    fail(e->tree,
         "with '%s' the kernel declares %llu bytes of local memory, and CUDA allows 48 KiB; pass it as a local "
         "pointer parameter, which can be larger",
         variable->name, (unsigned long long)e->local_bytes);
}

void emit_declaration(struct emitter *e, const struct variable *variable) {
  emit_alignment(e, variable);
  if (variable->type->qualifiers & IN_LOCAL) {
    count_local_bytes(e, variable);
    emit(e, "__shared__ ");
  }
  emit(e, "%t %v", variable->type, variable);
  if (variable->initializer && e->function->has_jumps) { /* C++ lets no jump pass an initialiser */
    emit(e, "; ");
    initialize(e, variable, variable->initializer);
  } else if (variable->initializer) {
    emit(e, " = %e", variable->initializer);
  }
  emit(e, ";");
}

static void declare_at_top(struct emitter *e, const struct variable *variable) {
  struct text *body = e->out;
  e->out = &e->sections[SECTION_TEMPORARIES];
  emit(e, " %t %v;", variable->type, variable);
  e->out = body;
}

struct expression *temporary(struct emitter *e, const struct type *type) {
  struct variable *variable = new_variable(e->tree, "temporary", type);
  declare_at_top(e, variable);
  return variable_object(e->tree, variable);
}

/* In C it lasts to the end of its block, where C++ would drop it at the end of the expression. */
void emit_compound_literal(struct emitter *e, const struct expression *literal) {
  declare_at_top(e, literal->variable);
  emit(e, "(");
  initialize(e, literal->variable, literal->operands[0]);
  emit(e, ", %v)", literal->variable);
}
