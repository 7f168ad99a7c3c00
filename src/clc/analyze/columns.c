#include "clc/analyze/columns.h"

#include "clc/analyze/conventions.h"
#include "clc/analyze/windows.h"
#include "clc/builtin_table.h"

struct column_search {
  struct visitor visitor;
  const struct calls *calls;
  bool could_tell, may_have_returned;
};

static void note_expression(struct visitor *visitor, struct expression *node) {
  struct column_search *search = CONTAINER_OF(visitor, struct column_search, visitor);
  if (node->kind == EXPRESSION_CALL)
    search->could_tell |= function_has(search->calls, node->function, LOOKS_AT_GROUP | MAY_SYNCHRONIZE);
  if (node->kind == EXPRESSION_BUILTIN && node->builtin->flags & (USES_WORK_GROUP | SYNCHRONIZES))
    search->could_tell |= !is_one_of(node->builtin->name, COLUMN_QUERIES);
}

static void note_statement(struct visitor *visitor, struct statement *statement) {
  struct column_search *search = CONTAINER_OF(visitor, struct column_search, visitor);
  search->may_have_returned |= statement->kind == STATEMENT_RETURN;
  if (statement->kind == STATEMENT_DECLARATION)
    search->could_tell |= (innermost_element(statement->variable->type)->qualifiers & IN_LOCAL) != 0;
}

static bool is_barrier(const struct statement *statement) {
  const struct expression *call = statement->kind == STATEMENT_EXPRESSION ? statement->expression : NULL;
  return call && is_builtin(call, "barrier") && call->operands[0]->constant.is_known;
}

/* The block has one barrier, so every work-item of every group must come to each. */
static bool could_tell(const struct calls *calls, const struct function *kernel) {
  struct column_search search = {{.expression = note_expression, .statement = note_statement}, .calls = calls};
  for (const struct statement *each = kernel->body; each && !search.could_tell; each = each->next) {
    struct statement alone = *each;
    alone.next = NULL;
    if (is_barrier(each)) search.could_tell = search.may_have_returned;
    else visit_statements(&search.visitor, &alone);
  }
  return search.could_tell;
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
