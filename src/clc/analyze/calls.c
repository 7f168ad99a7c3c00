#include "clc/analyze/calls.h"

#include "clc/builtin_table.h"

/* ---- What one node says ---- */

static bool is_assigned_variable(const struct expression *node, const void *unused) {
  (void)unused;
  return node->kind == EXPRESSION_VARIABLE && node->variable->is_assigned;
}

static bool may_move(const struct expression *node, const void *unused) {
  if (node->kind != EXPRESSION_VARIABLE) return false;
  return is_assigned_variable(node, unused) ||
         is_found_in_expression((struct node_search){.expression = is_assigned_variable}, node->variable->initializer);
}

/* A lock is taken by swapping in a constant, or by awaiting one at the same place each time. */
static bool may_take_lock(const struct expression *atomic) {
  const char *name = atomic->builtin->name;
  struct expression *const *operands = atomic->operands;
  if (strstr(name, "test_and_set")) return true;
  if (strstr(name, "compare_exchange")) return operands[2]->constant.is_known;
  if (!strstr(name, "cmpxchg"))
    return (strstr(name, "xchg") || strstr(name, "exchange")) && operands[1]->constant.is_known;
  if (operands[2]->constant.is_known) return true;
  return operands[1]->constant.is_known &&
         !is_found_in_expression((struct node_search){.expression = may_move}, operands[0]);
}

static uint32_t facts_of_builtin(const struct expression *call) {
  const struct builtin_call *builtin = call->builtin;
  uint32_t facts = 0;
  if (builtin->flags & USES_WORK_GROUP) facts |= LOOKS_AT_GROUP;
  if (builtin->flags & SHOWS_OFFSET) facts |= LOOKS_AT_OFFSET;
  if (builtin->flags & SYNCHRONIZES) facts |= MAY_SYNCHRONIZE;
  if (builtin->flags & AMONG_ACTIVE_LANES) facts |= USES_ACTIVE_LANES;
  if (strstr(builtin->name, "get_global_size")) facts |= LOOKS_AT_GLOBAL_SIZE;
  if (strstr(builtin->name, "sub_group")) facts |= LOOKS_AT_SUB_GROUP;
  if (builtin->flags & WRITES_FIRST && strstr(builtin->name, "atomic_") && call->type->kind != TYPE_VOID)
    facts |= may_take_lock(call) ? MAY_TAKE_LOCK : UPDATES_ATOMICALLY;
  return facts;
}

static uint32_t facts_of_expression(const struct expression *node) {
  if (node->kind == EXPRESSION_BUILTIN) return facts_of_builtin(node);
  bool is_reached = node->kind == EXPRESSION_ELEMENT || node->kind == EXPRESSION_DEREFERENCE;
  return is_reached && has_volatile(node->type) ? USES_VOLATILE : 0;
}

static uint32_t facts_of_statement(const struct statement *node) {
  if (node->kind == STATEMENT_DECLARATION && node->variable->type->qualifiers & IN_LOCAL) return LOOKS_AT_GROUP;
  if (node->kind == STATEMENT_ASM) return HAS_ASM | LOOKS_AT_GROUP | MAY_SYNCHRONIZE; /* it well may */
  return is_loop(node) || node->kind == STATEMENT_GOTO ? HAS_LOOP : 0;
}

/* ---- Functions ---- */

struct call_search {
  struct visitor visitor;
  struct flow_graph *graph;
  struct flow *caller;
};

static void note_expression(struct visitor *visitor, struct expression *expression) {
  struct call_search *search = CONTAINER_OF(visitor, struct call_search, visitor);
  flow_mark(search->caller, facts_of_expression(expression));
  if (expression->kind != EXPRESSION_CALL) return;
  struct flow *callee = FLOW_OF(search->graph, expression->function);
  flow_connect(search->graph, search->caller, callee);
  flow_mark(callee, IS_CALLED);
}

static void note_statement(struct visitor *visitor, struct statement *statement) {
  flow_mark(CONTAINER_OF(visitor, struct call_search, visitor)->caller, facts_of_statement(statement));
}

struct calls *find_calls(struct tree *tree) {
  struct calls *calls = NEW(tree, struct calls);
  struct flow_graph *graph = &calls->graph;
  flow_start(graph, tree);
  for (size_t i = 0; i < tree->functions.count; i++) {
    const struct function *function = tree->functions.items[i];
    struct flow *node = FLOW_FOR(graph, function);
    if (!function->is_defined) flow_mark(node, LOOKS_AT_GROUP | MAY_SYNCHRONIZE);
    if (is_root(function)) flow_mark(node, IS_USED);
  }

  struct call_search search = {{.expression = note_expression, .statement = note_statement}, .graph = graph};
  for (size_t i = 0; i < tree->functions.count; i++) {
    search.caller = FLOW_OF(graph, tree->functions.items[i]);
    visit_statements(&search.visitor, tree->functions.items[i]->body);
  }
  flow_spread(graph, IS_USED, FLOW_FORWARD);
  flow_spread(graph, LOOKS_AT_GROUP | LOOKS_AT_SUB_GROUP | LOOKS_AT_OFFSET | MAY_SYNCHRONIZE | HAS_ASM, FLOW_BACKWARD);
  flow_spread(graph, USES_VOLATILE | LOOKS_AT_GLOBAL_SIZE | HAS_LOOP, FLOW_BACKWARD);
  flow_spread(graph, USES_ACTIVE_LANES | UPDATES_ATOMICALLY | MAY_TAKE_LOCK, FLOW_BACKWARD);
  return calls;
}

/* ---- Statements ---- */

struct question {
  const struct calls *calls;
  uint32_t facts;
};

static bool expression_answers(const struct expression *node, const void *context) {
  const struct question *question = context;
  if (node->kind == EXPRESSION_CALL) return function_has(question->calls, node->function, question->facts);
  return facts_of_expression(node) & question->facts;
}

static bool statement_answers(const struct statement *node, const void *context) {
  return facts_of_statement(node) & ((const struct question *)context)->facts;
}

bool statement_has(const struct calls *calls, struct statement *statement, uint32_t facts) {
  const struct question question = {calls, facts};
  return is_found_in_statement((struct node_search){expression_answers, statement_answers, &question}, statement);
}

/* ---- Kernels ---- */

bool takes_any_block(const struct calls *calls, const struct function *kernel) {
  for (uint64_t i = 0; i < kernel->type->length; i++)
    if (is_local_pointer(kernel->type->parameters[i].type)) return false;
  return !function_has(calls, kernel, LOOKS_AT_GROUP) && !kernel->required_block[0];
}

bool can_move_work_items(const struct calls *calls, const struct function *kernel) {
  return takes_any_block(calls, kernel) && !function_has(calls, kernel, LOOKS_AT_OFFSET);
}
