/* The graph of calls, whose edges lead from a caller to what it calls. */
#include "clc/analyze/passes.h"
#include "clc/builtin_table.h"

struct call_search {
  struct visitor visitor;
  struct flow_graph *graph;
  struct function *function;
};

static void note_expression(struct visitor *visitor, struct expression *expression) {
  struct call_search *search = CONTAINER_OF(visitor, struct call_search, visitor);
  struct flow *caller = search->function->calls;
  search->function->nodes++;
  if (expression->kind == EXPRESSION_CALL) flow_connect(search->graph, caller, expression->function->calls);
  if (expression->kind != EXPRESSION_BUILTIN) return;
  if (expression->builtin->flags & USES_WORK_GROUP) flow_mark(caller, LOOKS_AT_GROUP);
  if (expression->builtin->flags & SHOWS_OFFSET) flow_mark(caller, LOOKS_AT_OFFSET);
  if (strstr(expression->builtin->name, "sub_group")) flow_mark(caller, LOOKS_AT_SUB_GROUP);
  if (expression->builtin->flags & SYNCHRONIZES) flow_mark(caller, MAY_SYNCHRONIZE);
}

static void note_statement(struct visitor *visitor, struct statement *statement) {
  struct function *function = CONTAINER_OF(visitor, struct call_search, visitor)->function;
  function->nodes++;
  if (statement->kind == STATEMENT_DECLARATION && statement->variable->type->qualifiers & IN_LOCAL)
    flow_mark(function->calls, LOOKS_AT_GROUP);
  if (statement->kind != STATEMENT_ASM) return;
  function->has_asm = true;
  flow_mark(function->calls, LOOKS_AT_GROUP | MAY_SYNCHRONIZE); /* as it well may */
}

static void check_defined(struct visitor *visitor, struct expression *expression) {
  struct tree *tree = CONTAINER_OF(visitor, struct call_search, visitor)->graph->tree;
  const char *missing = NULL;
  if (expression->kind == EXPRESSION_CALL && !expression->function->is_defined && !expression->function->is_exported)
    missing = expression->function->name;
  const struct variable *variable = expression->kind == EXPRESSION_VARIABLE ? expression->variable : NULL;
  if (variable && variable->is_data && !variable->is_defined && !tree->linkable) missing = variable->name;
  if (missing) fail_at(tree, expression->position, "'%s' is declared, but never defined", missing);
}

void find_calls(struct flow_graph *calls) {
  struct tree *tree = calls->tree;
  struct call_search search = {{.expression = note_expression, .statement = note_statement}, .graph = calls};
  struct function **functions = tree->functions.items;
  size_t count = tree->functions.count;
  for (size_t i = 0; i < count; i++) {
    functions[i]->calls = flow_new(calls, functions[i]->is_defined ? 0 : LOOKS_AT_GROUP | MAY_SYNCHRONIZE);
    if (is_root(functions[i])) flow_mark(functions[i]->calls, IS_USED);
  }
  for (size_t i = 0; i < count; i++) {
    search.function = functions[i];
    visit_statements(&search.visitor, functions[i]->body);
  }
  flow_spread(calls, IS_USED, FLOW_FORWARD);
  flow_spread(calls, LOOKS_AT_GROUP | LOOKS_AT_SUB_GROUP | LOOKS_AT_OFFSET | MAY_SYNCHRONIZE, FLOW_BACKWARD);

  search.visitor = (struct visitor){.expression = check_defined};
  for (size_t i = 0; i < count; i++) {
    functions[i]->is_used = flow_has(functions[i]->calls, IS_USED);
    functions[i]->uses_work_group = flow_has(functions[i]->calls, LOOKS_AT_GROUP);
    functions[i]->uses_sub_group = flow_has(functions[i]->calls, LOOKS_AT_SUB_GROUP);
    functions[i]->uses_offset = flow_has(functions[i]->calls, LOOKS_AT_OFFSET);
    functions[i]->synchronizes = flow_has(functions[i]->calls, MAY_SYNCHRONIZE);
    if (functions[i]->is_used) visit_statements(&search.visitor, functions[i]->body);
  }
  for (size_t i = 0; i < tree->defined_data.count; i++)
    visit_expression(&search.visitor, tree->defined_data.items[i]->initializer);
}
