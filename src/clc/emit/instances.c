/* An OpenCL compiler needs an "i" operand of asm to be constant only after inlining, and NVRTC needs that at once. So a
 * function that leads to one is written again for each constant that it is called with. */
#include "clc/emit/emitter.h"

/* Recursion could ask for instances without end. Past this, calls go to the general form. */
enum { MAX_COPIED_NODES = 1 << 19 };

struct constant immediate_value(const struct expression *expression) {
  const struct constant unknown = {0};
  struct expression *const *operands = expression->operands;
  if (expression->constant.is_known) return expression->constant;
  if (!is_number(expression->type)) return unknown;
  switch (expression->kind) {
  case EXPRESSION_LOAD: return operands[0]->kind == EXPRESSION_VARIABLE ? operands[0]->variable->immediate : unknown;
  case EXPRESSION_CAST: return fold_conversion(immediate_value(operands[0]), operands[0]->type, expression->type);
  case EXPRESSION_UNARY: return fold_unary(expression->symbol, immediate_value(operands[0]), operands[0]->type);
  case EXPRESSION_BINARY:
    return fold_binary(expression->operation, immediate_value(operands[0]), operands[0]->type,
                       immediate_value(operands[1]), operands[1]->type);
  case EXPRESSION_CONDITIONAL: {
    struct constant test = immediate_value(operands[0]);
    return test.is_known ? immediate_value(operands[is_true(test, operands[0]->type) ? 1 : 2]) : unknown;
  }
  default: return unknown;
  }
}

static struct instance *find_instance(struct emitter *e, const uint64_t *key, size_t words) {
  struct instance *instance = enter(e->tree, &e->instances_by_key, key, words * sizeof *key, sizeof *instance);
  if (!instance->function) APPEND(e->tree, e->instances, instance);
  return instance;
}

const struct instance *general_instance(struct emitter *e, const struct function *function) {
  struct instance *instance = find_instance(e, &(uint64_t){function->id}, 1);
  *instance = (struct instance){function, .id = function->id};
  return instance;
}

const struct instance *called_instance(struct emitter *e, const struct expression *call) {
  const struct function *function = call->function;
  ARRAY(uint64_t) key = {0}; /* pairs of a parameter's index and value, and then the function */
  for (uint32_t i = 0; i < call->count && function->is_defined && e->copied_nodes < MAX_COPIED_NODES; i++) {
    if (!function->parameters[i]->feeds_immediate) continue;
    struct constant value = immediate_value(call->operands[i]);
    if (!value.is_known) continue;
    APPEND(e->tree, key, i);
    APPEND(e->tree, key, value.bits);
  }
  if (!key.count) return general_instance(e, function);

  APPEND(e->tree, key, function->id);
  struct instance *instance = find_instance(e, key.items, key.count);
  if (instance->function) return instance;
  struct constant *arguments = allocate(e->tree, call->count, sizeof *arguments);
  for (size_t i = 0; i + 1 < key.count; i += 2)
    arguments[key.items[i]] = (struct constant){true, .bits = key.items[i + 1]};
  *instance = (struct instance){function, ++e->tree->last_id, arguments};
  e->copied_nodes += function->nodes + call->count;
  return instance;
}
