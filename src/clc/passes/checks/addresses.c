/* Follows addresses that have been cast to numbers, through arithmetic, private variables and calls. Cast back, such a
 * number is held to the objects that it may have come from. One that was read from memory may point anywhere. */
#include "clc/passes/checks/checks.h"

enum { FROM_POINTER = 1, FROM_ELSEWHERE = 2 };

struct tracing {
  struct visitor visitor;
  struct flow_graph *graph;
  const struct function *function;
  bool follows_offsets; /* both operands of a sum, of which either may be the address */
};

static void connect(struct tracing *tracing, uint32_t from, uint32_t to) {
  flow_connect(tracing->graph, flow_made_at(tracing->graph, from), flow_made_at(tracing->graph, to));
}

/* The private variable that holds an object; else NULL. */
static const struct variable *holder_of(const struct expression *object) {
  while (object->count && (object->kind == EXPRESSION_DECAY || is_object(object))) object = object->operands[0];
  bool is_private = object->kind == EXPRESSION_VARIABLE && !(object->type->qualifiers & SHARED_SPACES);
  return is_private && !object->variable->is_data ? object->variable : NULL;
}

static bool keeps_address(enum operation operation) {
  return operation == OP_ADD || operation == OP_SUBTRACT || operation == OP_BIT_AND || operation == OP_BIT_OR;
}

static void trace_access(struct tracing *tracing, const struct expression *node) {
  const struct variable *holder = holder_of(node->operands[0]);
  if (!holder) {
    flow_mark(FLOW_FOR(tracing->graph, node), FROM_ELSEWHERE);
    return;
  }
  connect(tracing, holder->index, node->index);
  if (node->kind == EXPRESSION_ASSIGN || (node->kind == EXPRESSION_UPDATE && tracing->follows_offsets))
    connect(tracing, node->operands[1]->index, holder->index);
}

static void trace_call(struct tracing *tracing, const struct expression *call) {
  const struct function *callee = call->function;
  if (!callee->is_defined) flow_mark(FLOW_FOR(tracing->graph, call), FROM_ELSEWHERE);
  for (uint32_t i = 0; callee->is_defined && i < call->count; i++)
    connect(tracing, call->operands[i]->index, callee->parameters[i]->index);
  connect(tracing, callee->index, call->index);
}

static void trace_operands(struct tracing *tracing, const struct expression *node, uint32_t first) {
  for (uint32_t i = first; i < node->count; i++)
    if (node->operands[i]) connect(tracing, node->operands[i]->index, node->index);
}

static void trace_expression(struct visitor *visitor, struct expression *node) {
  struct tracing *tracing = CONTAINER_OF(visitor, struct tracing, visitor);
  if (node->kind == EXPRESSION_CALL) trace_call(tracing, node);
  if (is_builtin(node, "initialize") && holder_of(node->operands[0]))
    connect(tracing, node->operands[1]->index, holder_of(node->operands[0])->index);
  if (is_pointer(node->type) || size_of(node->type) < sizeof(uint64_t)) return;

  switch (node->kind) {
  case EXPRESSION_LOAD:
  case EXPRESSION_ASSIGN:
  case EXPRESSION_UPDATE: trace_access(tracing, node); break;
  case EXPRESSION_CAST:
    if (is_pointer(node->operands[0]->type)) flow_mark(FLOW_FOR(tracing->graph, node), FROM_POINTER);
    else trace_operands(tracing, node, 0);
    break;
  case EXPRESSION_BINARY: {
    bool has_constant = node->operands[0]->is_fixed || node->operands[1]->is_fixed;
    if (keeps_address(node->operation) && (has_constant || tracing->follows_offsets)) trace_operands(tracing, node, 0);
    break;
  }
  case EXPRESSION_INITIALIZER:
  case EXPRESSION_STATEMENTS: trace_operands(tracing, node, 0); break;
  case EXPRESSION_CONDITIONAL:
  case EXPRESSION_COMMA: trace_operands(tracing, node, 1); break;
  case EXPRESSION_BUILTIN: flow_mark(FLOW_FOR(tracing->graph, node), FROM_ELSEWHERE); break;
  default: break;
  }
}

static void trace_statement(struct visitor *visitor, struct statement *statement) {
  struct tracing *tracing = CONTAINER_OF(visitor, struct tracing, visitor);
  if (statement->kind == STATEMENT_DECLARATION && statement->variable->initializer)
    connect(tracing, statement->variable->initializer->index, statement->variable->index);
  if (statement->kind == STATEMENT_RETURN && statement->expression)
    connect(tracing, statement->expression->index, tracing->function->index);
}

static void trace_functions(struct tracing *tracing) {
  const struct tree *tree = tracing->graph->tree;
  for (size_t i = 0; i < tree->functions.count; i++) {
    const struct function *function = tracing->function = tree->functions.items[i];
    for (uint64_t k = 0; is_root(function) && k < function->type->length; k++)
      flow_mark(FLOW_FOR(tracing->graph, function->parameters[k]), FROM_ELSEWHERE);
    visit_statements(&tracing->visitor, function->body);
  }
}

/* An offset may come from anywhere, so only copies carry FROM_ELSEWHERE. */
const struct flow_graph *find_addresses(struct tree *tree) {
  struct tracing tracing = {{.expression = trace_expression, .statement = trace_statement},
                            .graph = NEW(tree, struct flow_graph)};
  flow_start(tracing.graph, tree);
  trace_functions(&tracing);
  flow_spread(tracing.graph, FROM_ELSEWHERE, FLOW_FORWARD);
  tracing.follows_offsets = true;
  trace_functions(&tracing);
  flow_spread(tracing.graph, FROM_POINTER, FLOW_FORWARD);
  return tracing.graph;
}

bool comes_from_pointer(const struct flow_graph *addresses, const struct expression *number) {
  const struct flow *node = FLOW_OF(addresses, number);
  return flow_has(node, FROM_POINTER) && !flow_has(node, FROM_ELSEWHERE);
}
