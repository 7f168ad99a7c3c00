/* Keeps a twin's lanes together where the source counts on that: at shuffles and votes, and at `volatile` local memory.
 *
 * A GPU may part a warp's lanes at an atomic or a volatile access in a called function, as the checks have many. Only a
 * block's barrier is sure to join them again; after __syncwarp they may still run apart. So the lanes meet in software.
 * Meetings are numbered in the order of the source, and the lanes that are furthest behind go first. For that order to
 * hold, they also meet before a call and at the end of a loop's round, and a function's numbers are below its callers'.
 *
 *   sub_group_shuffle(x, 1)   becomes   sub_group_shuffle(x, 1, meet_lanes(checks, 7))
 */
#include <stdlib.h>

#include "clc/analyze/calls.h"
#include "clc/analyze/rounds.h"
#include "clc/builtin_table.h"
#include "clc/passes/checks/checks.h"

#define LANES_HEADER "checked_lanes.hpp"

struct meetings {
  struct rewriter rewriter;
  struct checking *checking;
  const struct calls *calls;
  uint32_t count;
};

static struct meetings *meetings_of(struct rewriter *rewriter) {
  return CONTAINER_OF(rewriter, struct meetings, rewriter);
}

/* ---- What needs a meeting ---- */

static bool has_flag(const struct expression *node, uint32_t flag) {
  return node->kind == EXPRESSION_BUILTIN && node->builtin->flags & flag;
}

static bool is_volatile_access(const struct expression *node) {
  bool is_access = node->kind == EXPRESSION_LOAD || node->kind == EXPRESSION_ASSIGN || node->kind == EXPRESSION_UPDATE;
  return is_access && node->operands[0]->type->qualifiers & IS_VOLATILE;
}

static bool counts_on_lanes(const struct expression *node, const void *checking) {
  if (is_volatile_access(node)) return may_be_local(checking, node->operands[0]->type);
  return has_flag(node, AMONG_ACTIVE_LANES);
}

static bool any_counts_on_lanes(const struct checking *checking) {
  const struct tree *tree = checking->rewriter.tree;
  const struct node_search search = {counts_on_lanes, .context = checking};
  for (size_t i = 0; i < tree->functions.count; i++)
    if (is_found_in_list(search, tree->functions.items[i]->body)) return true;
  return false;
}

static bool sees_other_lanes(const struct expression *node, const void *calls) {
  if (node->kind == EXPRESSION_CALL) return function_has(calls, node->function, USES_VOLATILE | MAY_SYNCHRONIZE);
  return is_volatile_access(node) || has_flag(node, SYNCHRONIZES);
}

/* Such a loop must come to meetings too, or the lanes that it waits for would wait for it. */
static bool may_spin(const struct meetings *meetings, struct statement *loop) {
  return !only_counts(loop) &&
         is_found_in_statement((struct node_search){sees_other_lanes, .context = meetings->calls}, loop);
}

static bool is_meeting(const struct expression *node, const void *unused) {
  (void)unused;
  return is_builtin(node, "meet_lanes") || is_builtin(node, "meet_spinning");
}

/* ---- Adding them ---- */

static struct expression *meeting_by(struct meetings *meetings, const char *function) {
  struct checking *checking = meetings->checking;
  NOTE_OF(checking, checking->rewriter.function)->has_meetings = true;
  struct expression *number = integer_value(checking->rewriter.tree, BASIC(UINT), meetings->count++);
  return CALL_CHECK(checking, function, LANES_HEADER, BASIC(UINT), number);
}

static struct expression *next_meeting(struct meetings *meetings) { return meeting_by(meetings, "meet_lanes"); }

static struct expression *meeting_in_spin(struct meetings *meetings) { return meeting_by(meetings, "meet_spinning"); }

static struct expression *call_with_checker(struct meetings *meetings, const char *name, const struct type *result) {
  const struct helper helper = {name, .header = LANES_HEADER};
  return CALL_HELPER(meetings->rewriter.tree, helper, result, checks_value(meetings->checking));
}

static struct expression *last_meeting(struct tree *tree, const char *name) {
  return call_helper(tree, (struct helper){name, .header = LANES_HEADER}, BASIC(VOID), NULL, 0);
}

static bool may_have_meetings(const struct meetings *meetings, const struct function *function) {
  return !function->is_defined || NOTE_OF(meetings->checking, function)->has_meetings;
}

/* The operands of an access or a built-in have been evaluated by its checks. A call's last one is the checker. */
static struct expression *meet_at_expression(struct rewriter *rewriter, struct expression *node) {
  struct meetings *meetings = meetings_of(rewriter);
  struct tree *tree = rewriter->tree;
  if (has_flag(node, AMONG_ACTIVE_LANES)) return with_operand(tree, node, next_meeting(meetings));
  if (counts_on_lanes(node, meetings->checking)) return sequence(tree, next_meeting(meetings), node);
  if (has_flag(node, AMONG_ALL_LANES)) return sequence(tree, last_meeting(tree, "meet_whole_warp"), node);
  if (is_builtin(node, "checked_barrier")) return sequence(tree, last_meeting(tree, "meet_at_barrier"), node);
  if (node->kind == EXPRESSION_CALL && may_have_meetings(meetings, node->function)) {
    struct expression **last = &node->operands[node->count - 1];
    *last = sequence(tree, next_meeting(meetings), *last);
  }
  return node;
}

/* For an asm or a goto. The statement becomes the meeting, and a new one after it takes over its work. */
static void meet_before(struct tree *tree, struct statement *statement, struct expression *meeting) {
  struct statement *moved = new_statement(tree, statement->kind);
  if (statement->kind == STATEMENT_ASM) moved->assembly = statement->assembly;
  else moved->label = statement->label;
  statement->kind = STATEMENT_EXPRESSION;
  statement->expression = meeting;
  insert_after(statement, (struct statements){moved, moved});
}

static bool waits_for_others(const struct assembly *assembly) {
  return strstr(assembly->text, ".sync") || strstr(assembly->text, "bar.") || strstr(assembly->text, "barrier.");
}

static void meet_after_round(struct tree *tree, struct statement *loop, struct expression *meeting) {
  struct expression **after_round = loop->step ? &loop->step : &loop->expression;
  if (!*after_round) *after_round = integer_value(tree, BASIC(INT), 1);
  *after_round = sequence(tree, meeting, *after_round);
}

static void meet_at_statement(struct rewriter *rewriter, struct statement *statement) {
  struct meetings *meetings = meetings_of(rewriter);
  struct tree *tree = rewriter->tree;
  if (statement->kind == STATEMENT_GOTO) meet_before(tree, statement, meeting_in_spin(meetings));
  if (statement->kind == STATEMENT_ASM && waits_for_others(statement->assembly))
    meet_before(tree, statement, last_meeting(tree, "meet_whole_warp"));
  if (!is_loop(statement)) return;
  if (may_spin(meetings, statement)) meet_after_round(tree, statement, meeting_in_spin(meetings));
  else if (is_found_in_statement((struct node_search){.expression = is_meeting}, statement))
    meet_after_round(tree, statement, next_meeting(meetings));
}

/* Each unit numbers its own meetings, so a function that another may call puts its own before its callers'. */
static void count_call(struct meetings *meetings, struct function *function) {
  struct tree *tree = meetings->rewriter.tree;
  struct variable *call = new_variable(tree, "call", opaque_type(tree, "linked_call"));
  call->initializer = call_with_checker(meetings, "linked_call", call->type);
  struct statement *start = declaration_of(tree, call);
  insert_at_start(function, (struct statements){start, start});
}

static void meet_in(struct meetings *meetings, struct function *function) {
  meetings->checking->rewriter.function = function;
  rewrite_function(&meetings->rewriter, function);
  if (function->is_exported && NOTE_OF(meetings->checking, function)->has_meetings) count_call(meetings, function);
}

struct ranked_function {
  size_t call_depth, position;
  struct function *function;
};

static int deeper_first(const void *first, const void *second) {
  const struct ranked_function *a = first, *b = second;
  if (a->call_depth != b->call_depth) return a->call_depth > b->call_depth ? -1 : 1;
  return a->position < b->position ? -1 : 1;
}

void add_meetings(struct checking *checking) {
  struct tree *tree = checking->rewriter.tree;
  struct meetings meetings = {
      .rewriter = {tree, .expression = meet_at_expression, .statement = meet_at_statement},
      .checking = checking,
  };
  if (!tree->linkable && !any_counts_on_lanes(checking)) return; /* another unit's functions may */
  meetings.calls = find_calls(tree);

  size_t count = tree->functions.count;
  struct ranked_function *order = allocate(tree, count, sizeof *order);
  for (size_t i = 0; i < count; i++) {
    struct function *function = tree->functions.items[i];
    order[i] = (struct ranked_function){NOTE_OF(checking, function)->call_depth, i, function};
  }
  qsort(order, count, sizeof *order, deeper_first);
  for (size_t i = 0; i < count; i++) meet_in(&meetings, order[i].function);
}
