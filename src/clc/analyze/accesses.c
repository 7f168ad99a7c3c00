/* The graph of pointers, whose edges lead from a pointer to those that are derived from it. What is done through any of
 * them is spread back to the kernel's parameter, or the mention of data, that they came from. Types play no part, so a
 * cast hides nothing and `const` isn't trusted.
 *
 * Only plain pointer variables are followed. A pointer that goes anywhere else escapes, and counts as written through;
 * a function that takes one from anywhere else may point it at anything. */
#include "clc/analyze/passes.h"
#include "clc/builtin_table.h"

struct access_search {
  struct visitor visitor;
  struct flow_graph graph;
  struct function *function;           /* NULL in the initialiser of data */
  ARRAY(struct expression *) mentions; /* of data */
};

static void mark_function(struct access_search *search, uint32_t marks) {
  if (search->function) flow_mark(search->function->calls, marks);
}

static struct flow *unknown_origin(struct access_search *search) {
  mark_function(search, MAKES_POINTERS | REACHES_MORE);
  return NULL;
}

/* The node of a variable that is followed; else NULL. */
static struct flow *followed(struct access_search *search, struct variable *variable) {
  if (!is_pointer(variable->type) || variable->is_data || variable->is_address_taken) return NULL;
  return flow_in(&search->graph, &variable->origin);
}

static struct flow *followed_object(struct access_search *search, const struct expression *object) {
  return object->kind == EXPRESSION_VARIABLE ? followed(search, object->variable) : NULL;
}

static void pass_on(struct access_search *search, const struct expression *value, struct flow *to) {
  if (to) flow_connect(&search->graph, value->origin, to);
  else if (value && is_pointer(value->type)) flow_mark(value->origin, ESCAPES);
}

static void note_read(const struct expression *reader, struct flow *origin) {
  if (flow_has(reader->variation, MAY_VARY)) flow_mark(origin, IS_READ_SCATTERED);
}

static struct flow *note_load(struct access_search *search, const struct expression *object) {
  note_read(object, object->origin);
  if (!has_pointers(object->type)) return NULL;
  struct flow *variable = followed_object(search, object);
  return variable ? variable : unknown_origin(search);
}

static struct flow *note_mention(struct access_search *search, struct expression *mention) {
  const struct variable *variable = mention->variable;
  if (!variable->is_data) return NULL;
  if (variable->is_public || !is_read_only(variable->type)) mark_function(search, REACHES_MORE);
  APPEND(search->graph.tree, search->mentions, mention);
  return flow_new(&search->graph, 0);
}

static struct flow *note_cast(struct access_search *search, const struct expression *cast) {
  const struct expression *value = cast->operands[0];
  if (is_pointer(cast->type) && is_pointer(value->type)) return value->origin;
  if (is_pointer(cast->type)) return cast->constant.is_known && !cast->constant.bits ? NULL : unknown_origin(search);
  if (is_integer(cast->type) && cast->type->kind != TYPE_BOOL) pass_on(search, value, NULL);
  return NULL;
}

static struct flow *note_binary(struct access_search *search, const struct expression *binary) {
  const struct expression *a = binary->operands[0], *b = binary->operands[1];
  if (!is_pointer(a->type) || !is_pointer(b->type) || binary->operation >= OP_AND)
    return is_pointer(binary->type) ? flow_join(&search->graph, a->origin, b->origin) : NULL;
  /* p + (q - p) is a way to q. */
  uint32_t marks = binary->operation == OP_SUBTRACT ? ESCAPES : IS_COMPARED;
  flow_mark(a->origin, marks);
  flow_mark(b->origin, marks);
  return NULL;
}

static struct flow *note_call(struct access_search *search, const struct expression *call) {
  struct function *callee = call->function;
  for (uint32_t i = 0; i < call->count; i++)
    pass_on(search, call->operands[i], callee->is_defined ? followed(search, callee->parameters[i]) : NULL);
  if (!callee->is_defined) return unknown_origin(search);
  return is_pointer(call->type) ? flow_in(&search->graph, &callee->origin) : NULL;
}

static struct flow *note_builtin(const struct expression *call) {
  struct flow *first = NULL, *last = NULL;
  for (uint32_t i = 0, pointers = 0; i < call->count; i++) {
    if (!is_pointer(call->operands[i]->type)) continue;
    last = call->operands[i]->origin;
    if (!pointers++) first = last;
    note_read(call, last);
  }
  if (call->builtin->flags & WRITES_FIRST) flow_mark(first, IS_WRITTEN);
  if (call->builtin->flags & WRITES_LAST) flow_mark(last, IS_WRITTEN);
  if (!is_pointer(call->type)) return NULL;
  flow_mark(first, IS_READ_SCATTERED | IS_COMPARED); /* to_global asks where it is */
  return first;
}

static struct flow *origin_of(struct access_search *search, struct expression *expression) {
  struct expression *const *operands = expression->operands;
  switch (expression->kind) {
  case EXPRESSION_VARIABLE: return note_mention(search, expression);
  case EXPRESSION_DEREFERENCE:
  case EXPRESSION_ELEMENT:
  case EXPRESSION_MEMBER:
  case EXPRESSION_LANE:
  case EXPRESSION_SWIZZLE:
  case EXPRESSION_DECAY:
  case EXPRESSION_ADDRESS: return operands[0]->origin;
  case EXPRESSION_LOAD: return note_load(search, operands[0]);
  case EXPRESSION_CAST: return note_cast(search, expression);
  case EXPRESSION_BINARY: return note_binary(search, expression);
  case EXPRESSION_CONDITIONAL: return flow_join(&search->graph, operands[1]->origin, operands[2]->origin);
  case EXPRESSION_COMMA:
  case EXPRESSION_STATEMENTS: return expression->count ? operands[expression->count - 1]->origin : NULL;
  case EXPRESSION_CALL: return note_call(search, expression);
  case EXPRESSION_BUILTIN: return note_builtin(expression);
  case EXPRESSION_ASSIGN:
    flow_mark(operands[0]->origin, IS_WRITTEN);
    pass_on(search, operands[1], followed_object(search, operands[0]));
    return operands[1]->origin;
  case EXPRESSION_UPDATE: flow_mark(operands[0]->origin, IS_WRITTEN); return note_load(search, operands[0]);
  case EXPRESSION_PRINT: mark_function(search, REACHES_MORE); return NULL;
  case EXPRESSION_LITERAL:
  case EXPRESSION_INITIALIZER:
    for (uint32_t i = 0; i < expression->count; i++) pass_on(search, operands[i], NULL);
    return NULL;
  case EXPRESSION_STRING:
  case EXPRESSION_BUILD_TIME:
  case EXPRESSION_CONSTANT:
  case EXPRESSION_SPLAT:
  case EXPRESSION_VECTOR:
  case EXPRESSION_UNARY: return NULL;
  }
  return NULL;
}

static void note_expression(struct visitor *visitor, struct expression *expression) {
  expression->origin = origin_of(CONTAINER_OF(visitor, struct access_search, visitor), expression);
}

static void note_statement(struct visitor *visitor, struct statement *statement) {
  struct access_search *search = CONTAINER_OF(visitor, struct access_search, visitor);
  if (statement->kind == STATEMENT_DECLARATION && statement->variable->initializer)
    pass_on(search, statement->variable->initializer, followed(search, statement->variable));
  if (statement->kind == STATEMENT_RETURN && statement->expression && search->function)
    pass_on(search, statement->expression, flow_in(&search->graph, &search->function->origin));
  if (statement->kind != STATEMENT_ASM) return;
  unknown_origin(search);
  for (size_t i = 0; i < statement->assembly->operands.count; i++)
    pass_on(search, statement->assembly->operands.items[i].value, NULL);
}

static void conclude_for_kernel(struct access_search *search, struct function *kernel) {
  kernel->is_isolated = !flow_has(kernel->calls, REACHES_MORE);
  for (uint64_t i = 0; i < kernel->type->length; i++) {
    const struct flow *origin = followed(search, kernel->parameters[i]);
    kernel->parameters[i]->may_be_written_through =
        !origin || flow_has(origin, IS_WRITTEN) || flow_has(kernel->calls, MAKES_POINTERS);
  }
}

static void conclude_for_data(const struct expression *mention) {
  struct variable *data = mention->variable;
  bool is_scattered = flow_has(mention->origin, IS_READ_SCATTERED);
  data->has_scattered_reads |= is_scattered;
  data->has_uniform_reads |= !is_scattered;
  data->has_compared_address |= flow_has(mention->origin, IS_COMPARED);
}

void find_accesses(struct flow_graph *calls) {
  struct tree *tree = calls->tree;
  struct access_search search = {{.expression = note_expression, .statement = note_statement}, .graph.tree = tree};
  for (size_t i = 0; i < tree->defined_data.count; i++) {
    visit_expression(&search.visitor, tree->defined_data.items[i]->initializer);
    pass_on(&search, tree->defined_data.items[i]->initializer, NULL);
  }
  for (size_t i = 0; i < tree->functions.count; i++) {
    search.function = tree->functions.items[i];
    if (search.function->is_used) visit_statements(&search.visitor, search.function->body);
  }
  flow_spread(&search.graph, ESCAPES, FLOW_BACKWARD);
  flow_spread(calls, REACHES_MORE | MAKES_POINTERS, FLOW_BACKWARD);

  for (size_t i = 0; i < tree->functions.count; i++)
    if (is_kernel(tree->functions.items[i])) conclude_for_kernel(&search, tree->functions.items[i]);
  for (size_t i = 0; i < search.mentions.count; i++) conclude_for_data(search.mentions.items[i]);
}
