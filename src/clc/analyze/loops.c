/* Chooses the unrolling and the register budget where NVRTC's own choices lose to NVIDIA's OpenCL. Only speed depends
 * on what is worked out here, so estimates will do.
 *
 * NVRTC unrolls to half the size that the OpenCL compiler does, so it leaves alone the inner loop of a matrix product,
 * and each round's arithmetic waits for that round's loads. And ptxas saves registers in order to fit more blocks, even
 * where the author has unrolled a loop so as to have many loads under way. */
#include "clc/analyze/passes.h"

enum {
  LEAST_OPERATIONS = 64,      /* in a round, below which NVRTC unrolls enough; a multiply-add counts as two */
  MOST_OPERATIONS = 2048,     /* after unrolling, if the rounds are counted */
  MOST_WITH_REMAINDER = 256,  /* and if they aren't */
  MOST_COPIES = 8,            /* of a loop's body */
  MANY_LOADS = 32,            /* from global memory, in one unrolled loop */
  MORE_THAN_MATTERS = 1 << 20 /* keeps the sums from overflowing */
};

struct loop_search {
  struct visitor visitor;
  struct cost cost;
};

static void add_cost(struct cost *sum, struct cost part, uint64_t times) {
  sum->nodes = (uint32_t)min_u64(sum->nodes + part.nodes * times, MORE_THAN_MATTERS);
  sum->operations = (uint32_t)min_u64(sum->operations + part.operations * times, MORE_THAN_MATTERS);
  sum->local_loads = (uint32_t)min_u64(sum->local_loads + part.local_loads * times, MORE_THAN_MATTERS);
  sum->global_loads = (uint32_t)min_u64(sum->global_loads + part.global_loads * times, MORE_THAN_MATTERS);
  sum->is_irregular |= part.is_irregular;
  sum->has_many_loads |= part.has_many_loads;
}

static struct cost load_cost(const struct type *object) {
  return (struct cost){.local_loads = (object->qualifiers & IN_LOCAL) != 0,
                       .global_loads = (object->qualifiers & IN_GLOBAL) != 0};
}

static struct cost builtin_cost(const struct expression *call) {
  const struct builtin_call *builtin = call->builtin;
  if (builtin->family == BUILTIN_LOAD || builtin->family == BUILTIN_LOAD_HALF)
    return load_cost(call->operands[1]->type->target);
  if (builtin->family != BUILTIN_PLAIN || strncmp(builtin->name, "get_", strlen("get_")) == 0) return (struct cost){0};
  if (is_one_of(builtin->name, "mad fma dot"))
    return (struct cost){.operations = 2 * lane_count(call->operands[0]->type)};
  return (struct cost){.is_irregular = true};
}

/* That of a function which is declared later isn't known yet. */
static struct cost call_cost(const struct function *callee) {
  if (callee->has_cost) return callee->cost;
  return (struct cost){.nodes = (uint32_t)min_u64(callee->nodes, MORE_THAN_MATTERS), .is_irregular = true};
}

/* Arithmetic on integers is mostly for addresses, and unrolling folds it away. */
static struct cost own_cost(const struct expression *expression) {
  switch (expression->kind) {
  case EXPRESSION_LOAD: return load_cost(expression->operands[0]->type);
  case EXPRESSION_BUILTIN: return builtin_cost(expression);
  case EXPRESSION_CALL: return call_cost(expression->function);
  case EXPRESSION_PRINT:
  case EXPRESSION_STATEMENTS: return (struct cost){.is_irregular = true};
  case EXPRESSION_BINARY:
  case EXPRESSION_UPDATE: {
    enum operation operation =
        expression->kind == EXPRESSION_BINARY ? expression->operation : expression->update.operation;
    if (!is_real(lane_type(expression->type))) return (struct cost){0};
    return (struct cost){.operations = lane_count(expression->type), .is_irregular = operation == OP_DIVIDE};
  }
  default: return (struct cost){0};
  }
}

static void note_expression(struct visitor *visitor, struct expression *expression) {
  struct cost cost = own_cost(expression);
  cost.nodes++;
  add_cost(&CONTAINER_OF(visitor, struct loop_search, visitor)->cost, cost, 1);
}

static struct cost expression_cost(struct expression *expression) {
  struct loop_search search = {.visitor.expression = note_expression};
  visit_expression(&search.visitor, expression);
  return search.cost;
}

/* The variable that a for's step moves; or NULL. */
static const struct variable *counter_of(const struct statement *loop) {
  const struct expression *step = loop->step;
  bool counts = step && step->kind == EXPRESSION_UPDATE && step->operands[0]->kind == EXPRESSION_VARIABLE;
  return counts ? step->operands[0]->variable : NULL;
}

/* -1 unless it is a constant that isn't negative or huge. */
static int64_t small_constant(const struct expression *value) {
  bool is_small = value && is_integer(value->type) && value->constant.is_known && value->constant.bits <= INT32_MAX;
  return is_small ? (int64_t)value->constant.bits : -1;
}

static const struct expression *first_value(const struct statement *start, const struct variable *counter) {
  if (!start) return NULL;
  if (start->kind == STATEMENT_DECLARATION) return start->variable == counter ? counter->initializer : NULL;
  const struct expression *set = start->expression;
  return set->kind == EXPRESSION_ASSIGN && root_variable(set->operands[0]) == counter ? set->operands[1] : NULL;
}

/* Of for (i = first; i < limit; i += stride), or the same with <=; else 0. */
static uint64_t count_rounds(const struct statement *loop) {
  const struct variable *counter = counter_of(loop);
  const struct expression *test = loop->expression;
  if (!counter || loop->step->update.operation != OP_ADD || !test || test->kind != EXPRESSION_BINARY) return 0;
  if (test->operation != OP_LESS && test->operation != OP_LESS_EQUAL) return 0;
  if (test->operands[0]->kind != EXPRESSION_LOAD || root_variable(test->operands[0]->operands[0]) != counter) return 0;
  int64_t first = small_constant(first_value(loop->start, counter)), limit = small_constant(test->operands[1]);
  int64_t stride = small_constant(loop->step->operands[1]);
  if (first < 0 || limit < first || stride <= 0) return 0;
  return divide_up(limit - first + (test->operation == OP_LESS_EQUAL), stride);
}

static int32_t choose_unrolling(const struct statement *loop, struct cost round, uint64_t rounds) {
  const struct variable *counter = counter_of(loop);
  if (!counter || round.is_irregular || round.operations < LEAST_OPERATIONS ||
      !(round.local_loads || round.global_loads))
    return UNROLL_UNSAID;
  /* NVRTC may unroll such a loop whole, to keep the array in registers, and a count would stop it. */
  if (flow_has(counter->variation, INDEXES_PRIVATE)) return UNROLL_UNSAID;
  uint64_t copies = MOST_COPIES;
  while (copies > 1 &&
         (rounds % copies || copies * round.operations > (rounds ? MOST_OPERATIONS : MOST_WITH_REMAINDER)))
    copies /= 2;
  return copies > 1 ? (int32_t)copies : UNROLL_UNSAID;
}

static struct cost statements_cost(struct statement *first);

static struct cost loop_cost(struct statement *loop) {
  struct cost round = statements_cost(loop->body), whole = {0};
  uint64_t rounds = count_rounds(loop);
  if (rounds && (loop->unroll == UNROLL_WHOLE || (int64_t)rounds <= loop->unroll)) {
    add_cost(&whole, round, rounds);
    whole.has_many_loads |= whole.global_loads >= MANY_LOADS;
    return whole;
  }
  if (loop->unroll == UNROLL_UNSAID) loop->unroll = choose_unrolling(loop, round, rounds);
  return (struct cost){.nodes = round.nodes, .is_irregular = true, .has_many_loads = round.has_many_loads};
}

static struct cost statements_cost(struct statement *first) {
  struct cost sum = {0};
  for (struct statement *statement = first; statement; statement = statement->next) {
    enum statement_kind kind = statement->kind;
    bool is_loop = kind == STATEMENT_FOR || kind == STATEMENT_WHILE || kind == STATEMENT_DO;
    add_cost(&sum, is_loop ? loop_cost(statement) : statements_cost(statement->body), 1);
    add_cost(&sum,
             expression_cost(kind == STATEMENT_DECLARATION ? statement->variable->initializer : statement->expression),
             1);
    bool is_straight = kind == STATEMENT_EXPRESSION || kind == STATEMENT_DECLARATION || kind == STATEMENT_BLOCK ||
                       kind == STATEMENT_RETURN;
    sum.is_irregular |= !is_loop && !is_straight;
  }
  return sum;
}

void tune_loops(struct tree *tree) {
  for (size_t i = 0; i < tree->functions.count; i++) {
    struct function *function = tree->functions.items[i];
    if (!function->is_used || !function->is_defined) continue;
    function->cost = statements_cost(function->body);
    function->has_cost = true;
  }
}
