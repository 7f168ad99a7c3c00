#include "clc/passes/straighten.h"

#include "clc/analyze/folding.h"
#include "clc/analyze/rounds.h"
#include "clc/passes/rewrite.h"

enum {
  MOST_NODES = 6000, /* which compiling pays for */
  MOST_CALLS = 256,
  SLOW_BUILTIN_NODES = 100,
};

enum loops { LOOPS_WRITTEN_OUT, LOOPS_SKETCHED, LOOPS_KEPT };

struct straightener {
  struct visitor visitor;
  struct tree *tree;
  struct straight_copy *copy;
  uint32_t calls, first_node;
  enum loops loops;
};

static uint64_t nodes_so_far(const struct straightener *straightener) {
  return straightener->tree->node_count - straightener->first_node;
}

static bool is_too_large(const struct straightener *straightener) {
  return straightener->calls > MOST_CALLS || nodes_so_far(straightener) > MOST_NODES;
}

static bool only_continues(const struct statement *first) {
  if (first && first->kind == STATEMENT_BLOCK && !first->next) return only_continues(first->body);
  return first && first->kind == STATEMENT_CONTINUE && !first->next;
}

/* `if (outside) continue; rest` becomes `if (outside) {} else { rest }`. */
static void replace_continues(struct tree *tree, struct statement *first) {
  for (struct statement *each = first; each; each = each->next) {
    if (each->kind == STATEMENT_BLOCK && !each->next) replace_continues(tree, each->body);
    if (each->kind != STATEMENT_IF || each->body->next || !only_continues(each->body->body)) continue;
    struct statement *otherwise = each->body->next = new_statement(tree, STATEMENT_BRANCH);
    each->body->body = NULL;
    otherwise->body = each->next;
    each->next = NULL;
    replace_continues(tree, otherwise->body);
  }
}

/* It comes after the loops inside it. */
static void write_out(struct visitor *visitor, struct statement *loop) {
  struct straightener *straightener = CONTAINER_OF(visitor, struct straightener, visitor);
  struct tree *tree = straightener->tree;
  if (!is_loop(loop) || straightener->loops == LOOPS_KEPT) return;
  replace_continues(tree, loop->body);
  uint64_t rounds = straightener->loops == LOOPS_WRITTEN_OUT ? count_whole_rounds(loop) : 0;
  straightener->copy->is_sketch |= !rounds;

  struct statement *round = new_statement(tree, STATEMENT_BLOCK);
  round->body = loop->body;
  if (loop->step) round->next = expression_statement(tree, loop->step);
  struct statements list = {0};
  add_statement(tree, &list, loop->start);
  for (uint64_t i = 1; i < rounds && !is_too_large(straightener); i++)
    add_statement(tree, &list, copy_of_statements(tree, round));
  add_statement(tree, &list, round);
  *loop = (struct statement){STATEMENT_BLOCK, loop->index,        loop->depth,
                             loop->position,  .body = list.first, .next = loop->next};
}

static struct function *straight_function(struct straightener *straightener, const struct function *original) {
  struct function *function = copy_function(straightener->tree, original);
  function->always_inline = true;
  function->never_inline = false;
  struct visitor own = straightener->visitor;
  straightener->visitor = (struct visitor){.statement = write_out};
  visit_statements(&straightener->visitor, function->body);
  straightener->visitor = own;
  visit_statements(&straightener->visitor, function->body);
  APPEND(straightener->tree, straightener->copy->functions, function);
  return function;
}

static void copy_callee(struct visitor *visitor, struct expression *call) {
  struct straightener *straightener = CONTAINER_OF(visitor, struct straightener, visitor);
  bool is_plain_builtin = call->kind == EXPRESSION_BUILTIN && call->builtin->family == BUILTIN_PLAIN;
  straightener->copy->slow_builtins += is_plain_builtin && is_approximate(straightener->tree, call);
  if (call->kind != EXPRESSION_CALL || is_too_large(straightener)) return;
  straightener->calls++;
  call->function = straight_function(straightener, call->function);
}

static const struct straight_copy *make_copy(struct tree *tree, const struct function *body, enum loops loops) {
  struct straight_copy *copy = NEW(tree, struct straight_copy);
  struct straightener straightener = {
      .visitor.expression = copy_callee,
      .tree = tree,
      .copy = copy,
      .first_node = tree->node_count,
      .loops = loops,
  };
  copy->body = straight_function(&straightener, body);
  copy->size = (uint32_t)nodes_so_far(&straightener) + SLOW_BUILTIN_NODES * copy->slow_builtins;
  return is_too_large(&straightener) ? NULL : copy;
}

const struct straight_copy *straighten(struct tree *tree, const struct function *body) {
  const struct straight_copy *whole = make_copy(tree, body, LOOPS_WRITTEN_OUT);
  return whole ? whole : make_copy(tree, body, LOOPS_SKETCHED);
}

const struct straight_copy *separate_calls(struct tree *tree, const struct function *body) {
  return make_copy(tree, body, LOOPS_KEPT);
}
