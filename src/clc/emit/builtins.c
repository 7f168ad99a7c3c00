/* Calls of the functions in builtins/, and printf. */
#include "clc/builtin_table.h"
#include "clc/emit/emitter.h"

static const char *const rounding_names[] = {
    [ROUND_TO_NEAREST_EVEN] = "rounding::to_nearest_even",
    [ROUND_TOWARD_ZERO] = "rounding::toward_zero",
    [ROUND_UP] = "rounding::up",
    [ROUND_DOWN] = "rounding::down",
};

static const char *truth(bool value) { return value ? "true" : "false"; }

static bool goes_by_lane(const struct expression *call) {
  return call->builtin->flags & BY_LANE && is_vector(call->type);
}

static void emit_plain_name(struct emitter *e, const struct expression *call) {
  const char *name = call->builtin->name;
  if (!goes_by_lane(call)) {
    emit(e, "%s", name);
    return;
  }
  if (add_to_set(e->tree, &e->by_lane_names, name, strlen(name)))
    text_printf(&e->sections[SECTION_BY_LANE], "BY_LANE(%s)\n", name);
  emit(e, "%s_by_lane<%t>", name, call->type);
}

static void emit_callee(struct emitter *e, const struct expression *call) {
  const struct builtin_call *builtin = call->builtin;
  const char *rounding = rounding_names[builtin->rounding];
  switch (builtin->family) {
  case BUILTIN_PLAIN: emit_plain_name(e, call); break;
  case BUILTIN_AS: emit(e, "bit_cast<%t>", call->type); break;
  case BUILTIN_CONVERT:
    emit(e, "convert<%t, %s, %s>", lane_type(call->type), truth(builtin->saturates), rounding);
    break;
  case BUILTIN_LOAD: emit(e, "vload<%u>", lane_count(call->type)); break;
  case BUILTIN_STORE: emit(e, "vstore"); break;
  case BUILTIN_LOAD_HALF: emit(e, "vload_half<%u, %s>", lane_count(call->type), truth(builtin->is_aligned)); break;
  case BUILTIN_STORE_HALF: emit(e, "vstore_half<%s, %s>", truth(builtin->is_aligned), rounding); break;
  }
}

/* C++ would pick overloads and templates by its own idea of a type, in which a < b is a bool. */
static struct expression *exactly(struct tree *tree, struct expression *value) {
  return is_number(value->type) ? cast(tree, value, value->type) : value;
}

static bool involves_half(const struct expression *call) {
  bool found = is_half(lane_type(call->type));
  for (uint32_t i = 0; i < call->count; i++) found |= is_half(lane_type(call->operands[i]->type));
  return found;
}

void emit_builtin(struct emitter *e, struct expression *call) {
  const struct builtin_call *builtin = call->builtin;
  if (builtin->header) use_header(e, builtin->header);
  if (builtin->family == BUILTIN_PLAIN && involves_half(call)) use_header(e, HALF_FUNCTIONS_HEADER);
  bool makes_mask = builtin->gives_truth && goes_by_lane(call);
  if (makes_mask) emit(e, "(-");
  emit_callee(e, call);
  emit(e, "(");
  for (uint32_t i = 0; i < call->count; i++) emit(e, i ? ", %e" : "%e", exactly(e->tree, call->operands[i]));
  if (builtin->flags & NEEDS_EXTENT) emit(e, call->count ? ", extent" : "extent");
  emit(e, makes_mask ? "))" : ")");
}

/* Writes one call of CUDA's printf, which takes only so many values, and gives the first piece that is left. */
static const struct print_piece *emit_print_call(struct emitter *e, const struct print_piece *first,
                                                 struct expression *const *values) {
  enum { MAX_CUDA_ARGUMENTS = 32 };
  const struct print_piece *rest = first;
  emit(e, "::printf(\"\"");
  for (uint32_t count = 0; rest && (count += rest->type != NULL) <= MAX_CUDA_ARGUMENTS; rest = rest->next) {
    emit(e, " ");
    emit_quoted(e, rest->format, rest->length);
  }
  for (const struct print_piece *piece = first; piece && piece != rest; piece = piece->next) {
    if (!piece->type) continue;
    struct expression *value = values[piece->operand];
    if (is_vector(value->type)) value = subscript(e->tree, value, integer_value(e->tree, BASIC(INT), piece->lane));
    emit(e, ", %e", is_number(piece->type) ? cast(e->tree, value, piece->type) : value);
  }
  emit(e, ") < 0");
  return rest;
}

void emit_print(struct emitter *e, struct expression *print) {
  struct expression **values = allocate(e->tree, print->count, sizeof *values);
  emit(e, "(");
  for (uint32_t i = 0; i < print->count; i++) { /* each is evaluated once, whether or not it is printed */
    values[i] = temporary(e, print->operands[i]->type);
    emit(e, "%e, ", assign(e->tree, values[i], print->operands[i]));
  }
  emit(e, "-(");
  for (const struct print_piece *rest = print->pieces; (rest = emit_print_call(e, rest, values));) emit(e, " || ");
  emit(e, "))");
}
