/* kiln_sort: what it accepts, and the launches that it picks for a device and a count. */
#include <kiln/api/algorithms.h>
#include <kiln/api/transfer.h>

#include "algorithms/operand.h"
#include "algorithms/sort_shape.h"
#include "core/handle/desc.h"
#include "core/queue/stream.h"

enum { SORT_FEW, SORT_ALONE, COUNT_RUNS, SORT_RUNS, CLEAR, COUNT_ALL, SWEEP_STEP };

static const struct source runs_source = {
    .file = "kernels/sort_runs.cl",
    .serial_file = "kernels/sort_serial.cl",
    .kernels = {[SORT_FEW] = {"sort_few", ON_GPUS},
                [SORT_ALONE] = {"sort_alone", EVERYWHERE},
                [COUNT_RUNS] = {"count_runs", EVERYWHERE},
                [SORT_RUNS] = {"sort_runs", EVERYWHERE}},
    .write_settings = sort_write_settings,
};

static const struct source sweep_source = {
    .file = "kernels/onesweep.cl",
    .kernels = {[SORT_FEW] = {"sort_few", ON_GPUS},
                [SORT_ALONE] = {"sort_alone", EVERYWHERE},
                [CLEAR] = {"clear", WHERE_BLOCKS_WAIT},
                [COUNT_ALL] = {"count_all", WHERE_BLOCKS_WAIT},
                [SWEEP_STEP] = {"sweep_step", WHERE_BLOCKS_WAIT}},
    .write_settings = sort_write_settings,
};

enum {
  MAX_RUNS = 512, /* each block reads the counts of all */
  COUNTS_BYTES = DIGITS * sizeof(uint32_t),
  SWEEP_BYTES = 128 + 8 * COUNTS_BYTES, /* the kernels' struct `sweep` */
};
#define MAX_SWEEP_KEYS ((uint64_t)1 << 30) /* a link has 30 bits for its count */

struct sort {
  kiln_stream stream;
  const struct context *context;
  uint64_t count;
  struct operand keys, values;
  kiln_buffer spare_keys, spare_values;
  uint32_t passes; /* one for each byte of a key */
  const struct style *style;
  struct sort_shape shape;
  struct kernels kernels;
};

static kiln_status take_spares(struct sort *sort) {
  KILN_TRY(scratch_take(sort->context, operand_bytes(&sort->keys), &sort->spare_keys));
  return sort->values.buffer ? scratch_take(sort->context, operand_bytes(&sort->values), &sort->spare_values) : KILN_OK;
}

static void release_spares(const struct sort *sort) {
  scratch_release(&sort->spare_keys);
  scratch_release(&sort->spare_values);
}

/* The arguments that all its kernels start with. */
static void start_arguments(const struct sort *sort, struct arguments *out) {
  out->count = 0;
  add_operand(out, &sort->keys);
  add_operand(out, &sort->values);
  add_scratch(out, sort->spare_keys);
  add_scratch(out, sort->spare_values);
  add_number(out, sort->count);
}

static kiln_status launch(const struct sort *sort, size_t kernel, uint64_t blocks, const struct arguments *arguments) {
  return launch_blocks(sort->stream, sort->kernels.at[kernel], blocks, sort->style->block, arguments);
}

static uint64_t largest_tile(const struct sort *sort) { return (uint64_t)sort->style->block * sort->shape.rows; }

/* The fewest rows with which so many tiles hold all keys. */
static uint64_t rows_for(const struct sort *sort, uint64_t tiles) {
  return round_up(divide_up(sort->count, tiles * sort->style->block), ROW_BATCH);
}

/* ---- With one block ---- */

static kiln_status sort_few(const struct sort *sort) {
  uint32_t threads = 2;
  while (threads < sort->count) threads *= 2;
  struct arguments arguments;
  start_arguments(sort, &arguments);
  add_argument(&arguments, kiln_arg_shared(2 * (uint64_t)threads * type_facts[sort->keys.type].bytes));
  return launch_blocks(sort->stream, sort->kernels.at[SORT_FEW], 1, threads, &arguments);
}

static kiln_status sort_alone(struct sort *sort) {
  if (sort->style->block == 1) KILN_TRY(take_spares(sort)); /* a GPU's block uses local memory instead */
  struct arguments arguments;
  start_arguments(sort, &arguments);
  add_number(&arguments, rows_for(sort, 1));
  add_argument(&arguments, kiln_arg_shared(sort->shape.local_bytes));
  return launch(sort, SORT_ALONE, 1, &arguments);
}

/* ---- By runs, where no block may wait for another ---- */

static kiln_status copy_back(const struct sort *sort, const struct operand *operand, kiln_buffer spare) {
  if (!operand->buffer) return KILN_OK;
  return kiln_copy(sort->stream, (kiln_buffer){operand->buffer->object.id}, 0, spare, 0, operand_bytes(operand));
}

static kiln_status sort_by_runs(struct sort *sort) {
  uint64_t most = min_u64(sort->style->resident, MAX_RUNS);
  struct runs runs = cut_into_runs(sort->style, sort->count, largest_tile(sort), most);
  SCRATCH(counts);
  KILN_TRY(take_spares(sort));
  KILN_TRY(scratch_take(sort->context, runs.count * COUNTS_BYTES, &counts));

  for (uint32_t pass = 0; pass < sort->passes; pass++) {
    struct arguments arguments;
    start_arguments(sort, &arguments);
    add_number(&arguments, pass);
    add_number(&arguments, runs.length);
    add_scratch(&arguments, counts);
    KILN_TRY(launch(sort, COUNT_RUNS, runs.count, &arguments));
    add_argument(&arguments, kiln_arg_shared(sort->shape.local_bytes));
    KILN_TRY(launch(sort, SORT_RUNS, runs.count, &arguments));
  }
  if (sort->passes % 2 == 0) return KILN_OK;
  KILN_TRY(copy_back(sort, &sort->keys, sort->spare_keys));
  return copy_back(sort, &sort->values, sort->spare_values);
}

/* ---- By Onesweep ---- */

struct sweep {
  uint64_t rows, tiles;
  kiln_buffer state, links;
};

static void start_sweep_arguments(const struct sort *sort, const struct sweep *sweep, struct arguments *out) {
  start_arguments(sort, out);
  add_scratch(out, sweep->state);
  add_scratch(out, sweep->links);
}

static kiln_status count_all(const struct sort *sort, const struct sweep *sweep) {
  struct arguments arguments;
  start_sweep_arguments(sort, sweep, &arguments);
  add_number(&arguments, sweep->tiles);
  add_argument(&arguments, kiln_arg_shared((uint64_t)sort->passes * sort->shape.copies * COUNTS_BYTES));
  uint64_t blocks = divide_up(sort->count, (uint64_t)COUNT_ROWS * sort->style->block);
  return launch(sort, COUNT_ALL, min_u64(blocks, sort->style->resident), &arguments);
}

static kiln_status sweep_step(const struct sort *sort, const struct sweep *sweep, uint32_t step) {
  struct arguments arguments;
  start_sweep_arguments(sort, sweep, &arguments);
  add_number(&arguments, step);
  add_number(&arguments, sweep->rows);
  add_argument(&arguments, kiln_arg_shared(sort->shape.local_bytes));
  return launch(sort, SWEEP_STEP, min_u64(sweep->tiles, sort->style->resident), &arguments);
}

static kiln_status sort_by_sweeps(struct sort *sort) {
  /* Tiles shrink until every block has the same number of them. */
  uint64_t rows = rows_for(sort, round_up(divide_up(sort->count, largest_tile(sort)), sort->style->resident));
  uint64_t tiles = divide_up(sort->count, rows * sort->style->block);
  SCRATCH(state);
  SCRATCH(links);
  KILN_TRY(take_spares(sort));
  KILN_TRY(scratch_take(sort->context, SWEEP_BYTES, &state));
  KILN_TRY(scratch_take(sort->context, tiles * COUNTS_BYTES, &links));

  struct sweep sweep = {rows, tiles, state, links};
  KILN_TRY(launch_clear(sort->stream, sort->kernels.at[CLEAR], sort->style->block, state, SWEEP_BYTES));
  KILN_TRY(count_all(sort, &sweep));
  /* An even number of steps ends in the user's buffers. */
  for (uint32_t step = 0; step < round_up(sort->passes, 2); step++) KILN_TRY(sweep_step(sort, &sweep, step));
  return KILN_OK;
}

/* ---- The call ---- */

static kiln_status run(struct context *context, struct sort *sort, bool descending) {
  struct programs *programs;
  KILN_TRY(programs_of(context, &programs));
  const struct style *style = sort->style = programs_style(programs);
  bool sweeps = style->waits_for_blocks && sort->count <= MAX_SWEEP_KEYS;
  struct recipe recipe = {.source = sweeps ? &sweep_source : &runs_source,
                          .choices = {.from = sort->keys.type, .with = sort->values.type, .descending = descending}};
  sort->shape = sort_shape_of(&recipe.choices, style);
  sort->passes = type_facts[sort->keys.type].bytes;
  KILN_TRY(programs_find(programs, &recipe, &sort->kernels));

  if (sort->count <= (style->real_warps ? 1 << MERGE_LEVELS : style->lanes)) return sort_few(sort);
  if (sort->count <= largest_tile(sort)) return sort_alone(sort);
  return sweeps ? sort_by_sweeps(sort) : sort_by_runs(sort);
}

kiln_status kiln_sort(kiln_stream stream, kiln_buffer keys, uint64_t count, const kiln_sort_desc *desc) {
  API_CALL(call);
  struct stream *held;
  KILN_TRY(hold_stream(&call, stream, &held));
  kiln_sort_desc ours;
  KILN_TRY(DESC_READ(&ours, desc));
  KILN_TRY(check_flags(ours.flags, KILN_SORT_DESCENDING));

  CLEANUP(release_spares) struct sort sort = {.stream = stream, .context = call.context, .count = count};
  KILN_TRY(operand_hold(&call, "keys", keys, count, &sort.keys));
  if (ours.values.id) KILN_TRY(operand_hold(&call, "values", ours.values, count, &sort.values));
  KILN_TRY(operands_check_apart(&sort.keys, &sort.values));
  return count > 1 ? run(call.context, &sort, ours.flags & KILN_SORT_DESCENDING) : KILN_OK;
}
