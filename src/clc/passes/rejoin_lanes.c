/* After a loop whose end depends on an atomic, ptxas lets a warp's lanes go on apart, and a shuffle would see only some
 * of them. So those that entered it together wait for each other before the next statement that counts on that:
 *
 *   lanes = active_lanes();  add_float(total, x);  ...;  rejoin(lanes);  sub_group_shuffle(...);
 *
 * What lies between the two calls is a stretch. It never ends while a lock may be held, since the lane that has the
 * lock would wait for those that want it. */
#include "clc/analyze/calls.h"
#include "clc/passes/jumps.h"

#define HEADER "non_uniform.hpp"

/* Which facts of a statement may part lanes, which count on their being together, and which take or release a lock. */
struct rule {
  uint32_t parting, counting, locking, releasing;
  bool ends_count; /* those of functions and of ({ ... }) */
};

/* For a shuffle that is out of sight: in another file, or in the caller. There may be none, so no lock is risked. */
static const struct rule in_case = {
    .parting = RETRIES,
    .counting = ENTERS_OTHER_FILE,
    .locking = WAITS | MAY_WAIT | ENTERS_OTHER_FILE,
    .ends_count = true,
};

static const struct rule before_shuffles = {
    .parting = RETRIES | WAITS | ENTERS_OTHER_FILE,
    .counting = USES_ACTIVE_LANES,
    .locking = WAITS,
    .releasing = RELEASES,
};

struct rejoiner {
  struct rewriter rewriter;
  const struct calls *calls;
  struct rule rule;
  bool has_added_jumps;
};

static bool has(const struct rejoiner *rejoiner, struct statement *statement, uint32_t facts) {
  return facts_within(rejoiner->calls, statement) & facts;
}

/* ---- Finding stretches ---- */

/* Lanes that jump past a loop must wait for the others too. */
static bool may_start_stretch(const struct rejoiner *rejoiner, struct statement *statement) {
  return has(rejoiner, statement, rejoiner->rule.parting) || holds_statement(statement, KIND(GOTO) | KIND(LABEL));
}

static bool is_released_from(const struct rejoiner *rejoiner, struct statement *first) {
  for (struct statement *each = first; each; each = each->next)
    if (has(rejoiner, each, RELEASES)) return true;
  return false;
}

/* The last statement of the longest stretch that starts at `first`. NULL if none would have a reason. */
static struct statement *end_of_stretch(const struct rejoiner *rejoiner, struct statement *first) {
  const struct rule *rule = &rejoiner->rule;
  struct entries entries = start_counting_entries(&rejoiner->rewriter);
  struct statement *last = NULL, *last_before_lock = NULL;
  bool may_part = false, has_taken_lock = false, holds_lock = false;
  for (struct statement *each = first; each; each = each->next) {
    uint32_t facts = facts_within(rejoiner->calls, each);
    if (each != first && facts & (rule->counting | USES_ACTIVE_LANES | MEETS_OTHERS)) break;
    if (facts & rule->parting) may_part = true;
    if (facts & rule->locking) has_taken_lock = holds_lock = true;
    if (facts & rule->releasing) holds_lock = false;
    count_entries(&entries, each);
    if (!may_part || holds_lock || entries.count) continue;
    last = each;
    if (!has_taken_lock) last_before_lock = each;
  }
  /* With another release to come, this one may have been of something else, or on another path. */
  return last && is_released_from(rejoiner, last->next) ? last_before_lock : last;
}

/* ---- Rejoining ---- */

/* Gives the link that follows all that it adds. */
static struct statement **rejoin_around(struct rejoiner *rejoiner, struct statement **link, struct statement *last) {
  struct tree *tree = rejoiner->rewriter.tree;
  struct statement *rest = last->next;
  last->next = NULL;

  struct variable *lanes = temporary(&rejoiner->rewriter, BASIC(UINT));
  const struct helper active_lanes = {"active_lanes", .header = HEADER}, rejoin = {"rejoin", .header = HEADER};
  struct expression *noting =
      store(tree, variable_object(tree, lanes), call_helper(tree, active_lanes, lanes->type, NULL, 0));
  struct statement *waiting =
      expression_statement(tree, CALL_HELPER(tree, rejoin, BASIC(VOID), variable_value(tree, lanes)));

  struct statements whole = {0};
  add_statement(tree, &whole, expression_statement(tree, noting));
  add_statement(tree, &whole, with_finally(&rejoiner->rewriter, *link, waiting));
  rejoiner->has_added_jumps |= whole.last != waiting;
  *link = whole.first;
  whole.last->next = rest;
  return &whole.last->next;
}

static void rejoin_in_list(struct rejoiner *rejoiner, struct statement **link, bool end_counts) {
  uint32_t counting = rejoiner->rule.counting;
  size_t counting_ahead = end_counts;
  for (struct statement *each = *link; each; each = each->next) counting_ahead += has(rejoiner, each, counting);
  while (*link && counting_ahead) {
    counting_ahead -= has(rejoiner, *link, counting);
    bool may_start = counting_ahead && may_start_stretch(rejoiner, *link);
    struct statement *last = may_start ? end_of_stretch(rejoiner, *link) : NULL;
    link = last ? rejoin_around(rejoiner, link, last) : &(*link)->next;
  }
}

static void rejoin_in_statement(struct rewriter *rewriter, struct statement *statement) {
  struct rejoiner *rejoiner = CONTAINER_OF(rewriter, struct rejoiner, rewriter);
  bool next_round_counts = is_loop(statement) && has(rejoiner, statement, rejoiner->rule.counting);
  if (statement->kind != STATEMENT_IF) rejoin_in_list(rejoiner, &statement->body, next_round_counts);
}

static struct expression *rejoin_in_expression(struct rewriter *rewriter, struct expression *expression) {
  struct rejoiner *rejoiner = CONTAINER_OF(rewriter, struct rejoiner, rewriter);
  if (expression->kind == EXPRESSION_STATEMENTS)
    rejoin_in_list(rejoiner, &expression->statements, rejoiner->rule.ends_count);
  return expression;
}

static void rejoin_in_function(struct tree *tree, const struct calls *calls, struct function *function,
                               struct rule rule) {
  if (!function_has(calls, function, rule.parting)) return;
  bool has_callers = function->is_exported || function_has(calls, function, IS_CALLED);
  struct rejoiner rejoiner = {
      {tree, .expression = rejoin_in_expression, .statement = rejoin_in_statement}, .calls = calls, .rule = rule};
  rewrite_function(&rejoiner.rewriter, function);
  rejoiner.rewriter.temporaries = (struct statements){0};
  rejoin_in_list(&rejoiner, &function->body, rule.ends_count && has_callers);
  insert_at_start(function, rejoiner.rewriter.temporaries);
  if (rejoiner.has_added_jumps) allow_jumps(tree, function);
}

void rejoin_lanes(struct tree *tree) {
  struct calls *calls = find_calls(tree);
  bool may_count = tree->linkable;
  for (size_t i = 0; i < tree->functions.count; i++)
    may_count |= function_has(calls, tree->functions.items[i], USES_ACTIVE_LANES);
  if (!may_count) return;

  find_atomic_loops(tree, calls);
  for (size_t i = 0; i < tree->functions.count; i++) {
    struct function *function = tree->functions.items[i];
    if (function->is_checked) continue; /* its lanes hold meetings */
    rejoin_in_function(tree, calls, function, in_case);
    rejoin_in_function(tree, calls, function, before_shuffles);
  }
}
