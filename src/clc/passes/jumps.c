#include "clc/passes/jumps.h"

/* What lies between a statement and the list that is being looked at. Nothing jumps into or out of an expression. */
struct surroundings {
  bool in_loop, in_switch;
};

static struct surroundings inside_of(const struct statement *statement, struct surroundings around) {
  return (struct surroundings){around.in_loop || is_loop(statement),
                               around.in_switch || statement->kind == STATEMENT_SWITCH};
}

/* ---- Ways in ---- */

struct label {
  bool is_counted;
  size_t counted_gotos;
};

static size_t count_gotos(const struct statement *first, const char *label) {
  size_t count = 0;
  for (const struct statement *each = first; each; each = each->next)
    count += each->kind == STATEMENT_GOTO ? strcmp(each->label, label) == 0 : count_gotos(each->body, label);
  return count;
}

static void count_goto_or_label(struct entries *entries, const struct statement *node) {
  const struct rewriter *rewriter = entries->rewriter;
  struct label *label = enter(rewriter->tree, &entries->labels, node->label, strlen(node->label), sizeof *label);
  if (node->kind == STATEMENT_GOTO) {
    label->counted_gotos++;
    if (label->is_counted) entries->count--;
  } else {
    label->is_counted = true;
    entries->count += count_gotos(rewriter->function->body, node->label) - label->counted_gotos;
  }
}

static void count_entries_into(struct entries *entries, const struct statement *node, struct surroundings around) {
  if (node->kind == STATEMENT_GOTO || node->kind == STATEMENT_LABEL) count_goto_or_label(entries, node);
  if (node->kind == STATEMENT_CASE && !around.in_switch) entries->count++;
  for (const struct statement *part = node->body; part; part = part->next)
    count_entries_into(entries, part, inside_of(node, around));
}

void count_entries(struct entries *entries, struct statement *statement) {
  count_entries_into(entries, statement, (struct surroundings){0});
}

/* ---- Ways out ----
 *
 *   if (x) return y;   becomes   way = 0;  if (x) { result = y; way = 1; goto end; }
 *                                end: finally;  if (way == 1) return result;
 */

struct detour {
  struct rewriter *rewriter;
  struct statement *body;
  const char *label;    /* of the finally */
  struct variable *way; /* the number of the jump that was put off; else 0 */
  uint32_t way_count;
  struct statements jumps; /* each under the test of its number */
};

static bool is_label(const struct statement *node, const void *label) {
  return node->kind == STATEMENT_LABEL && strcmp(node->label, label) == 0;
}

static bool leaves(const struct detour *detour, const struct statement *node, struct surroundings around) {
  switch (node->kind) {
  case STATEMENT_RETURN: return true;
  case STATEMENT_BREAK: return !around.in_loop && !around.in_switch;
  case STATEMENT_CONTINUE: return !around.in_loop;
  case STATEMENT_GOTO:
    return !is_found_in_list((struct node_search){.statement = is_label, .context = node->label}, detour->body);
  default: return false;
  }
}

static struct statement *set_way(const struct detour *detour, uint32_t number) {
  struct tree *tree = detour->rewriter->tree;
  struct expression *value = integer_value(tree, BASIC(UINT), number);
  return expression_statement(tree, store(tree, variable_object(tree, detour->way), value));
}

static struct statement *naming_end(const struct detour *detour, enum statement_kind kind) {
  struct statement *statement = new_statement(detour->rewriter->tree, kind);
  statement->label = detour->label;
  return statement;
}

/* Gives what works out a return's value, which must be done where the return stood. */
static struct statement *take_value(struct rewriter *rewriter, struct statement *jump) {
  struct tree *tree = rewriter->tree;
  struct expression *value = jump->expression;
  if (!value) return NULL;
  jump->expression = NULL;
  if (value->type->kind == TYPE_VOID) return expression_statement(tree, value);
  struct variable *result = temporary(rewriter, value->type);
  jump->expression = variable_value(tree, result);
  return expression_statement(tree, store(tree, variable_object(tree, result), value));
}

/* Gives the block that takes the jump's place. */
static struct statement *put_off(struct detour *detour, struct statement *jump) {
  struct tree *tree = detour->rewriter->tree;
  if (!detour->way) {
    detour->way = temporary(detour->rewriter, BASIC(UINT));
    detour->label = new_string(tree, "__kiln_finally_%u", detour->way->id);
  }
  uint32_t number = ++detour->way_count;
  struct statements steps = {0};
  add_statement(tree, &steps, take_value(detour->rewriter, jump));
  add_statement(tree, &steps, set_way(detour, number));
  add_statement(tree, &steps, naming_end(detour, STATEMENT_GOTO));
  struct statement *block = new_statement(tree, STATEMENT_BLOCK);
  block->body = steps.first;
  block->next = jump->next;

  jump->next = NULL;
  struct expression *was_taken =
      binary(tree, OP_EQUAL, variable_value(tree, detour->way), integer_value(tree, BASIC(UINT), number));
  add_statement(tree, &detour->jumps, if_statement(tree, was_taken, jump));
  return block;
}

static void put_off_jumps(struct detour *detour, struct statement **link, struct surroundings around) {
  for (; *link; link = &(*link)->next) {
    if (leaves(detour, *link, around)) *link = put_off(detour, *link);
    else put_off_jumps(detour, &(*link)->body, inside_of(*link, around));
  }
}

struct statement *with_finally(struct rewriter *rewriter, struct statement *body, struct statement *finally) {
  struct tree *tree = rewriter->tree;
  struct detour detour = {rewriter, .body = body};
  put_off_jumps(&detour, &detour.body, (struct surroundings){0});
  struct statements whole = {0};
  if (detour.way) add_statement(tree, &whole, set_way(&detour, 0));
  add_statement(tree, &whole, detour.body);
  if (detour.way) add_statement(tree, &whole, naming_end(&detour, STATEMENT_LABEL));
  add_statement(tree, &whole, finally);
  add_statement(tree, &whole, detour.jumps.first);
  return whole.first;
}
