/* Finds out how each access reaches its object, while the tree still reads as the source does. */
#include "clc/passes/checks/checks.h"

/* ---- Writing accesses in one way ---- */

struct expression *without_casts(struct expression *pointer) {
  while (pointer->kind == EXPRESSION_CAST && is_pointer(pointer->operands[0]->type)) pointer = pointer->operands[0];
  return pointer;
}

static bool is_pointer_sum(const struct expression *node) {
  return node->kind == EXPRESSION_BINARY && is_pointer(node->type);
}

/* Gives what a sum such as `p + i - 1` adds, and moves `*sum` to its pointer. */
static struct expression *take_offset(struct tree *tree, struct expression **sum) {
  const struct expression *node = *sum;
  bool pointer_is_first = is_pointer(node->operands[0]->type);
  struct expression *offset = cast(tree, node->operands[pointer_is_first], BASIC(LONG));
  if (node->operation == OP_SUBTRACT) offset = unary(tree, '-', offset);
  *sum = node->operands[!pointer_is_first];
  return is_pointer_sum(*sum) ? binary(tree, OP_ADD, take_offset(tree, sum), offset) : offset;
}

/* As `*pointer`, but `*&a` is `a`, and `*(p + i)` is `p[i]`, whose index a message can give. */
static struct expression *target_of(struct tree *tree, struct expression *pointer) {
  struct expression *inner = without_casts(pointer);
  if (!same_type(inner->type->target, pointer->type->target)) return dereference(tree, pointer);
  if (inner->kind == EXPRESSION_ADDRESS) return inner->operands[0];
  if (!is_pointer_sum(inner)) return dereference(tree, inner);
  struct expression *offset = take_offset(tree, &inner);
  return subscript(tree, inner, offset);
}

static bool uses_single_target(const struct expression *call, uint32_t operand) {
  const struct builtin_call *builtin = call->builtin;
  return builtin->family == BUILTIN_PLAIN && builtin->flags & (WRITES_LAST | IS_ATOMIC) &&
         is_pointer(call->operands[operand]->type);
}

struct expression *single_target(const struct expression *call, uint32_t operand) {
  if (!uses_single_target(call, operand)) return NULL;
  return call->operands[operand]->operands[0]->operands[0]; /* of the cast of the address */
}

bool is_atomic_operand(const struct expression *call, uint32_t operand) {
  return operand == 0 && call->builtin->flags & SYNCHRONIZES && strcmp(call->builtin->name, "atomic_init") != 0;
}

static struct expression *normalize(struct rewriter *rewriter, struct expression *node) {
  struct tree *tree = rewriter->tree;
  if (node->kind == EXPRESSION_DEREFERENCE && is_pointer_sum(node->operands[0]) && !node->is_packed &&
      is_complete(node->type))
    return target_of(tree, node->operands[0]);
  for (uint32_t i = 0; node->kind == EXPRESSION_BUILTIN && i < node->count; i++) {
    struct expression *pointer = node->operands[i];
    if (uses_single_target(node, i))
      node->operands[i] = cast(tree, address_of(tree, target_of(tree, pointer)), pointer->type);
  }
  return node;
}

/* ---- Local memory ---- */

bool may_be_local(const struct checking *checking, const struct type *object) {
  return object->qualifiers & IN_LOCAL || (checking->has_generic_locals && !(object->qualifiers & SHARED_SPACES));
}

static bool hides_local(const struct expression *node) {
  return node->kind == EXPRESSION_CAST && is_pointer(node->type) && !is_local_pointer(node->type) &&
         is_local_pointer(node->operands[0]->type);
}

struct cast_count {
  struct visitor visitor;
  size_t count;
};

/* The built-ins take generic pointers, but keep none. */
static void count_hiding_casts(struct visitor *visitor, struct expression *node) {
  struct cast_count *casts = CONTAINER_OF(visitor, struct cast_count, visitor);
  casts->count += hides_local(node);
  for (uint32_t i = 0; node->kind == EXPRESSION_BUILTIN && !is_pointer(node->type) && i < node->count; i++)
    casts->count -= node->builtin->family != BUILTIN_HELPER && hides_local(node->operands[i]);
}

/* ---- Arrays ---- */

/* Two habits index past an array on purpose, and are checked against the whole object only: `table[0][i]`, which takes
 * the rows as one, and a struct that ends with `data[1]`. */
static bool is_held_to_length(const struct expression *array) {
  if (array->kind == EXPRESSION_ELEMENT) {
    const struct expression *row = array->operands[1];
    if (row->kind == EXPRESSION_CONSTANT && row->constant.bits == 0) return false;
  }
  bool may_go_on =
      array->kind == EXPRESSION_MEMBER && (!array->member->next || array->operands[0]->type->record->is_union);
  return array->type->length > (may_go_on ? 1 : 0);
}

struct expression *bounded_array(struct checking *checking, const struct expression *object) {
  const struct expression *pointer = object->operands[0];
  bool is_bounded = object->kind == EXPRESSION_ELEMENT && pointer->kind == EXPRESSION_DECAY &&
                    NOTE_OF(checking, pointer)->stays_plain;
  return is_bounded ? pointer->operands[0] : NULL;
}

/* ---- The walk ---- */

struct survey {
  struct visitor visitor;
  struct checking *checking;
};

static void note_cells(struct checking *checking, const struct type *type) {
  if (type->qualifiers & IN_LOCAL && is_complete(type) && alignment_of(lane_type(type)) < WIDE_CELL_BYTES)
    checking->cell_bytes = 1;
}

static void survey_object(struct checking *checking, const struct expression *object) {
  note_cells(checking, object->type);
  while (is_object(object) && object->count) {
    const struct expression *base = object->operands[0];
    if (object->kind != EXPRESSION_ELEMENT && object->kind != EXPRESSION_DEREFERENCE) {
      object = base;
    } else if (object->kind == EXPRESSION_ELEMENT && base->kind == EXPRESSION_DECAY &&
               is_held_to_length(base->operands[0])) {
      NOTE_OF(checking, base)->stays_plain = true;
      object = base->operands[0];
    } else {
      NOTE_OF(checking, object)->pointer = spell_pointer(checking->rewriter.tree, base);
      return;
    }
  }
}

static void survey_builtin(struct checking *checking, const struct expression *call) {
  if (strcmp(call->builtin->name, "__kiln_fail") == 0) NOTE_OF(checking, call)->pointer = call->operands[0]->string;
  for (uint32_t i = 0; i < call->count; i++) {
    struct expression *pointer = call->operands[i];
    if (single_target(call, i)) {
      NOTE_OF(checking, pointer->operands[0])->stays_plain = true;
      survey_object(checking, single_target(call, i));
    } else if (is_pointer(pointer->type)) {
      const struct expression *given = without_casts(pointer);
      NOTE_OF(checking, call)->operands[i > 0] = spell_pointer(checking->rewriter.tree, given);
      NOTE_OF(checking, call)->reaches_local[i > 0] = may_be_local(checking, given->type->target);
      note_cells(checking, given->type->target);
      if (given->string && is_one_of(call->builtin->name, "::printf __kiln_fail"))
        NOTE_OF(checking, given)->stays_plain = true;
    }
  }
}

static void survey_expression(struct visitor *visitor, struct expression *node) {
  struct checking *checking = CONTAINER_OF(visitor, struct survey, visitor)->checking;
  if (node->kind == EXPRESSION_LOAD || node->kind == EXPRESSION_ASSIGN || node->kind == EXPRESSION_UPDATE)
    survey_object(checking, node->operands[0]);
  if (node->kind == EXPRESSION_BUILTIN) survey_builtin(checking, node);
}

void survey_accesses(struct checking *checking) {
  struct tree *tree = checking->rewriter.tree;
  rewrite_functions(&(struct rewriter){tree, .expression = normalize});
  checking->cell_bytes = tree->linkable ? 1 : WIDE_CELL_BYTES; /* which all the inputs of a link must agree on */
  struct cast_count casts = {.visitor.expression = count_hiding_casts};
  for (size_t i = 0; i < tree->functions.count; i++) visit_statements(&casts.visitor, tree->functions.items[i]->body);
  checking->has_generic_locals = tree->linkable || casts.count;

  struct survey survey = {.visitor.expression = survey_expression, .checking = checking};
  for (size_t i = 0; i < tree->functions.count; i++) visit_statements(&survey.visitor, tree->functions.items[i]->body);
}
