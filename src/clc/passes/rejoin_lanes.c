/* After a loop that retries an atomic, ptxas lets a warp's lanes go on apart, and a shuffle would see only some of
 * them. So those that entered it together wait for each other before the next statement that counts on that:
 *
 *   lanes = active_lanes();  add_float(total, x);  ...;  rejoin(lanes);  sub_group_shuffle(...);
 *
 * A loop that takes a lock is left alone, since the lane that has the lock would wait for those that want it. */
#include "clc/analyze/calls.h"
#include "clc/passes/rewrite.h"

#define HEADER "non_uniform.hpp"

struct rejoiner {
  struct rewriter rewriter;
  const struct calls *calls;
  bool *stays_within; /* by index: a jump or a case whose loop or switch has been passed */
};

/* ---- Jumps. A lane that leaves a list, or enters it midway, can't be waited for. ---- */

struct claim {
  struct visitor visitor;
  bool *stays_within;
  const struct statement *owner;
};

static void claim_jump(struct visitor *visitor, struct statement *node) {
  const struct claim *claim = CONTAINER_OF(visitor, struct claim, visitor);
  enum statement_kind own_kind = is_loop(claim->owner) ? STATEMENT_CONTINUE : STATEMENT_CASE;
  if (node->kind == STATEMENT_BREAK || node->kind == own_kind) claim->stays_within[node->index] = true;
}

static bool is_loose_jump(const struct statement *node, const void *stays_within) {
  bool jumps = node->kind >= STATEMENT_RETURN && node->kind <= STATEMENT_CASE;
  return jumps && !((const bool *)stays_within)[node->index];
}

static bool has_loose_jump(const struct rejoiner *rejoiner, struct statement *statement) {
  return is_found_in_statement((struct node_search){.statement = is_loose_jump, .context = rejoiner->stays_within},
                               statement);
}

/* ---- Lists ---- */

static bool counts_on_lanes(const struct rejoiner *rejoiner, struct statement *statement) {
  return statement_has(rejoiner->calls, statement, USES_ACTIVE_LANES);
}

static bool may_part_lanes(const struct rejoiner *rejoiner, struct statement *statement) {
  const struct calls *calls = rejoiner->calls;
  return statement_has(calls, statement, UPDATES_ATOMICALLY) && statement_has(calls, statement, HAS_LOOP) &&
         !statement_has(calls, statement, MAY_TAKE_LOCK);
}

static bool must_rejoin_before(const struct rejoiner *rejoiner, struct statement *statement) {
  return statement_has(rejoiner->calls, statement, USES_ACTIVE_LANES | MAY_TAKE_LOCK) ||
         has_loose_jump(rejoiner, statement);
}

/* Gives the link after it. */
static struct statement **link_in(struct tree *tree, struct statement **link, struct expression *expression) {
  struct statement *added = expression_statement(tree, expression);
  added->next = *link;
  *link = added;
  return &added->next;
}

/* `*link` may part the lanes. Gives the link that follows their rejoining. */
static struct statement **rejoin_after(struct rejoiner *rejoiner, struct statement **link) {
  struct tree *tree = rejoiner->rewriter.tree;
  struct variable *lanes = temporary(&rejoiner->rewriter, BASIC(UINT));
  struct expression *active =
      call_helper(tree, (struct helper){"active_lanes", .header = HEADER}, lanes->type, NULL, 0);
  link = &(*link_in(tree, link, store(tree, variable_object(tree, lanes), active)))->next;
  while (*link && !must_rejoin_before(rejoiner, *link)) link = &(*link)->next;
  const struct helper rejoin = {"rejoin", .header = HEADER};
  return link_in(tree, link, CALL_HELPER(tree, rejoin, BASIC(VOID), variable_value(tree, lanes)));
}

/* `loop` is that whose body the list is, or NULL. */
static void rejoin_in_list(struct rejoiner *rejoiner, struct statement **link, struct statement *loop) {
  size_t users_ahead = loop && counts_on_lanes(rejoiner, loop); /* the next round is one */
  for (struct statement *each = *link; each; each = each->next) users_ahead += counts_on_lanes(rejoiner, each);
  while (*link && users_ahead) {
    users_ahead -= counts_on_lanes(rejoiner, *link);
    bool needs_rejoining = users_ahead && may_part_lanes(rejoiner, *link) && !has_loose_jump(rejoiner, *link);
    link = needs_rejoining ? rejoin_after(rejoiner, link) : &(*link)->next;
  }
}

static void rejoin_within(struct rewriter *rewriter, struct statement *statement) {
  struct rejoiner *rejoiner = CONTAINER_OF(rewriter, struct rejoiner, rewriter);
  if (statement->kind != STATEMENT_IF)
    rejoin_in_list(rejoiner, &statement->body, is_loop(statement) ? statement : NULL);
  if (!is_loop(statement) && statement->kind != STATEMENT_SWITCH) return;
  struct claim claim = {{.statement = claim_jump}, rejoiner->stays_within, statement};
  visit_statements(&claim.visitor, statement->body);
}

void rejoin_lanes(struct tree *tree) {
  struct rejoiner rejoiner = {{tree, .statement = rejoin_within}, .calls = find_calls(tree)};
  rejoiner.stays_within = allocate(tree, tree->node_count, sizeof *rejoiner.stays_within);
  for (size_t i = 0; i < tree->functions.count; i++) {
    struct function *function = tree->functions.items[i];
    if (function->is_checked) continue; /* its lanes hold meetings */
    if (!function_has(rejoiner.calls, function, USES_ACTIVE_LANES) ||
        !function_has(rejoiner.calls, function, UPDATES_ATOMICALLY))
      continue;
    rewrite_function(&rejoiner.rewriter, function);
    rejoiner.rewriter.temporaries = (struct statements){0};
    rejoin_in_list(&rejoiner, &function->body, NULL);
    insert_at_start(function, rejoiner.rewriter.temporaries);
  }
}
