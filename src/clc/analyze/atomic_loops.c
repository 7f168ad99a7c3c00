/* Tells a loop that any work-item can finish by itself, as one that adds floats, from one that waits for another
 * work-item, as one that takes a lock. Only the operands of their atomics show which is which. */
#include "clc/analyze/calls.h"
#include "clc/analyze/rounds.h"
#include "clc/builtin_table.h"

struct survey {
  struct visitor visitor;
  struct calls *calls;
  struct function *function;
};

static void note(struct survey *survey, uint32_t index, uint32_t facts) {
  if (!facts) return;
  flow_mark(flow_made_at(&survey->calls->graph, index), facts);
  flow_mark(FLOW_OF(&survey->calls->graph, survey->function), facts);
}

/* ---- Operands ---- */

static bool is_assigned_variable(const struct expression *node, const void *unused) {
  (void)unused;
  return node->kind == EXPRESSION_VARIABLE && node->variable->is_assigned;
}

static bool may_change(const struct expression *node, const void *unused) {
  if (node->kind != EXPRESSION_VARIABLE) return false;
  return is_assigned_variable(node, unused) ||
         is_found_in_expression((struct node_search){.expression = is_assigned_variable}, node->variable->initializer);
}

static bool is_one_place(struct expression *place) {
  return !is_found_in_expression((struct node_search){.expression = may_change}, place);
}

static bool is_constant(const struct expression *value) { return value->constant.is_known; }

static bool is_load_of(const struct expression *node, const void *variable) {
  return node->kind == EXPRESSION_LOAD && root_variable(node->operands[0]) == variable;
}

/* C11's compare-and-exchange gives back what it found, through a pointer. A lock has no use for that. */
static bool is_never_read(const struct function *function, const struct expression *pointer) {
  while (pointer->kind == EXPRESSION_CAST) pointer = pointer->operands[0];
  const struct variable *variable = pointer->kind == EXPRESSION_ADDRESS ? root_variable(pointer->operands[0]) : NULL;
  return variable && !is_found_in_list((struct node_search){is_load_of, .context = variable}, function->body);
}

/* ---- Accesses ---- */

static bool is_atomic(const struct expression *node) {
  return node->kind == EXPRESSION_BUILTIN && node->builtin->flags & IS_ATOMIC;
}

static bool is_shared_volatile(const struct expression *object) {
  return object->type->qualifiers & IS_VOLATILE && object->kind != EXPRESSION_VARIABLE;
}

static bool stores_constant(const struct expression *node) {
  if (node->kind == EXPRESSION_ASSIGN) return is_shared_volatile(node->operands[0]) && is_constant(node->operands[1]);
  if (!is_atomic(node)) return false;
  uint32_t flags = node->builtin->flags;
  if (flags & COMPARES) return is_constant(node->operands[2]);
  return flags & SETS_FLAG || (flags & REPLACES && is_constant(node->operands[1]));
}

/* Whether at one place it would give the same again and again, until another work-item did something. */
static bool only_tests(const struct function *function, const struct expression *atomic) {
  uint32_t flags = atomic->builtin->flags;
  if (!(flags & WRITES_FIRST)) return true;
  if (atomic->count == 1) return false;
  const struct expression *operand = atomic->operands[1];
  if (flags & COMPARES) return is_constant(operand) || is_never_read(function, operand);
  return is_constant(operand) && (flags & SETS_BITS || operand->constant.bits == 0);
}

static uint32_t facts_of_result(const struct function *function, struct expression *node) {
  bool is_volatile_load = node->kind == EXPRESSION_LOAD && is_shared_volatile(node->operands[0]);
  if (!is_volatile_load && !is_atomic(node)) return 0;
  if (stores_constant(node)) return POLLS;
  if (!is_volatile_load && !only_tests(function, node)) return ADVANCES;
  return is_one_place(node->operands[0]) ? POLLS : PROBES;
}

static void note_result(struct visitor *visitor, struct expression *node) {
  struct survey *survey = CONTAINER_OF(visitor, struct survey, visitor);
  if (!flow_has(FLOW_OF(&survey->calls->graph, node), IS_DISCARDED))
    note(survey, node->index, facts_of_result(survey->function, node));
}

static void note_discarded(struct visitor *visitor, struct statement *statement) {
  struct survey *survey = CONTAINER_OF(visitor, struct survey, visitor);
  const struct expression *node = statement->expression;
  if (statement->kind != STATEMENT_EXPRESSION || !node) return;
  if (node->kind == EXPRESSION_CAST) node = node->operands[0]; /* to void */
  note(survey, node->index, IS_DISCARDED | (stores_constant(node) ? RELEASES : 0));
}

/* ---- Loops ---- */

/* A swap fails only if another has succeeded. Adding and subtracting could also make a semaphore. */
static bool surely_swaps(const struct calls *calls, struct expression *node) {
  if (!node) return false;
  if (flow_has(FLOW_OF(&calls->graph, node), ADVANCES) && node->builtin->flags & (COMPARES | REPLACES)) return true;
  bool is_logical = node->kind == EXPRESSION_BINARY && (node->operation == OP_AND || node->operation == OP_OR);
  uint32_t always_evaluated = is_logical || node->kind == EXPRESSION_CONDITIONAL ? 1 : node->count;
  for (uint32_t i = 0; i < always_evaluated; i++)
    if (surely_swaps(calls, node->operands[i])) return true;
  return false;
}

static bool list_surely_swaps(const struct calls *calls, struct statement *first) {
  for (struct statement *each = first; each; each = each->next) {
    if (each->kind == STATEMENT_BLOCK && list_surely_swaps(calls, each->body)) return true;
    if (each->kind == STATEMENT_DECLARATION && surely_swaps(calls, each->variable->initializer)) return true;
    if (surely_swaps(calls, each->kind == STATEMENT_IF ? each->body->expression : each->expression)) return true;
    if (holds_statement(each, KIND(CONTINUE))) break;
  }
  return false;
}

static bool swaps_each_round(const struct calls *calls, const struct statement *loop) {
  struct expression *condition = loop->expression;
  bool needs_both = condition && condition->kind == EXPRESSION_BINARY && condition->operation == OP_AND;
  if (needs_both && surely_swaps(calls, condition->operands[1])) return true;
  return surely_swaps(calls, condition) || list_surely_swaps(calls, loop->body);
}

static bool is_variable(const struct expression *node, const void *variable) {
  return node->kind == EXPRESSION_VARIABLE && node->variable == variable;
}

static bool writes_variable(const struct expression *node, const void *unused) {
  (void)unused;
  return (node->kind == EXPRESSION_ASSIGN || node->kind == EXPRESSION_UPDATE) && root_variable(node->operands[0]);
}

/* `user` is the expression whose variables are meant. */
static bool writes_variable_of(const struct expression *node, const void *user) {
  if (!writes_variable(node, NULL)) return false;
  const struct node_search search = {is_variable, .context = root_variable(node->operands[0])};
  return is_found_in_expression(search, (struct expression *)user);
}

/* It steps towards a bound and has no other way out. Unlike in only_counts, the bound may be read anew each time. */
static bool is_counted(struct statement *loop) {
  const struct expression *test = loop->expression;
  if (!test || test->kind != EXPRESSION_BINARY || test->operation < OP_LESS || test->operation > OP_GREATER_EQUAL)
    return false;
  return is_found_in_expression((struct node_search){writes_variable_of, .context = test}, loop->step) &&
         !holds_statement(loop, KIND(BREAK) | KIND(RETURN) | KIND(GOTO));
}

/* An atomic that tries another place in each round, as one that inserts into a hash table. */
static bool claims_next_place(const struct expression *node, const void *loop) {
  return is_atomic(node) && node->builtin->flags & WRITES_FIRST &&
         is_found_in_statement((struct node_search){writes_variable_of, .context = node->operands[0]},
                               (struct statement *)loop);
}

static uint32_t facts_of_rounds(uint32_t facts_inside, bool never_waits) {
  if (!(facts_inside & (POLLS | PROBES | ADVANCES))) return 0;
  if (never_waits) return RETRIES;
  return facts_inside & POLLS && !(facts_inside & ADVANCES) ? WAITS : RETRIES | MAY_WAIT;
}

static uint32_t facts_of_loop(const struct calls *calls, struct statement *loop) {
  if (count_whole_rounds(loop) && only_counts(loop)) return 0;
  uint32_t inside = facts_within(calls, loop);
  bool stands_still = !is_found_in_statement((struct node_search){.expression = writes_variable}, loop);
  if (inside & PROBES && stands_still) inside |= POLLS;
  bool moves_on =
      inside & PROBES && is_found_in_statement((struct node_search){claims_next_place, .context = loop}, loop);
  return facts_of_rounds(inside, is_counted(loop) || moves_on || swaps_each_round(calls, loop));
}

static bool is_goto(const struct statement *node, const void *label) {
  return node->kind == STATEMENT_GOTO && strcmp(node->label, label) == 0;
}

/* A goto that follows its label makes a loop of what lies between them. */
static uint32_t facts_up_to_last_goto(const struct calls *calls, const struct statement *label) {
  uint32_t so_far = 0, at_goto = 0;
  for (struct statement *each = label->next; each; each = each->next) {
    so_far |= facts_within(calls, each);
    if (is_found_in_statement((struct node_search){.statement = is_goto, .context = label->label}, each))
      at_goto = so_far;
  }
  return at_goto;
}

static void note_loop(struct visitor *visitor, struct statement *node) {
  struct survey *survey = CONTAINER_OF(visitor, struct survey, visitor);
  const struct calls *calls = survey->calls;
  if (!function_has(calls, survey->function, POLLS | PROBES | ADVANCES)) return;
  if (is_loop(node)) note(survey, node->index, facts_of_loop(calls, node));
  if (node->kind == STATEMENT_LABEL)
    note(survey, node->index, facts_of_rounds(facts_up_to_last_goto(calls, node), false));
}

static void survey_functions(struct tree *tree, struct calls *calls, struct visitor visitor) {
  for (size_t i = 0; i < tree->functions.count; i++) {
    struct survey survey = {visitor, calls, tree->functions.items[i]};
    visit_statements(&survey.visitor, survey.function->body);
  }
}

void find_atomic_loops(struct tree *tree, struct calls *calls) {
  survey_functions(tree, calls, (struct visitor){.statement = note_discarded});
  survey_functions(tree, calls, (struct visitor){.expression = note_result});
  flow_spread(&calls->graph, POLLS | PROBES | ADVANCES | RELEASES, FLOW_BACKWARD);
  survey_functions(tree, calls, (struct visitor){.statement = note_loop});
  flow_spread(&calls->graph, RETRIES | WAITS | MAY_WAIT, FLOW_BACKWARD);
}
