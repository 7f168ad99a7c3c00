#include "clc/analyze/rounds.h"

#include "clc/analyze/costs.h"
#include "clc/builtin_table.h"

enum { MOST_ROUNDS = 256, FARTHEST_BOUND = 1 << 20 };

/* A constant, which is added to a variable if there is one. */
struct bound {
  const struct variable *base;
  struct constant constant;
};

static const struct variable *loaded_variable(const struct expression *value) {
  bool is_variable = value->kind == EXPRESSION_LOAD && value->operands[0]->kind == EXPRESSION_VARIABLE;
  return is_variable ? value->operands[0]->variable : NULL;
}

/* A signed sum in the head of a for is taken not to overflow; see wrap_overflows. */
static struct bound bound_of(const struct expression *value, const struct type *counter) {
  if (!is_integer(value->type)) return (struct bound){0};
  if (value->constant.is_known) return (struct bound){.constant = value->constant};
  if (!is_signed(counter) || value->type->kind != counter->kind) return (struct bound){0};
  const struct variable *base = loaded_variable(value);
  if (base) return never_changes(base) ? (struct bound){base, {true, .bits = 0}} : (struct bound){0};

  if (value->kind != EXPRESSION_BINARY || (value->operation != OP_ADD && value->operation != OP_SUBTRACT))
    return (struct bound){0};
  const struct expression *distance = value->operands[1];
  if (distance->constant.bits + FARTHEST_BOUND > 2 * FARTHEST_BOUND) return (struct bound){0};
  struct bound bound = bound_of(value->operands[0], counter);
  bound.constant = fold_binary(value->operation, bound.constant, counter, distance->constant, distance->type);
  return bound;
}

static bool compares_counter(const struct expression *test, const struct variable *counter) {
  if (!test || test->kind != EXPRESSION_BINARY || loaded_variable(test->operands[0]) != counter) return false;
  return test->operation >= OP_LESS && test->operation <= OP_NOT_EQUAL;
}

/* By going through the counter's values. */
static uint64_t count_steps(const struct statement *loop, const struct variable *counter) {
  const struct expression *start = first_value(loop->start, counter), *test = loop->expression;
  if (!start || !compares_counter(test, counter)) return 0;
  const struct type *type = counter->type;
  const struct expression *stride = loop->step->operands[1];
  enum operation step = loop->step->update.operation;
  struct bound now = bound_of(start, type), limit = bound_of(test->operands[1], type);
  if (now.base != limit.base || !is_integer(stride->type)) return 0;
  if (now.base && step != OP_ADD && step != OP_SUBTRACT) return 0;

  const struct type *stepped = is_shift(step) ? type : common_type(type, stride->type);
  for (uint64_t rounds = 0; rounds <= MOST_ROUNDS; rounds++) {
    struct constant goes_on = fold_binary(test->operation, now.constant, type, limit.constant, test->operands[1]->type);
    if (!goes_on.is_known) return 0;
    if (!goes_on.bits) return rounds;
    now.constant =
        fold_conversion(fold_binary(step, now.constant, type, stride->constant, stride->type), stepped, type);
  }
  return 0;
}

static bool changes_counter(const struct expression *node, const void *counter) {
  bool changes = node->kind == EXPRESSION_ASSIGN || node->kind == EXPRESSION_UPDATE;
  return changes && counter && root_variable(node->operands[0]) == counter;
}

static bool may_jump(const struct statement *node, const void *unused) {
  (void)unused;
  return node->kind >= STATEMENT_BREAK;
}

static bool is_disturbed(const struct statement *loop, const struct variable *counter) {
  const struct node_search search = {changes_counter, may_jump, counter};
  return (loop->start && is_found_in_list(search, loop->start->next)) || is_found_in_list(search, loop->body);
}

static bool is_plain_counter(const struct variable *counter) {
  if (!counter || counter->is_address_taken || counter->is_data) return false;
  return is_integer(counter->type) && counter->type->kind >= TYPE_INT && !(counter->type->qualifiers & IN_LOCAL);
}

uint64_t count_whole_rounds(const struct statement *loop) {
  const struct variable *counter = counter_of(loop);
  const struct expression *test = loop->expression;
  bool runs_once =
      loop->kind == STATEMENT_DO && test->kind == EXPRESSION_CONSTANT && !is_true(test->constant, test->type);
  uint64_t rounds = is_plain_counter(counter) ? count_steps(loop, counter) : runs_once;
  return rounds && !is_disturbed(loop, counter) ? rounds : 0;
}

static bool may_differ_by_round(const struct expression *node, const void *unused) {
  (void)unused;
  if (node->kind == EXPRESSION_LOAD) return !loaded_variable(node) || !never_changes(loaded_variable(node));
  if (node->kind == EXPRESSION_BUILTIN) return node->builtin->flags & SYNCHRONIZES;
  return node->kind == EXPRESSION_CALL;
}

static bool is_return(const struct statement *node, const void *unused) {
  (void)unused;
  return node->kind == STATEMENT_RETURN;
}

bool only_counts(const struct statement *loop) {
  const struct variable *counter = counter_of(loop);
  if (!is_plain_counter(counter) || !compares_counter(loop->expression, counter)) return false;
  return !is_found_in_expression((struct node_search){.expression = may_differ_by_round}, loop->step->operands[1]) &&
         !is_disturbed(loop, counter) && !is_found_in_list((struct node_search){.statement = is_return}, loop->body);
}
