/* The launches of a sort of segments. kernels/sort_segments.cl has the method. */
#include "algorithms/sort_launch.h"

enum { CLEAR, PLAN_SEGMENTS, SORT_TINY, COUNT_LONG, MOVE_LONG, SORT_SHORT, SORT_MEDIUM };

#define COMMON_KERNELS                                                                                          \
  [CLEAR] = "clear", [PLAN_SEGMENTS] = "plan_segments", [SORT_TINY] = "sort_tiny", [COUNT_LONG] = "count_long", \
  [MOVE_LONG] = "move_long"

static const struct source gpu_source = {
    .file = "kernels/sort_segments.cl",
    .kernels = {COMMON_KERNELS, [SORT_SHORT] = "sort_short", [SORT_MEDIUM] = "sort_medium"},
    .write_settings = sort_write_settings,
};

static const struct source cpu_source = {
    .file = "kernels/sort_segments.cl", .kernels = {COMMON_KERNELS}, .write_settings = sort_write_settings};

/* These are the kernels' too. */
enum { MEDIUM = TEAM_SIZES, LISTS }; /* there is a list for each size of team, and then this one */
enum {
  PLAN_WORDS = 32, /* their struct `plan` */
  RUN_BYTES = 32,  /* and their struct `run` */
};

/* The longest lists that any ascending offsets can give. */
struct limits {
  uint64_t list_starts[LISTS + 1]; /* the kernels' struct `list_starts` */
  uint64_t longest_run, runs;
};

static uint64_t room_of(const struct limits *limits, size_t list) {
  return limits->list_starts[list + 1] - limits->list_starts[list];
}

static uint32_t team_of(size_t list) { return SMALLEST_TEAM << list; }

static struct limits limits_of(const struct sort *sort) {
  const struct style *style = sort->task->style;
  uint64_t count = sort->keys.count, tile = sort_largest_tile(sort), segments = sort->offsets.count - 1;
  struct limits limits = {0};
  uint64_t shortest = LONGEST_TINY + 1;
  for (size_t list = 0; list < LISTS && style->block > 1; list++) {
    uint64_t longest = list == MEDIUM ? tile : (uint64_t)team_of(list) * sort->shape.merged_share;
    uint64_t room = shortest <= longest ? min_u64(min_u64(count / shortest, segments), UINT32_MAX) : 0;
    limits.list_starts[list + 1] = limits.list_starts[list] + room;
    shortest = max_u64(shortest, longest + 1);
  }
  /* With three runs for each block, none is left with much to do alone at the end. */
  limits.longest_run = cut_into_runs(style, count, tile, 3 * (uint64_t)style->resident).length;
  if (count > tile) limits.runs = min_u64(count / (tile + 1), segments) + count / limits.longest_run;
  return limits;
}

static uint64_t window_keys(const struct sort *sort) { return (uint64_t)WINDOW_ROWS * sort->task->style->block; }
static uint64_t windows(const struct sort *sort) {
  return divide_up(sort->keys.count, window_keys(sort) - LONGEST_TINY);
}

static kiln_status take_scratch(struct sort *sort) {
  struct limits limits = limits_of(sort);
  uint64_t head_words = sort->task->style->block > 1 ? (sort->keys.count + 2 * window_keys(sort)) / 32 : 0;
  KILN_TRY(sort_take_spares(sort));
  KILN_TRY(task_scratch_operand(sort->task, KILN_U32, PLAN_WORDS + head_words, &sort->state));
  uint64_t listed = limits.list_starts[LISTS];
  if (listed) KILN_TRY(task_scratch(sort->task, listed * sizeof(uint64_t), &sort->lists));
  if (!limits.runs) return KILN_OK;
  KILN_TRY(task_scratch(sort->task, limits.runs * RUN_BYTES, &sort->long_runs));
  return task_scratch(sort->task, limits.runs * RUN_COUNTS_BYTES, &sort->counts);
}

static void start_arguments(const struct sort *sort, struct arguments *out) {
  sort_start_arguments(sort, out);
  add_scratch(out, operand_handle(&sort->state));
  add_scratch(out, sort->lists);
  add_scratch(out, sort->long_runs);
}

static kiln_status plan_segments(const struct sort *sort, const struct limits *limits) {
  KILN_TRY(task_clear(sort->task, sort->kernels.at[CLEAR], &sort->state));
  struct arguments arguments;
  start_arguments(sort, &arguments);
  add_offsets(&arguments, &sort->offsets);
  add_argument(&arguments, kiln_arg_bytes(limits->list_starts, sizeof limits->list_starts));
  add_number(&arguments, limits->runs);
  add_number(&arguments, limits->longest_run);
  return task_launch_each(sort->task, sort->kernels.at[PLAN_SEGMENTS], divide_up(sort->offsets.count, BOUNDARY_BATCH),
                          &arguments);
}

/* Sorts the lists from `first` to `last`, in blocks of the last one's team. */
static kiln_status sort_short(const struct sort *sort, const struct limits *limits, size_t first, size_t last) {
  enum { THREADS_PER_UNIT = 2048 }; /* about twice what runs at once, so that the blocks even out */
  uint32_t threads = team_of(last);
  uint64_t entries = 2 * ((uint64_t)threads * sort->shape.merged_share + threads / team_of(first)), needed = 0;
  for (size_t list = first; list <= last; list++) needed += round_up(room_of(limits, list) * team_of(list), threads);
  struct arguments arguments;
  start_arguments(sort, &arguments);
  add_argument(&arguments, kiln_arg_bytes(limits->list_starts, sizeof limits->list_starts));
  add_number(&arguments, first);
  add_argument(&arguments, kiln_arg_shared(entries * sort->shape.entry_bytes));
  uint64_t blocks = divide_up(min_u64(needed, (uint64_t)sort->task->style->units * THREADS_PER_UNIT), threads);
  return task_launch(sort->task, sort->kernels.at[SORT_SHORT], blocks, threads, &arguments);
}

static kiln_status sort_medium(const struct sort *sort, const struct limits *limits) {
  struct arguments arguments;
  start_arguments(sort, &arguments);
  add_number(&arguments, limits->list_starts[MEDIUM]);
  add_argument(&arguments, kiln_arg_shared(sort->shape.local_bytes));
  return sort_launch(sort, SORT_MEDIUM, min_u64(room_of(limits, MEDIUM), sort->task->style->resident), &arguments);
}

static kiln_status sort_long(const struct sort *sort, const struct limits *limits) {
  enum { COUNTING_BLOCKS = 4 }; /* that fit where one that moves keys does */
  uint64_t resident = sort->task->style->resident;
  for (uint32_t pass = 0; limits->runs && pass < round_up(sort_passes(sort), 2); pass++) {
    struct arguments arguments;
    start_arguments(sort, &arguments);
    add_number(&arguments, pass);
    add_scratch(&arguments, sort->counts);
    if (pass < sort_passes(sort))
      KILN_TRY(sort_launch(sort, COUNT_LONG, min_u64(limits->runs, COUNTING_BLOCKS * resident), &arguments));
    add_argument(&arguments, kiln_arg_shared(sort->shape.local_bytes));
    KILN_TRY(sort_launch(sort, MOVE_LONG, min_u64(limits->runs, resident), &arguments));
  }
  return KILN_OK;
}

/* A launch of no blocks queues nothing. */
static kiln_status queue_on_gpu(const struct sort *sort) {
  struct limits limits = limits_of(sort);
  KILN_TRY(plan_segments(sort, &limits));
  struct arguments arguments;
  start_arguments(sort, &arguments);
  KILN_TRY(sort_launch(sort, SORT_TINY, windows(sort), &arguments));
  /* A block of one warp has nobody to wait for at a barrier. */
  size_t for_warps = __builtin_ctz(WARP_LANES / SMALLEST_TEAM);
  KILN_TRY(sort_short(sort, &limits, 0, for_warps));
  KILN_TRY(sort_short(sort, &limits, for_warps + 1, TEAM_SIZES - 1));
  KILN_TRY(sort_medium(sort, &limits));
  return sort_long(sort, &limits);
}

static kiln_status queue_on_cpu(const struct sort *sort) {
  struct limits limits = limits_of(sort);
  KILN_TRY(plan_segments(sort, &limits));
  struct arguments arguments;
  start_arguments(sort, &arguments);
  add_offsets(&arguments, &sort->offsets);
  add_argument(&arguments, kiln_arg_shared(sort->shape.local_bytes));
  /* The number of keys says how many cores are worth waking. */
  KILN_TRY(task_launch_each(sort->task, sort->kernels.at[SORT_TINY], sort->keys.count, &arguments));
  return sort_long(sort, &limits);
}

const struct sort_method segments_on_gpus = {&gpu_source, take_scratch, queue_on_gpu};
const struct sort_method segments_on_cpus = {&cpu_source, take_scratch, queue_on_cpu};
