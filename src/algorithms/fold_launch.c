/* Picks the launches for a device and a count. */
#include "algorithms/fold_launch.h"

#include "algorithms/shape.h"
#include "core/memory/type.h"

enum { TOTAL_RUNS, REDUCE, PROCESS_RUNS, CLEAR, PROCESS_CHAIN };

const struct source reduce_source = {
    .file = "kernels/reduce.cl",
    .kernels = {[TOTAL_RUNS] = {"total_runs", EVERYWHERE}, [REDUCE] = {"reduce", EVERYWHERE}},
    .write_settings = shape_write_settings,
};

const struct source scan_source = {
    .file = "kernels/scan.cl",
    .serial_file = "kernels/serial.cl",
    .kernels = {[TOTAL_RUNS] = {"total_runs", EVERYWHERE},
                [PROCESS_RUNS] = {"process_runs", EVERYWHERE},
                [CLEAR] = {"clear", WHERE_BLOCKS_WAIT},
                [PROCESS_CHAIN] = {"process_chain", WHERE_BLOCKS_WAIT}},
    .write_settings = shape_write_settings,
};

const struct source select_source = {
    .file = "kernels/select.cl",
    .serial_file = "kernels/serial.cl",
    .kernels = {[TOTAL_RUNS] = {"total_runs", EVERYWHERE},
                [PROCESS_RUNS] = {"process_runs", EVERYWHERE},
                [CLEAR] = {"clear", WHERE_BLOCKS_WAIT},
                [PROCESS_CHAIN] = {"process_chain", WHERE_BLOCKS_WAIT}},
    .write_settings = shape_write_settings,
};

enum {
  MAX_RUNS = 1024,
  CHAIN_HEADER_BYTES = 128, /* the kernels' struct `chain` */
};

struct plan {
  const struct fold *fold;
  const struct context *context;
  const struct style *style;
  struct shape shape;
  struct kernels kernels;
  uint64_t count, element_bytes; /* of the inputs together */
};

static bool is_short(const struct plan *plan) { return plan->count * plan->element_bytes <= plan->style->short_bytes; }

static void start_arguments(const struct plan *plan, struct arguments *out) {
  out->count = 0;
  add_operand(out, &plan->fold->from);
  add_operand(out, &plan->fold->with);
  add_number(out, plan->fold->constant_bits);
  add_number(out, plan->count);
}

static void add_outputs(const struct plan *plan, uint32_t rows, struct arguments *out) {
  const struct fold *fold = plan->fold;
  add_operand(out, &fold->to);
  add_number(out, fold->to.count);
  add_operand(out, &fold->kept);
  add_argument(out, kiln_arg_shared(shape_tile(&plan->shape, rows) * plan->shape.staged_bytes));
}

static kiln_status launch(const struct plan *plan, size_t kernel, uint64_t blocks, const struct arguments *arguments) {
  return launch_blocks(plan->fold->stream, plan->kernels.at[kernel], blocks, plan->shape.block, arguments);
}

/* A CPU's runs are long enough to be worth waking a core for. */
static struct runs plan_runs(const struct plan *plan, uint32_t rows) {
  uint64_t most = plan->style->real_warps ? plan->style->resident : MAX_RUNS;
  uint64_t step = shape_tile(&plan->shape, rows);
  if (plan->shape.block == 1) step = round_up(plan->style->short_bytes / plan->element_bytes, step);
  return cut_into_runs(plan->style, plan->count, step, most);
}

static kiln_status total_runs(const struct plan *plan, struct runs runs, kiln_buffer *totals) {
  KILN_TRY(scratch_take(plan->context, runs.count * plan->shape.total_bytes, totals));
  struct arguments arguments;
  start_arguments(plan, &arguments);
  add_number(&arguments, runs.length);
  add_scratch(&arguments, *totals);
  return launch(plan, TOTAL_RUNS, runs.count, &arguments);
}

static kiln_status reduce(const struct plan *plan) {
  struct runs runs = plan_runs(plan, plan->shape.fold_rows);
  SCRATCH(totals);
  if (!is_short(plan)) KILN_TRY(total_runs(plan, runs, &totals));
  struct arguments arguments;
  start_arguments(plan, &arguments);
  add_number(&arguments, runs.count);
  add_scratch(&arguments, totals);
  add_operand(&arguments, &plan->fold->to);
  return launch(plan, REDUCE, 1, &arguments);
}

static kiln_status process_runs(const struct plan *plan) {
  struct runs runs = plan_runs(plan, plan->shape.run_rows);
  SCRATCH(totals);
  /* Without totals a block reads the runs before its own, which a scan in place may have overwritten by then. */
  if (runs.count > 1 && (!is_short(plan) || plan->fold->in_place)) KILN_TRY(total_runs(plan, runs, &totals));
  struct arguments arguments;
  start_arguments(plan, &arguments);
  add_number(&arguments, runs.length);
  add_scratch(&arguments, totals);
  add_outputs(plan, plan->shape.run_rows, &arguments);
  return launch(plan, PROCESS_RUNS, runs.count, &arguments);
}

static kiln_status process_chain(const struct plan *plan) {
  uint64_t tile = shape_tile(&plan->shape, plan->shape.rows), tiles = divide_up(plan->count, tile);
  uint64_t link_bytes = divide_up(plan->shape.total_bytes, sizeof(uint32_t)) * sizeof(uint64_t);
  uint64_t chain_bytes = CHAIN_HEADER_BYTES + tiles * link_bytes;
  SCRATCH(chain);
  KILN_TRY(scratch_take(plan->context, chain_bytes, &chain));
  KILN_TRY(launch_clear(plan->fold->stream, plan->kernels.at[CLEAR], plan->shape.block, chain, chain_bytes));
  struct arguments arguments;
  start_arguments(plan, &arguments);
  add_scratch(&arguments, chain);
  add_outputs(plan, plan->shape.rows, &arguments);
  return launch(plan, PROCESS_CHAIN, min_u64(tiles, plan->style->resident), &arguments);
}

kiln_status fold_launch(struct context *context, struct fold *fold) {
  struct choices *choices = &fold->recipe.choices;
  choices->from = fold->from.type;
  choices->with = fold->with.type;
  choices->to = fold->to.type;
  choices->kept = fold->kept.type;

  struct programs *programs;
  KILN_TRY(programs_of(context, &programs));
  struct plan plan = {fold, context, programs_style(programs), .count = fold->from.count};
  plan.shape = shape_of(&fold->recipe, plan.style);
  plan.element_bytes = type_facts[fold->from.type].bytes + type_facts[fold->with.type].bytes;
  KILN_TRY(programs_find(programs, &fold->recipe, &plan.kernels));

  if (fold->recipe.source == &reduce_source) return reduce(&plan);
  return plan.style->waits_for_blocks && !is_short(&plan) ? process_chain(&plan) : process_runs(&plan);
}
