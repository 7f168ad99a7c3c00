/* Spells out `a op= b`, `++a` and their like as `a = a op b`, where C++ has no such operator or a later pass has to see
 * the arithmetic. The rest stay as they are, but for the count of a shift. */
#include "clc/passes/rewrite.h"

static bool can_stay(const struct tree *tree, const struct expression *update) {
  const struct expression *target = update->operands[0];
  const struct type *type = target->type, *operand = update->operands[1]->type;
  enum operation operation = update->update.operation;
  if (moves_by_bytes(target)) return false;
  if (is_pointer(type)) return type->target->kind != TYPE_VOID;
  if (!is_number(type) || type->kind == TYPE_BOOL || is_half(type) || is_half(operand)) return false;
  if (type->kind == TYPE_CHAR) return false;                                                  /* for hide_chars */
  if (is_real(type) || is_real(operand)) return tree->contraction != CONTRACT_IN_EXPRESSIONS; /* for fuse_products */
  return !is_division(operation);                                                             /* for guard_divisions */
}

static bool may_write(const struct expression *node, const void *unused) {
  (void)unused;
  if (node->kind == EXPRESSION_BUILTIN) return node->builtin->flags & (WRITES_FIRST | WRITES_LAST | SYNCHRONIZES);
  return node->kind == EXPRESSION_ASSIGN || node->kind == EXPRESSION_UPDATE || node->kind == EXPRESSION_CALL;
}

static bool may_change(const struct expression *target, struct expression *source) {
  const struct variable *variable = root_variable(target);
  bool is_out_of_reach = variable && !variable->is_address_taken && !(variable->type->qualifiers & SHARED_SPACES);
  return !is_out_of_reach && is_found_in_expression((struct node_search){.expression = may_write}, source);
}

/* Evaluates `value` as the next of `*steps`, and gives the variable that holds it. */
static struct variable *keep(struct rewriter *rewriter, struct expression *value, struct expression **steps) {
  struct tree *tree = rewriter->tree;
  struct variable *kept = temporary(rewriter, value->type);
  *steps = sequence(tree, *steps, store(tree, variable_object(tree, kept), value));
  return kept;
}

static struct expression *spell_out(struct rewriter *rewriter, const struct expression *update) {
  struct tree *tree = rewriter->tree;
  struct expression *steps = NULL, *source = update->operands[1];
  /* The right side comes first, as in clang. */
  if (may_change(update->operands[0], source)) source = variable_value(tree, keep(rewriter, source, &steps));
  struct expression *target = pin(rewriter, update->operands[0], &steps);
  struct expression *old = rvalue(tree, copy_expression(tree, target));
  struct variable *result = update->update.form == UPDATE_POSTFIX ? keep(rewriter, old, &steps) : NULL;
  if (result) old = variable_value(tree, result);
  steps = sequence(tree, steps, assign(tree, target, binary(tree, update->update.operation, old, source)));
  return result ? sequence(tree, steps, variable_value(tree, result)) : steps;
}

static struct expression *lower(struct rewriter *rewriter, struct expression *update) {
  if (update->kind != EXPRESSION_UPDATE) return update;
  if (!can_stay(rewriter->tree, update)) return spell_out(rewriter, update);
  if (is_shift(update->update.operation))
    update->operands[1] = shift_count(rewriter->tree, update->operands[0]->type, update->operands[1]);
  return update;
}

void lower_updates(struct tree *tree) { rewrite_functions(&(struct rewriter){tree, .expression = lower}); }
