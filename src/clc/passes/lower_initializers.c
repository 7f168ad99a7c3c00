/* Parts a variable's declaration from its initialiser where C++ can't have the two together:
 * - C++ lets no goto or case pass an initialiser.
 * - A compound literal lasts to the end of its block, where C++ would drop it at the end of the expression.
 * - In nested braces NVRTC forgets that a struct is packed, and stores to misaligned addresses. */
#include "clc/passes/rewrite.h"

static bool goes_by_parts(const struct expression *value) {
  return value->kind == EXPRESSION_INITIALIZER && has_packed_members(value->type);
}

static struct expression *part_of(struct tree *tree, const struct expression *object, const struct expression *list,
                                  uint32_t index) {
  struct expression *whole = copy_expression(tree, object);
  if (!list->type->record) return subscript(tree, whole, integer_value(tree, BASIC(UINT), index));
  return member_of(tree, whole, list->member ? list->member : list->type->record->by_index[index]);
}

static void assign_parts(struct tree *tree, struct expression *object, struct expression *value,
                         struct statements *steps) {
  if (value->kind != EXPRESSION_INITIALIZER) {
    add_statement(tree, steps, expression_statement(tree, store(tree, object, value)));
    return;
  }
  for (uint32_t i = 0; i < value->count; i++)
    if (value->operands[i]) assign_parts(tree, part_of(tree, object, value, i), value->operands[i], steps);
}

/* What gives a variable its first value. */
static struct statements initialization(struct tree *tree, struct variable *variable, struct expression *value) {
  struct statements steps = {0};
  struct expression *object = variable_object(tree, variable), *first_step;
  const struct type *type = without_qualifiers(tree, variable->type);
  variable->is_assigned = true;
  if (goes_by_parts(value)) {
    const struct helper clear = {"clear", .type_argument = type};
    first_step = CALL_HELPER(tree, clear, BASIC(VOID), copy_expression(tree, object));
  } else if (has_misaligned_scalars(type)) {
    first_step = store(tree, object, value); /* for lower_packed to see */
  } else {
    const struct helper initialize = {"initialize", .type_argument = type};
    first_step = CALL_HELPER(tree, initialize, BASIC(VOID), object, value);
  }
  add_statement(tree, &steps, expression_statement(tree, first_step));
  if (goes_by_parts(value)) assign_parts(tree, object, value, &steps);
  return steps;
}

static struct expression *lower_literal(struct rewriter *rewriter, struct expression *literal) {
  struct tree *tree = rewriter->tree;
  if (literal->kind != EXPRESSION_LITERAL) return literal;
  declare_at_top(rewriter, literal->variable);
  struct statements steps = initialization(tree, literal->variable, literal->operands[0]);
  struct expression *setting = steps.first->expression;
  if (steps.first->next) {
    setting = new_expression(tree, EXPRESSION_STATEMENTS, BASIC(VOID), NULL, 0);
    setting->statements = steps.first;
  }
  return dereference(tree, sequence(tree, setting, address_of(tree, variable_object(tree, literal->variable))));
}

static void lower_declaration(struct rewriter *rewriter, struct statement *statement) {
  if (statement->kind != STATEMENT_DECLARATION) return;
  struct expression *value = statement->variable->initializer;
  if (!value || !(rewriter->function->has_jumps || goes_by_parts(value))) return;
  statement->variable->initializer = NULL;
  insert_after(statement, initialization(rewriter->tree, statement->variable, value));
}

void lower_initializers(struct tree *tree) {
  rewrite_functions(&(struct rewriter){tree, .expression = lower_literal, .statement = lower_declaration});
}

void allow_jumps(struct tree *tree, struct function *function) {
  function->has_jumps = true;
  rewrite_function(&(struct rewriter){tree, .statement = lower_declaration}, function);
}
