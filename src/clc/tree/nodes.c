/* Makes nodes, and walks over them. */
#include "clc/tree/tree.h"

/* NVRTC recurses over what the parser only loops over, such as a + b + c + ..., and would run out of stack.
 * The little that passes add isn't held against the source. */
static uint32_t checked_depth(struct tree *tree, uint64_t depth) {
  if (depth > TRANSLATE_MAX_CHAIN && !tree->variant)
    fail_limit(tree, "more than %d operators or else-ifs in one chain; split it up", TRANSLATE_MAX_CHAIN);
  return (uint32_t)depth;
}

static uint32_t depth_of(const struct expression *expression) { return expression ? expression->depth : 0; }

/* Whether a node of this kind is made of constants if its operands are. */
static bool may_be_fixed(enum expression_kind kind) {
  return kind == EXPRESSION_CONSTANT || kind == EXPRESSION_SPLAT || kind == EXPRESSION_VECTOR ||
         kind == EXPRESSION_INITIALIZER;
}

struct expression *new_expression(struct tree *tree, enum expression_kind kind, const struct type *type,
                                  struct expression *const *operands, size_t count) {
  struct expression *expression = allocate(tree, 1, sizeof *expression + count * sizeof *operands);
  expression->kind = kind;
  expression->index = tree->node_count++;
  expression->type = type;
  expression->position = tree->position;
  expression->is_fixed = may_be_fixed(kind);
  expression->count = (uint32_t)count;
  uint64_t deepest = 0;
  for (size_t i = 0; i < count; i++) {
    expression->operands[i] = operands[i];
    expression->is_fixed &= !operands[i] || operands[i]->is_fixed;
    deepest = max_u64(deepest, depth_of(operands[i]));
  }
  bool is_written = kind != EXPRESSION_LOAD && kind != EXPRESSION_DECAY;
  expression->depth = checked_depth(tree, deepest + is_written);
  return expression;
}

struct statement *new_statement(struct tree *tree, enum statement_kind kind) {
  struct statement *statement = NEW(tree, struct statement);
  *statement = (struct statement){.kind = kind, .index = tree->node_count++, .position = tree->position};
  return statement;
}

struct statement *declaration_of(struct tree *tree, struct variable *variable) {
  struct statement *statement = new_statement(tree, STATEMENT_DECLARATION);
  statement->variable = variable;
  return statement;
}

struct statement *finish_statement(struct tree *tree, struct statement *statement) {
  uint64_t deepest = max_u64(depth_of(statement->expression), depth_of(statement->step)), branches = 0;
  if (statement->kind == STATEMENT_DECLARATION) deepest = depth_of(statement->variable->initializer);
  if (statement->kind == STATEMENT_ASM)
    for (size_t i = 0; i < statement->assembly->operands.count; i++)
      deepest = max_u64(deepest, depth_of(statement->assembly->operands.items[i].value));
  for (const struct statement *part = statement->start; part; part = part->next)
    deepest = max_u64(deepest, part->depth);
  for (const struct statement *part = statement->body; part; part = part->next)
    deepest = max_u64(deepest, part->depth), branches += part->kind == STATEMENT_BRANCH;
  statement->depth = checked_depth(tree, deepest + max_u64(branches, 1));
  return statement;
}

void add_statement(struct tree *tree, struct statements *list, struct statement *statement) {
  *(list->last ? &list->last->next : &list->first) = statement;
  for (; statement; statement = statement->next) list->last = finish_statement(tree, statement);
}

struct variable *new_variable(struct tree *tree, const char *name, const struct type *type) {
  struct variable *variable = NEW(tree, struct variable);
  *variable = (struct variable){
      .name = name, .index = tree->node_count++, .id = ++tree->last_id, .type = type, .position = tree->position};
  return variable;
}

struct variable *root_variable(const struct expression *object) {
  while (object->kind == EXPRESSION_MEMBER || object->kind == EXPRESSION_LANE || object->kind == EXPRESSION_SWIZZLE)
    object = object->operands[0];
  return object->kind == EXPRESSION_VARIABLE || object->kind == EXPRESSION_LITERAL ? object->variable : NULL;
}

/* ---- Walking ---- */

void visit_expression(struct visitor *visitor, struct expression *expression) {
  if (!expression) return;
  if (expression->kind == EXPRESSION_STATEMENTS) visit_statements(visitor, expression->statements);
  for (uint32_t i = 0; i < expression->count; i++) visit_expression(visitor, expression->operands[i]);
  if (visitor->expression) visitor->expression(visitor, expression);
}

void visit_statement(struct visitor *visitor, struct statement *statement) {
  if (statement->kind == STATEMENT_DECLARATION) visit_expression(visitor, statement->variable->initializer);
  if (statement->kind == STATEMENT_ASM)
    for (size_t i = 0; i < statement->assembly->operands.count; i++)
      visit_expression(visitor, statement->assembly->operands.items[i].value);
  visit_expression(visitor, statement->expression);
  struct statement *outer_if = visitor->inside_if;
  visitor->inside_if = NULL;
  visit_statements(visitor, statement->start);
  visit_expression(visitor, statement->step);
  visitor->inside_if = statement->kind == STATEMENT_IF ? statement : outer_if;
  visit_statements(visitor, statement->body);
  visitor->inside_if = outer_if;
  if (visitor->statement) visitor->statement(visitor, statement);
}

void visit_statements(struct visitor *visitor, struct statement *first) {
  for (struct statement *statement = first; statement; statement = statement->next) visit_statement(visitor, statement);
}

/* ---- Searching ---- */

struct searcher {
  struct visitor visitor;
  struct node_search search;
  bool has_found;
};

static void test_expression(struct visitor *visitor, struct expression *node) {
  struct searcher *searcher = CONTAINER_OF(visitor, struct searcher, visitor);
  searcher->has_found = searcher->has_found || searcher->search.expression(node, searcher->search.context);
}

static void test_statement(struct visitor *visitor, struct statement *node) {
  struct searcher *searcher = CONTAINER_OF(visitor, struct searcher, visitor);
  searcher->has_found = searcher->has_found || searcher->search.statement(node, searcher->search.context);
}

static struct searcher searcher_for(struct node_search search) {
  return (struct searcher){.visitor.expression = search.expression ? test_expression : NULL,
                           .visitor.statement = search.statement ? test_statement : NULL,
                           .search = search};
}

bool is_found_in_expression(struct node_search search, struct expression *expression) {
  struct searcher searcher = searcher_for(search);
  visit_expression(&searcher.visitor, expression);
  return searcher.has_found;
}

bool is_found_in_statement(struct node_search search, struct statement *statement) {
  struct searcher searcher = searcher_for(search);
  visit_statement(&searcher.visitor, statement);
  return searcher.has_found;
}

bool is_found_in_list(struct node_search search, struct statement *first) {
  struct searcher searcher = searcher_for(search);
  visit_statements(&searcher.visitor, first);
  return searcher.has_found;
}

static bool is_of_kinds(const struct statement *node, const void *kinds) {
  return *(const uint32_t *)kinds >> node->kind & 1;
}

bool holds_statement(struct statement *statement, uint32_t kinds) {
  return is_found_in_statement((struct node_search){.statement = is_of_kinds, .context = &kinds}, statement);
}
