/* The walk keeps a value for each plain variable: a formula, or a place that was reached from a parameter. */
#include "clc/analyze/elements.h"

#include "clc/builtin_table.h"

enum { MOST_STEPS = 1 << 15, MOST_NESTED_CALLS = 16 }; /* past either, the walk gives up */

/* {0} is a value of which nothing is known. */
struct value {
  const struct formula *number; /* the integer, or a place's index */
  bool is_place;
  uint32_t parameter;
  uint64_t index_bytes, offset;
};

/* One call of a function. */
struct frame {
  const struct function *function;
  const struct frame *caller;
  bool has_returned, may_have_returned;
  struct value result;
};

struct walk {
  struct tree *tree;
  struct elements *found;
  struct dictionary values;   /* by a variable's index */
  const struct formula *when; /* the condition on which the work-item is here; NULL if it isn't known */
  struct frame frame;
  enum guards guards;
  bool is_in_loop, has_written;
  uint32_t steps;
};

static struct value walk_expression(struct walk *walk, struct expression *expression);
static void walk_statements(struct walk *walk, const struct statement *first, bool ends_kernel);

static const struct formula *number(struct walk *walk, const struct type *type, uint64_t bits) {
  return formula_leaf(walk->tree, FORMULA_NUMBER, type, bits);
}

static struct value as_value(const struct formula *formula) { return (struct value){.number = formula}; }

static bool is_known(const struct formula *formula) { return formula && formula->kind == FORMULA_NUMBER; }
static bool is_unconditional(const struct walk *walk) { return is_known(walk->when) && walk->when->value; }

/* For a value that goes where it isn't followed. Gives the integer, if it is one. */
static const struct formula *let_go(struct walk *walk, struct value value) {
  if (!value.is_place) return value.number;
  walk->found->is_lost[value.parameter] = true;
  return NULL;
}

static const struct formula *walk_number(struct walk *walk, struct expression *expression) {
  return let_go(walk, walk_expression(walk, expression));
}

/* ---- Variables ---- */

static struct value *value_of(struct walk *walk, const struct variable *variable) {
  const struct type *type = variable->type;
  bool is_plain = !variable->is_data && !variable->is_address_taken && !(type->qualifiers & (IS_VOLATILE | IN_LOCAL));
  if (!is_plain || !(is_integer(type) || is_pointer(type))) return NULL;
  return enter(walk->tree, &walk->values, &variable->index, sizeof variable->index, sizeof(struct value));
}

static void initialize(struct walk *walk, const struct variable *variable, struct value value) {
  struct value *held = value_of(walk, variable);
  if (held) *held = value;
  else let_go(walk, value);
}

static void set(struct walk *walk, const struct variable *variable, struct value value) {
  const struct value *held = value_of(walk, variable);
  if (held && !is_unconditional(walk))
    value = as_value(formula_choice(walk->tree, walk->when, let_go(walk, value), let_go(walk, *held)));
  initialize(walk, variable, value);
}

/* ---- Places ---- */

static struct value moved(struct walk *walk, struct value place, const struct formula *by, uint64_t element_bytes) {
  struct tree *tree = walk->tree;
  if (!place.is_place) return (struct value){0};
  if (is_known(by)) {
    place.offset += by->value * element_bytes;
  } else if (is_known(place.number)) { /* which is 0 */
    place.number = by;
    place.index_bytes = element_bytes;
  } else {
    uint64_t unit = place.index_bytes == element_bytes ? element_bytes : 1;
    const struct formula *before =
        formula_binary(tree, OP_MULTIPLY, place.number, number(walk, BASIC(LONG), place.index_bytes / unit));
    by = formula_binary(tree, OP_MULTIPLY, by, number(walk, BASIC(LONG), element_bytes / unit));
    place.number = formula_binary(tree, OP_ADD, before, by);
    place.index_bytes = unit;
  }
  return place;
}

static struct value moved_by_operator(struct walk *walk, struct value place, enum operation operation,
                                      const struct formula *by, const struct type *pointer) {
  if (operation == OP_SUBTRACT) by = formula_binary(walk->tree, OP_SUBTRACT, number(walk, BASIC(LONG), 0), by);
  return moved(walk, place, by, pointer->target->kind == TYPE_VOID ? 1 : size_of(pointer->target));
}

/* Gives where an object is, if that was reached from a parameter. */
static struct value walk_object(struct walk *walk, struct expression *object) {
  struct expression *const *operands = object->operands;
  struct value whole = {0};
  switch (object->kind) {
  case EXPRESSION_DEREFERENCE: return walk_expression(walk, operands[0]);
  case EXPRESSION_ELEMENT:
    whole = walk_expression(walk, operands[0]);
    return moved(walk, whole, walk_number(walk, operands[1]), size_of(object->type));
  case EXPRESSION_MEMBER:
    whole = walk_object(walk, operands[0]);
    whole.offset += object->member->offset;
    return whole;
  case EXPRESSION_LANE:
    whole = walk_object(walk, operands[0]);
    return moved(walk, whole, walk_number(walk, operands[1]), size_of(object->type));
  case EXPRESSION_SWIZZLE: let_go(walk, walk_object(walk, operands[0])); break;
  case EXPRESSION_LITERAL: walk_number(walk, operands[0]); break;
  default:
    if (!is_object(object)) walk_number(walk, object); /* a value, of which a part is taken */
  }
  return (struct value){0};
}

static void note_access(struct walk *walk, struct expression *node, struct value place, uint64_t bytes, bool reads,
                        bool writes) {
  if (!place.is_place) return;
  if (node->is_packed || has_volatile(node->type) || has_pointers(node->type)) let_go(walk, place);
  walk->has_written |= writes;
  APPEND(walk->tree, walk->found->accesses,
         (struct element_access){
             .node = node,
             .parameter = place.parameter,
             .index = place.number,
             .index_bytes = place.index_bytes,
             .offset = place.offset,
             .bytes = bytes,
             .reads = reads,
             .writes = writes,
             .is_certain = is_unconditional(walk) && !walk->frame.may_have_returned,
             .is_in_loop = walk->is_in_loop,
             .guards_before = (uint32_t)walk->found->guards.count,
         });
}

static void walk_access(struct walk *walk, struct expression *object, bool reads, bool writes) {
  /* Some lanes are read by reading them all. */
  if (object->kind == EXPRESSION_SWIZZLE && !writes) object = object->operands[0];
  note_access(walk, object, walk_object(walk, object), size_of(object->type), reads, writes);
}

/* ---- Guards ---- */

static bool reaches_memory(const struct expression *node, const void *unused) {
  (void)unused;
  bool is_call = node->kind == EXPRESSION_CALL || node->kind == EXPRESSION_BUILTIN;
  for (uint32_t i = 0; is_call && i < node->count; i++)
    if (is_pointer(node->operands[i]->type)) return true;
  return node->kind == EXPRESSION_ELEMENT || node->kind == EXPRESSION_DEREFERENCE;
}

static bool may_touch_memory(struct expression *expression, struct statement *statements) {
  const struct node_search search = {.expression = reaches_memory};
  return is_found_in_expression(search, expression) || is_found_in_list(search, statements);
}

/* Whether neighbouring work-items usually agree on a condition, and if so on what. */
static bool is_steady(const struct formula *condition, bool *truth) {
  *truth = formula_sample(condition, (uint64_t[]){TYPICAL_ID, TYPICAL_ID, TYPICAL_ID});
  for (int axis = 0; axis < 3; axis++) {
    uint64_t ids[] = {TYPICAL_ID, TYPICAL_ID, TYPICAL_ID};
    while (++ids[axis] < TYPICAL_ID + TYPICAL_NEIGHBOURS && condition->axes >> axis & 1)
      if ((formula_sample(condition, ids) != 0) != *truth) return false;
  }
  return true;
}

/* What lies on the two sides of a condition, by its truth. */
struct sides {
  bool matter;
  bool end[2]; /* the work-item does nothing more */
};

/* Gives the condition as a number if it is a guard, and else as it is. */
static const struct formula *pass_guard(struct walk *walk, struct expression *node, const struct formula *condition,
                                        struct sides sides) {
  bool truth;
  if (!condition || is_known(condition) || !sides.matter || !is_unconditional(walk)) return condition;
  if (!is_steady(condition, &truth)) return condition;
  if (sides.end[truth] && !walk->has_written) truth = !truth; /* no kernel is launched to do nothing */
  if (walk->guards == GUARDS_THAT_END && !sides.end[!truth]) return condition;
  APPEND(walk->tree, walk->found->guards, (struct guard){node, condition, truth, sides.end[!truth]});
  return number(walk, BASIC(INT), truth);
}

/* Narrows `when` to one side of a condition. False if the work-item can't get there. */
static bool enter_side(struct walk *walk, const struct formula *condition, bool truth) {
  if (is_known(condition)) return (condition->value != 0) == truth;
  condition = formula_binary(walk->tree, truth ? OP_NOT_EQUAL : OP_EQUAL, condition, number(walk, BASIC(INT), 0));
  walk->when = is_unconditional(walk) ? condition : formula_binary(walk->tree, OP_AND, walk->when, condition);
  return true;
}

static struct value walk_side(struct walk *walk, const struct formula *condition, bool truth, struct expression *side) {
  const struct formula *outer = walk->when;
  struct value value = enter_side(walk, condition, truth) ? walk_expression(walk, side) : (struct value){0};
  walk->when = outer;
  return value;
}

/* A pointer may be tested without being lost. */
static const struct formula *walk_condition(struct walk *walk, struct expression *condition) {
  struct value value = walk_expression(walk, condition);
  return value.is_place ? NULL : value.number;
}

static struct value walk_conditional(struct walk *walk, struct expression *const *operands) {
  struct sides sides = {.matter = may_touch_memory(operands[1], NULL) || may_touch_memory(operands[2], NULL)};
  const struct formula *condition = pass_guard(walk, operands[0], walk_condition(walk, operands[0]), sides);
  struct value yes = walk_side(walk, condition, true, operands[1]);
  struct value no = walk_side(walk, condition, false, operands[2]);
  if (is_known(condition)) return condition->value ? yes : no;
  return as_value(formula_choice(walk->tree, condition, let_go(walk, yes), let_go(walk, no)));
}

static struct value walk_logical(struct walk *walk, const struct expression *node) {
  struct expression *left = node->operands[0], *right = node->operands[1];
  bool goes_on_if = node->operation == OP_AND;
  struct sides sides = {.matter = may_touch_memory(right, NULL)};
  const struct formula *a = pass_guard(walk, left, walk_condition(walk, left), sides);
  const struct formula *b = let_go(walk, walk_side(walk, a, goes_on_if, right));
  if (is_known(a) && (a->value != 0) != goes_on_if) return as_value(number(walk, BASIC(INT), !goes_on_if));
  return as_value(formula_binary(walk->tree, node->operation, a, b));
}

/* ---- Expressions ---- */

static struct value walk_binary(struct walk *walk, const struct expression *node) {
  if (node->operation >= OP_AND && !is_vector(node->type)) return walk_logical(walk, node);
  struct value a = walk_expression(walk, node->operands[0]), b = walk_expression(walk, node->operands[1]);
  if (!is_pointer(node->type))
    return as_value(formula_binary(walk->tree, node->operation, let_go(walk, a), let_go(walk, b)));
  bool pointer_is_first = is_pointer(node->operands[0]->type);
  return moved_by_operator(walk, pointer_is_first ? a : b, node->operation, (pointer_is_first ? b : a).number,
                           node->type);
}

static const struct formula *walk_unary(struct walk *walk, const struct expression *node) {
  const struct formula *a = walk_number(walk, node->operands[0]), *zero = number(walk, BASIC(INT), 0);
  switch (node->symbol) {
  case '!': return formula_binary(walk->tree, OP_EQUAL, a, zero);
  case '~': return formula_binary(walk->tree, OP_BIT_XOR, a, number(walk, BASIC(INT), UINT64_MAX));
  default: return formula_binary(walk->tree, node->symbol == '-' ? OP_SUBTRACT : OP_ADD, zero, a);
  }
}

static struct value walk_load(struct walk *walk, struct expression *object) {
  const struct value *held = object->kind == EXPRESSION_VARIABLE ? value_of(walk, object->variable) : NULL;
  if (held) return *held;
  walk_access(walk, object, true, false);
  return (struct value){0};
}

static struct value walk_change(struct walk *walk, const struct expression *change) {
  struct expression *target = change->operands[0];
  struct value value = walk_expression(walk, change->operands[1]);
  bool is_update = change->kind == EXPRESSION_UPDATE;
  if (target->kind != EXPRESSION_VARIABLE) {
    let_go(walk, value);
    walk_access(walk, target, is_update, true);
    return (struct value){0};
  }
  struct value old = walk_load(walk, target);
  if (is_update) {
    enum operation operation = change->update.operation;
    if (is_pointer(target->type)) {
      value = moved_by_operator(walk, old, operation, value.number, target->type);
    } else {
      const struct formula *result = formula_binary(walk->tree, operation, old.number, value.number);
      value = as_value(formula_cast(walk->tree, result, target->type));
    }
  }
  set(walk, target->variable, value);
  return is_update && change->update.form == UPDATE_POSTFIX ? old : value;
}

/* vload, vstore and their kin. */
static void walk_transfer(struct walk *walk, struct expression *call) {
  bool writes = call->builtin->flags & WRITES_LAST;
  const struct type *moved_type = writes ? call->operands[0]->type : call->type;
  if (writes) walk_number(walk, call->operands[0]);
  const struct formula *index = walk_number(walk, call->operands[writes]);
  struct expression *pointer = call->operands[writes + 1];
  struct value place = walk_expression(walk, pointer);
  if (has_volatile(pointer->type->target)) let_go(walk, place);
  uint64_t lanes = lane_count(moved_type), lane_bytes = size_of(pointer->type->target);
  uint64_t pitch = call->builtin->is_aligned && lanes == 3 ? 4 : lanes;
  note_access(walk, call, moved(walk, place, index, pitch * lane_bytes), lanes * lane_bytes, !writes, writes);
}

static const struct formula *walk_builtin(struct walk *walk, struct expression *call) {
  struct tree *tree = walk->tree;
  if (call->builtin->family >= BUILTIN_LOAD) {
    walk_transfer(walk, call);
    return NULL;
  }
  const struct formula *a[3] = {0};
  for (uint32_t i = 0; i < call->count; i++) a[min_u64(i, 2)] = walk_number(walk, call->operands[i]);
  const char *name = call->builtin->name;
  if (!is_integer(call->type) || call->builtin->family != BUILTIN_PLAIN) return NULL;
  bool names_axis = a[0] && a[0]->kind == FORMULA_NUMBER && a[0]->value < 3;
  if (names_axis && strcmp(name, "get_global_id") == 0) return formula_leaf(tree, FORMULA_ID, call->type, a[0]->value);
  if (names_axis && strcmp(name, "get_global_size") == 0)
    return formula_leaf(tree, FORMULA_SIZE, call->type, a[0]->value);
  if (strcmp(name, "min") == 0) return formula_extreme(tree, FORMULA_MIN, a[0], a[1]);
  if (strcmp(name, "max") == 0) return formula_extreme(tree, FORMULA_MAX, a[0], a[1]);
  if (strcmp(name, "clamp") == 0)
    return formula_extreme(tree, FORMULA_MIN, formula_extreme(tree, FORMULA_MAX, a[0], a[1]), a[2]);
  if (strcmp(name, "mul24") == 0) return formula_binary(tree, OP_MULTIPLY, a[0], a[1]);
  if (strcmp(name, "mad24") == 0)
    return formula_binary(tree, OP_ADD, formula_binary(tree, OP_MULTIPLY, a[0], a[1]), a[2]);
  return NULL;
}

static bool is_too_deep(const struct frame *frame, const struct function *callee) {
  for (int depth = 0; frame; frame = frame->caller)
    if (frame->function == callee || ++depth == MOST_NESTED_CALLS) return true;
  return false;
}

static struct value walk_call(struct walk *walk, const struct expression *call) {
  const struct function *callee = call->function;
  struct frame caller = walk->frame;
  struct value *arguments = allocate(walk->tree, call->count, sizeof *arguments);
  for (uint32_t i = 0; i < call->count; i++) arguments[i] = walk_expression(walk, call->operands[i]);
  if (is_too_deep(&caller, callee)) walk->steps = MOST_STEPS;
  if (!callee->is_defined || callee->has_jumps || walk->steps >= MOST_STEPS) {
    for (uint32_t i = 0; i < call->count; i++) let_go(walk, arguments[i]);
    return (struct value){0};
  }
  for (uint32_t i = 0; i < call->count; i++) initialize(walk, callee->parameters[i], arguments[i]);
  walk->frame = (struct frame){callee, &caller, .may_have_returned = caller.may_have_returned};
  walk_statements(walk, callee->body, false);
  struct value result = walk->frame.result;
  walk->frame = caller;
  return result;
}

static struct value walk_expression(struct walk *walk, struct expression *expression) {
  if (!expression || ++walk->steps >= MOST_STEPS) return (struct value){0};
  struct expression *const *operands = expression->operands;
  const struct type *type = expression->type;
  switch (expression->kind) {
  case EXPRESSION_CONSTANT: return as_value(is_integer(type) ? number(walk, type, expression->constant.bits) : NULL);
  case EXPRESSION_LOAD: return walk_load(walk, operands[0]);
  case EXPRESSION_DECAY:
  case EXPRESSION_ADDRESS: return walk_object(walk, operands[0]);
  case EXPRESSION_CAST:
    if (is_pointer(type) && is_pointer(operands[0]->type)) return walk_expression(walk, operands[0]);
    return as_value(formula_cast(walk->tree, walk_number(walk, operands[0]), type));
  case EXPRESSION_UNARY: return as_value(walk_unary(walk, expression));
  case EXPRESSION_BINARY: return walk_binary(walk, expression);
  case EXPRESSION_CONDITIONAL: return walk_conditional(walk, operands);
  case EXPRESSION_COMMA: walk_expression(walk, operands[0]); return walk_expression(walk, operands[1]);
  case EXPRESSION_ASSIGN:
  case EXPRESSION_UPDATE: return walk_change(walk, expression);
  case EXPRESSION_CALL: return walk_call(walk, expression);
  case EXPRESSION_BUILTIN: return as_value(walk_builtin(walk, expression));
  case EXPRESSION_STATEMENTS: walk_statements(walk, expression->statements, false); break;
  default: break;
  }
  if (is_object(expression)) let_go(walk, walk_object(walk, expression));
  else
    for (uint32_t i = 0; i < expression->count; i++) walk_number(walk, operands[i]);
  return (struct value){0};
}

/* ---- Statements ---- */

struct forgetting {
  struct visitor visitor;
  struct walk *walk;
};

static void forget_target(struct visitor *visitor, struct expression *node) {
  bool changes = node->kind == EXPRESSION_ASSIGN || node->kind == EXPRESSION_UPDATE;
  if (changes && node->operands[0]->kind == EXPRESSION_VARIABLE)
    set(CONTAINER_OF(visitor, struct forgetting, visitor)->walk, node->operands[0]->variable, (struct value){0});
}

/* One round stands for all, once whatever the loop changes has been forgotten. */
static void walk_loop(struct walk *walk, const struct statement *loop) {
  walk_statements(walk, loop->start, false);
  const struct formula *outer = walk->when;
  bool was_in_loop = walk->is_in_loop;
  walk->when = NULL;
  walk->is_in_loop = true;
  struct forgetting forgetting = {.visitor.expression = forget_target, .walk = walk};
  visit_expression(&forgetting.visitor, loop->expression);
  visit_expression(&forgetting.visitor, loop->step);
  visit_statements(&forgetting.visitor, loop->body);
  walk_condition(walk, loop->expression);
  walk_statements(walk, loop->body, false);
  walk_expression(walk, loop->step);
  walk->when = outer;
  walk->is_in_loop = was_in_loop;
}

static bool only_returns(const struct statement *first) {
  if (first && first->kind == STATEMENT_BLOCK) return only_returns(first->body);
  return first && first->kind == STATEMENT_RETURN && !first->expression;
}

static bool ends_work(const struct walk *walk, const struct statement *side, bool ends_kernel) {
  return side ? !walk->frame.caller && only_returns(side) : ends_kernel;
}

static void walk_branches(struct walk *walk, struct statement *branch, bool ends_kernel) {
  const struct formula *outer = walk->when;
  for (; branch && branch->expression; branch = branch->next) {
    const struct statement *rest = branch->next;
    struct sides sides = {
        .matter = may_touch_memory(NULL, branch) || only_returns(branch->body) || (rest && only_returns(rest->body)),
        .end = {!(rest && rest->expression) && ends_work(walk, rest ? rest->body : NULL, ends_kernel),
                ends_work(walk, branch->body, ends_kernel)},
    };
    const struct formula *condition = walk_condition(walk, branch->expression), *before = walk->when;
    condition = pass_guard(walk, branch->expression, condition, sides);
    if (enter_side(walk, condition, true)) walk_statements(walk, branch->body, ends_kernel);
    walk->when = before;
    if (!enter_side(walk, condition, false)) break;
  }
  if (branch && !branch->expression) walk_statements(walk, branch->body, ends_kernel);
  walk->when = outer;
}

static void walk_return(struct walk *walk, struct expression *expression) {
  struct value value = walk_expression(walk, expression);
  struct frame *frame = &walk->frame;
  frame->has_returned = is_unconditional(walk);
  frame->may_have_returned |= !frame->has_returned;
  if (frame->may_have_returned) let_go(walk, value);
  else frame->result = value;
}

/* With `ends_kernel`, nothing follows the last of them. */
static void walk_statements(struct walk *walk, const struct statement *first, bool ends_kernel) {
  for (const struct statement *each = first; each && !walk->frame.has_returned; each = each->next) {
    bool is_last = ends_kernel && !each->next;
    switch (each->kind) {
    case STATEMENT_EXPRESSION: walk_expression(walk, each->expression); break;
    case STATEMENT_DECLARATION:
      initialize(walk, each->variable, walk_expression(walk, each->variable->initializer));
      break;
    case STATEMENT_BLOCK: walk_statements(walk, each->body, is_last); break;
    case STATEMENT_IF: walk_branches(walk, each->body, is_last); break;
    case STATEMENT_FOR:
    case STATEMENT_WHILE:
    case STATEMENT_DO: walk_loop(walk, each); break;
    case STATEMENT_RETURN: walk_return(walk, each->expression); break;
    case STATEMENT_BREAK:
    case STATEMENT_CONTINUE: break;
    default: walk->steps = MOST_STEPS;
    }
  }
}

static struct value argument_for(struct walk *walk, const struct type *type, uint32_t index,
                                 const struct formula *given) {
  if (is_integer(type)) return as_value(given ? given : formula_leaf(walk->tree, FORMULA_PARAMETER, type, index));
  if (!is_pointer(type)) return (struct value){0};
  return (struct value){number(walk, BASIC(INT), 0), true, given ? (uint32_t)given->value : index, .index_bytes = 1};
}

const struct elements *find_elements(struct tree *tree, const struct function *kernel,
                                     const struct formula *const *arguments, enum guards guards) {
  uint32_t count = (uint32_t)kernel->type->length;
  struct elements *found = NEW(tree, struct elements);
  found->is_lost = allocate(tree, count, sizeof *found->is_lost);
  struct walk walk = {tree, found, .guards = guards};
  walk.frame.function = kernel;
  walk.when = number(&walk, BASIC(INT), 1);
  for (uint32_t i = 0; i < count; i++) {
    const struct variable *parameter = kernel->parameters[i];
    initialize(&walk, parameter, argument_for(&walk, parameter->type, i, arguments ? arguments[i] : NULL));
  }
  walk_statements(&walk, kernel->body, true);
  if (walk.steps < MOST_STEPS) return found;
  found->accesses.count = found->guards.count = 0;
  memset(found->is_lost, true, count * sizeof *found->is_lost);
  return found;
}
