/* The graph of values, whose edges lead from a value to those that are worked out from it. It tells which may differ
 * among the threads of a warp, and which end up as an immediate of asm or an index into a private array. These are only
 * hints: no result depends on them.
 */
#include "clc/analyze/passes.h"
#include "clc/builtin_table.h"

struct value_search {
  struct visitor visitor;
  struct flow_graph graph;
  struct flow *varying;
  struct function *function;
  ARRAY(struct variable *) variables;
};

static struct flow *value_of(struct value_search *search, struct variable *variable) {
  return flow_in(&search->graph, &variable->variation);
}

/* Threads that read one address of memory that they share get one value. */
static struct flow *content_of(struct value_search *search, const struct expression *object) {
  struct variable *variable = root_variable(object);
  if (!object->is_lvalue && !variable) return NULL;
  if (object->type->qualifiers & SHARED_SPACES || (variable && variable->is_data)) return NULL;
  return variable && !variable->is_address_taken ? value_of(search, variable) : search->varying;
}

/* A variable that only some threads set, as in a binary search, differs among them afterwards. */
static void note_set(struct value_search *search, const struct expression *target, struct flow *value) {
  struct variable *variable = root_variable(target);
  if (!variable) return;
  struct statement *guard = search->visitor.inside_if;
  flow_connect(&search->graph, value, value_of(search, variable));
  if (guard && guard != variable->declared_in_if)
    flow_connect(&search->graph, flow_in(&search->graph, &guard->variation), value_of(search, variable));
}

static struct flow *note_call(struct value_search *search, const struct expression *call) {
  struct function *callee = call->function;
  if (!callee->is_defined) return search->varying;
  for (uint32_t i = 0; i < call->count; i++)
    flow_connect(&search->graph, call->operands[i]->variation, value_of(search, callee->parameters[i]));
  return flow_in(&search->graph, &callee->variation);
}

static void note_expression(struct visitor *visitor, struct expression *expression) {
  struct value_search *search = CONTAINER_OF(visitor, struct value_search, visitor);
  enum expression_kind kind = expression->kind;
  if (kind == EXPRESSION_CALL) {
    expression->variation = note_call(search, expression);
    return;
  }
  struct flow *value = NULL;
  if (kind == EXPRESSION_LOAD || kind == EXPRESSION_UPDATE) value = content_of(search, expression->operands[0]);
  if (kind == EXPRESSION_BUILTIN && expression->builtin->flags & DIFFERS_BY_THREAD) value = search->varying;
  for (uint32_t i = 0; i < expression->count; i++)
    if (expression->operands[i]) value = flow_join(&search->graph, value, expression->operands[i]->variation);
  if (kind == EXPRESSION_ASSIGN || kind == EXPRESSION_UPDATE) note_set(search, expression->operands[0], value);
  if (kind == EXPRESSION_ELEMENT && !(expression->type->qualifiers & SHARED_SPACES)) flow_mark(value, INDEXES_PRIVATE);
  expression->variation = value;
}

static void note_asm(struct value_search *search, const struct assembly *assembly) {
  for (size_t i = 0; i < assembly->operands.count; i++) {
    const struct asm_operand *operand = &assembly->operands.items[i];
    if (!operand->value) continue;
    if (operand->section == ASM_OUTPUTS) note_set(search, operand->value, search->varying);
    else if (wants_immediate(operand)) flow_mark(operand->value->variation, FEEDS_IMMEDIATE);
  }
}

static void note_statement(struct visitor *visitor, struct statement *statement) {
  struct value_search *search = CONTAINER_OF(visitor, struct value_search, visitor);
  struct flow_graph *graph = &search->graph;
  struct flow *value = statement->expression ? statement->expression->variation : NULL;
  struct flow *guard = visitor->inside_if ? flow_in(graph, &visitor->inside_if->variation) : NULL;
  if (statement->kind == STATEMENT_BRANCH) flow_connect(graph, value, guard);
  if (statement->kind == STATEMENT_ASM) note_asm(search, statement->assembly);
  if (statement->kind == STATEMENT_RETURN)
    flow_connect(graph, flow_join(graph, value, guard), flow_in(graph, &search->function->variation));
  if (statement->kind != STATEMENT_DECLARATION) return;

  struct variable *variable = statement->variable;
  variable->declared_in_if = visitor->inside_if;
  if (variable->initializer) flow_connect(graph, variable->initializer->variation, value_of(search, variable));
  APPEND(graph->tree, search->variables, variable);
}

void find_variation(struct tree *tree) {
  struct value_search search = {{.expression = note_expression, .statement = note_statement}, .graph.tree = tree};
  search.varying = flow_new(&search.graph, MAY_VARY);
  for (size_t i = 0; i < tree->functions.count; i++) {
    struct function *function = search.function = tree->functions.items[i];
    if (!function->is_used || !function->is_defined) continue;
    for (uint64_t k = 0; k < function->type->length; k++) APPEND(tree, search.variables, function->parameters[k]);
    visit_statements(&search.visitor, function->body);
  }
  flow_spread(&search.graph, MAY_VARY, FLOW_FORWARD);
  flow_spread(&search.graph, FEEDS_IMMEDIATE | INDEXES_PRIVATE, FLOW_BACKWARD);

  for (size_t i = 0; i < search.variables.count; i++) {
    struct variable *variable = search.variables.items[i];
    bool never_changes = !variable->is_assigned && !variable->is_address_taken;
    variable->feeds_immediate =
        never_changes && is_integer(variable->type) && flow_has(variable->variation, FEEDS_IMMEDIATE);
  }
}
