#include "clc/analyze/calls.h"

#include "clc/builtin_table.h"

/* ---- What one node says ---- */

static uint32_t facts_of_builtin(const struct expression *call) {
  const struct builtin_call *builtin = call->builtin;
  uint32_t facts = 0;
  if (builtin->flags & USES_WORK_GROUP) facts |= LOOKS_AT_GROUP;
  if (builtin->flags & SHOWS_OFFSET) facts |= LOOKS_AT_OFFSET;
  if (builtin->flags & SYNCHRONIZES) facts |= MAY_SYNCHRONIZE;
  if (builtin->flags & AMONG_ACTIVE_LANES) facts |= USES_ACTIVE_LANES;
  if (strstr(builtin->name, "get_global_size")) facts |= LOOKS_AT_GLOBAL_SIZE;
  if (strstr(builtin->name, "sub_group")) facts |= LOOKS_AT_SUB_GROUP;
  bool is_barrier = builtin->flags & USES_WORK_GROUP && builtin->flags & SYNCHRONIZES;
  if (is_barrier || builtin->flags & AMONG_ALL_LANES) facts |= MEETS_OTHERS;
  return facts;
}

static uint32_t facts_of_expression(const struct expression *node) {
  if (node->kind == EXPRESSION_BUILTIN) return facts_of_builtin(node);
  bool is_reached = node->kind == EXPRESSION_ELEMENT || node->kind == EXPRESSION_DEREFERENCE;
  return is_reached && has_volatile(node->type) ? USES_VOLATILE : 0;
}

static uint32_t facts_of_statement(const struct statement *node) {
  if (node->kind == STATEMENT_DECLARATION && node->variable->type->qualifiers & IN_LOCAL) return LOOKS_AT_GROUP;
  if (node->kind == STATEMENT_ASM) return HAS_ASM | LOOKS_AT_GROUP | MAY_SYNCHRONIZE | MEETS_OTHERS;
  return is_loop(node) || node->kind == STATEMENT_GOTO ? HAS_LOOP : 0;
}

/* ---- Functions ---- */

struct call_search {
  struct visitor visitor;
  struct flow_graph *graph;
  struct flow *caller;
  bool is_in_entry;
};

static void note_expression(struct visitor *visitor, struct expression *expression) {
  struct call_search *search = CONTAINER_OF(visitor, struct call_search, visitor);
  flow_mark(search->caller, facts_of_expression(expression));
  if (expression->kind != EXPRESSION_CALL) return;
  struct flow *callee = FLOW_OF(search->graph, expression->function);
  flow_connect(search->graph, search->caller, callee);
  if (!search->is_in_entry) flow_mark(callee, IS_CALLED);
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
    if (!function->is_defined) flow_mark(node, LOOKS_AT_GROUP | MAY_SYNCHRONIZE | ENTERS_OTHER_FILE);
    if (is_root(function)) flow_mark(node, IS_USED);
  }

  struct call_search search = {{.expression = note_expression, .statement = note_statement}, .graph = graph};
  for (size_t i = 0; i < tree->functions.count; i++) {
    search.caller = FLOW_OF(graph, tree->functions.items[i]);
    search.is_in_entry = tree->functions.items[i]->is_entry;
    visit_statements(&search.visitor, tree->functions.items[i]->body);
  }
  flow_spread(graph, IS_USED, FLOW_FORWARD);
  flow_spread(graph, LOOKS_AT_GROUP | LOOKS_AT_SUB_GROUP | LOOKS_AT_OFFSET | MAY_SYNCHRONIZE | HAS_ASM, FLOW_BACKWARD);
  flow_spread(graph, USES_VOLATILE | LOOKS_AT_GLOBAL_SIZE | HAS_LOOP, FLOW_BACKWARD);
  flow_spread(graph, USES_ACTIVE_LANES | MEETS_OTHERS | ENTERS_OTHER_FILE, FLOW_BACKWARD);
  return calls;
}

/* ---- Statements ---- */

struct tally {
  struct visitor visitor;
  const struct flow_graph *graph;
  uint32_t facts;
};

static uint32_t marks_of(const struct flow *node) { return node ? node->marks : 0; }

static void tally_expression(struct visitor *visitor, struct expression *node) {
  struct tally *tally = CONTAINER_OF(visitor, struct tally, visitor);
  tally->facts |= facts_of_expression(node) | marks_of(FLOW_OF(tally->graph, node));
  if (node->kind == EXPRESSION_CALL) tally->facts |= marks_of(FLOW_OF(tally->graph, node->function));
}

static void tally_statement(struct visitor *visitor, struct statement *node) {
  struct tally *tally = CONTAINER_OF(visitor, struct tally, visitor);
  tally->facts |= facts_of_statement(node) | marks_of(FLOW_OF(tally->graph, node));
}

uint32_t facts_within(const struct calls *calls, struct statement *statement) {
  struct tally tally = {{.expression = tally_expression, .statement = tally_statement}, .graph = &calls->graph};
  visit_statement(&tally.visitor, statement);
  return tally.facts;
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
