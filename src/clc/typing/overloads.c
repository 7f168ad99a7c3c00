/* Picks among overloads as C++ would. */
#include "clc/typing/calls.h"

enum rank { EXACT, PROMOTION, CONVERSION, WIDENING, NO_FIT };

static enum rank rank_of(const struct expression *argument, const struct type *to) {
  const struct type *from = argument->type;
  if (is_pointer(from) && is_pointer(to) && spaces_fit(from, to)) {
    if (same_type(from->target, to->target)) return same_type(from, to) ? EXACT : PROMOTION;
    if (from->target->kind == TYPE_VOID || to->target->kind == TYPE_VOID) return CONVERSION;
  }
  if (same_type(from, to)) return EXACT;
  if (is_pointer(to) || to->kind == TYPE_EVENT) return is_null_pointer(argument) ? CONVERSION : NO_FIT;
  if (to->kind == TYPE_SAMPLER && is_integer(from)) return CONVERSION;
  if (!is_number(from) || !is_number(lane_type(to))) return NO_FIT;
  if (is_vector(to)) return WIDENING;
  bool promotes = is_real(from) ? to->kind == from->kind + 1 : promoted(from)->kind == to->kind;
  return promotes ? PROMOTION : CONVERSION;
}

bool arguments_fit(const struct type *function, struct arguments arguments) {
  if (function->length != arguments.count) return false;
  for (size_t i = 0; i < arguments.count; i++)
    if (rank_of(arguments.items[i], function->parameters[i].type) == NO_FIT) return false;
  return true;
}

/* Ranks up to `good_enough` count as equal. */
static bool is_better(const struct candidate *a, const struct candidate *b, struct arguments arguments,
                      enum rank good_enough) {
  bool better = false;
  for (size_t i = 0; i < arguments.count; i++) {
    uint64_t rank_a = max_u64(rank_of(arguments.items[i], a->type->parameters[i].type), good_enough);
    uint64_t rank_b = max_u64(rank_of(arguments.items[i], b->type->parameters[i].type), good_enough);
    if (rank_a > rank_b) return false;
    better |= rank_a < rank_b;
  }
  return better;
}

/* NULL unless one is better than all others. */
static const struct candidate *best_of(struct candidates fitting, struct arguments arguments, enum rank good_enough) {
  const struct candidate *best = fitting.items, *end = fitting.items + fitting.count;
  for (const struct candidate *each = fitting.items; each < end; each++)
    if (is_better(each, best, arguments, good_enough)) best = each;
  for (const struct candidate *each = fitting.items; each < end; each++)
    if (each != best && !is_better(best, each, arguments, good_enough)) return NULL;
  return best;
}

static const char *argument_types(struct tree *tree, struct arguments arguments) {
  enum { MOST_SHOWN = 8 };
  const char *list = "";
  for (size_t i = 0; i < min_u64(arguments.count, MOST_SHOWN); i++)
    list = new_string(tree, "%s%s%s", list, i ? ", " : "", type_name(tree, arguments.items[i]->type));
  return arguments.count > MOST_SHOWN ? new_string(tree, "%s, ...", list) : list;
}

void fail_no_overload(struct tree *tree, const char *name, struct arguments arguments) {
  fail(tree, "no form of '%s' takes (%s)", name, argument_types(tree, arguments));
}

const struct candidate *choose_overload(struct tree *tree, const char *name, struct candidates candidates,
                                        struct arguments arguments) {
  struct candidates fitting = {.items = candidates.items};
  bool width_matters = false;
  for (size_t i = 0; i < candidates.count; i++) {
    struct candidate each = candidates.items[i];
    width_matters |= each.row && each.row->flags & WIDTH_MATTERS;
    if (arguments_fit(each.type, arguments)) fitting.items[fitting.count++] = each;
  }
  if (!fitting.count) fail_no_overload(tree, name, arguments);

  const struct candidate *best = best_of(fitting, arguments, EXACT);
  /* Promoting settles min(a_short, 1) and fmax(a_float, 0.0), which C++ finds ambiguous. */
  if (!best && !width_matters) best = best_of(fitting, arguments, PROMOTION);
  if (best) return best;
  fail(tree, "the call %s(%s) is ambiguous; cast its arguments to the type that you mean", name,
       argument_types(tree, arguments));
}
