#include "clc/analyze/columns.h"

#include "clc/analyze/conventions.h"
#include "clc/analyze/windows.h"
#include "clc/builtin_table.h"

static bool looks_beyond_column(const struct expression *node, const void *calls) {
  if (node->kind == EXPRESSION_CALL) return function_has(calls, node->function, LOOKS_AT_GROUP | MAY_SYNCHRONIZE);
  return node->kind == EXPRESSION_BUILTIN && node->builtin->flags & (USES_WORK_GROUP | SYNCHRONIZES) &&
         !is_one_of(node->builtin->name, COLUMN_QUERIES);
}

static bool declares_local_memory(const struct statement *node, const void *unused) {
  (void)unused;
  return node->kind == STATEMENT_DECLARATION && innermost_element(node->variable->type)->qualifiers & IN_LOCAL;
}

static bool is_barrier(const struct statement *statement) {
  const struct expression *call = statement->kind == STATEMENT_EXPRESSION ? statement->expression : NULL;
  return call && is_builtin(call, "barrier") && call->operands[0]->constant.is_known;
}

/* The block has one barrier, so every work-item of every group must come to each. */
static bool could_tell(const struct calls *calls, const struct function *kernel) {
  const struct node_search telling = {looks_beyond_column, declares_local_memory, calls};
  bool may_have_returned = false;
  for (struct statement *each = kernel->body; each; each = each->next) {
    if (is_barrier(each) ? may_have_returned : is_found_in_statement(telling, each)) return true;
    may_have_returned |= holds_statement(each, KIND(RETURN));
  }
  return false;
}

bool columns_may_share_block(struct tree *tree, const struct calls *calls, const struct function *kernel) {
  if (takes_any_block(calls, kernel) || kernel->required_block[0] || kernel->has_jumps) return false;
  if (function_has(calls, kernel, HAS_ASM | USES_VOLATILE | MAKES_POINTERS)) return false;
  for (uint64_t i = 0; i < kernel->type->length; i++) {
    const struct type *type = kernel->type->parameters[i].type;
    if (is_local_pointer(type) && is_complete(type->target) && alignment_of(type->target) > WIDEST_ACCESS) return false;
  }
  if (could_tell(calls, kernel)) return false;
  if (takes_image_or_sampler(kernel)) return true;
  const struct elements *elements = find_elements(tree, kernel, NULL, GUARDS_OF_ANY_KIND);
  return count_far_accesses(elements, 0) < count_far_accesses(elements, 1);
}
