/* Program-scope data, a function's variables, and temporaries. */
#include "clc/analyze/analyze.h"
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
  if (variable->cached_copy && is_read_scattered(mention)) variable = variable->cached_copy;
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
  const struct type *type = variable->type;
  return type->qualifiers & IN_CONSTANT && !tree->linkable && !has_pointers(type) && !variable->is_used_early;
}

/* The bank serves a warp one address at a time, so reads at addresses that differ by thread go to global memory, which
 * is cached. A table that is read in both ways is in both places, unless the program could tell. */
static bool is_faster_in_bank(const struct variable *variable) {
  return !variable->has_scattered_reads || (variable->has_uniform_reads && !variable->has_compared_address);
}

static const char *constness(const struct type *type) {
  if (!is_read_only(type) || has_pointers(type)) return "";
  return type->qualifiers & IS_VOLATILE ? " const" : " constexpr"; /* which lets later initialisers read it */
}

static void define_data(struct emitter *e, const struct variable *variable, bool in_bank) {
  mark_line(e, variable->position);
  if (variable->is_public) emit(e, "extern \"C\" { ");
  emit_alignment(e, variable);
  emit(e, "%s %s ", variable->is_public ? "extern" : "static", in_bank ? "__constant__" : "__device__");
  emit(e, "%t%s %v = ", variable->type, constness(variable->type), variable);
  emit(e, variable->initializer ? "%e;" : "{};", variable->initializer);
  if (variable->is_public) emit(e, " }");
}

static void define_cached_copy(struct emitter *e, struct variable *variable) {
  struct variable *copy = new_variable(e->tree, variable->name, variable->type);
  copy->position = variable->position;
  copy->alignment = variable->alignment;
  copy->initializer = variable->initializer;
  copy->is_data = true;
  define_data(e, copy, false);
  variable->cached_copy = copy;
}

void emit_data(struct emitter *e) {
  const struct tree *tree = e->tree;
  for (size_t i = 0; i < tree->data.count; i++) {
    const struct variable *variable = tree->data.items[i];
    if (!variable->is_used_early || !variable->is_public || !(variable->is_defined || tree->linkable)) continue;
    mark_line(e, variable->position);
    emit(e, "extern \"C\" __device__ %t%s %v;", variable->type, *constness(variable->type) ? " const" : "", variable);
  }
  uint64_t bank_left = CONSTANT_BANK_BYTES;
  for (size_t i = 0; i < tree->defined_data.count; i++) {
    struct variable *variable = tree->defined_data.items[i];
    uint64_t bytes = round_up(size_of(variable->type), 16) + alignment_of(variable->type) + variable->alignment;
    bool in_bank = may_be_in_bank(tree, variable) && is_faster_in_bank(variable) && bytes <= bank_left;
    if (in_bank) bank_left -= bytes;
    define_data(e, variable, in_bank);
    e->may_load_read_only |= !is_read_only(variable->type);
    if (in_bank && variable->has_scattered_reads) define_cached_copy(e, variable);
  }
}

/* ---- In a function ---- */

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

void emit_declaration(struct emitter *e, struct variable *variable) {
  if (variable->feeds_immediate && variable->initializer) variable->immediate = immediate_value(variable->initializer);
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
