#include "algorithms/shape.h"

#include <inttypes.h>

#include "algorithms/fold_launch.h"
#include "algorithms/numbers.h"

enum {
  PACK_BYTES = 16,   /* the widest load */
  SERIAL_TILE = 256, /* elements */
  SHORT_ROWS = 2,    /* for the tiles of a GPU's runs */
  PORTABLE_ROWS = 4  /* more would only make other devices' compilers slow */
};

/* The type that `map` is converted to. */
static kiln_type work_type(const struct choices *choices) {
  return number_type(finds_index(choices) ? choices->from : choices->to);
}

/* As many rows as fit the bytes that a thread may hold. A register holds one element, however narrow. */
static uint32_t rows_within(uint64_t thread_bytes, uint32_t pack, uint64_t element_bytes, const struct style *style) {
  uint64_t rows = max_u64(thread_bytes / (pack * max_u64(element_bytes, sizeof(uint32_t))), SHORT_ROWS);
  return (uint32_t)(style->real_warps ? rows : min_u64(rows, PORTABLE_ROWS));
}

struct shape shape_of(const struct recipe *recipe, const struct style *style) {
  const struct choices *choices = &recipe->choices;
  bool reduces = recipe->source == &reduce_source, selects = recipe->source == &select_source;
  uint32_t from = type_facts[choices->from].bytes, with = type_facts[choices->with].bytes;
  uint32_t to = reduces ? 0 : type_facts[choices->to].bytes, work = type_facts[work_type(choices)].bytes;
  uint64_t widest = max_u64(max_u64(from, with), max_u64(to, 1));

  struct shape shape = {.block = style->block, .pack = PACK_BYTES / widest};
  shape.total_bytes = finds_index(choices) ? 2 * sizeof(uint64_t) : selects ? sizeof(uint64_t) : work;
  shape.staged_bytes = selects ? to : work;

  /* A block has up to 64 KiB in flight, which keeps a multiprocessor's share of the memory busy. */
  uint64_t block_bytes = style->local_bytes >= 64 * KIB ? 64 * KIB : 32 * KIB;
  uint64_t thread_bytes = block_bytes / GPU_BLOCK;
  shape.fold_rows = rows_within(thread_bytes, shape.pack, from + with, style);
  shape.rows = rows_within(thread_bytes, shape.pack, max_u64(from + with, work), style);
  shape.run_rows = style->block == 1 ? SERIAL_TILE / shape.pack : SHORT_ROWS;
  if (!style->waits_for_blocks) shape.rows = shape.run_rows; /* there are no chains */
  return shape;
}

static void write_type(struct text *out, const char *role, kiln_type type) {
  const struct spelling *spelling = &spellings[type];
  text_printf(out, "#define %s_STORED %s\n", role, spelling->stored);
  text_printf(out, "#define %s_NUMBER %s\n", role, spelling->number);
  text_printf(out, "#define %s_READ %s\n", role, spelling->read);
  text_printf(out, "#define %s_WRITE %s\n", role, spelling->write);
}

static void write_operation(struct text *out, const struct choices *choices) {
  static const char *const names[] = {
      [KILN_SUM] = "SUM",         [KILN_MIN] = "MIN",       [KILN_MAX] = "MAX",
      [KILN_ARGMIN] = "ARGMIN",   [KILN_ARGMAX] = "ARGMAX", [OPERATION_COMBINE] = "COMBINE",
      [OPERATION_COUNT] = "COUNT"};
  kiln_type work = work_type(choices);
  const struct spelling *spelling = &spellings[work];
  text_printf(out, "#define OPERATION_%s\n", names[choices->operation]);
  text_printf(out, "#define WORK %s\n", spelling->number);
  text_printf(out, "#define WORK_WRAPPING %s\n", type_is_integer(work) ? spelling->bits : spelling->number);
  text_printf(out, "#define WORK_IS_FLOATING %d\n", !type_is_integer(work));
  text_printf(out, "#define WORK_LOWEST %s\n", spelling->lowest);
  text_printf(out, "#define WORK_HIGHEST %s\n", spelling->highest);
  text_printf(out, "#define EXCLUSIVE %d\n", choices->exclusive);
}

void shape_write_settings(const struct recipe *recipe, const struct style *style, struct text *out) {
  const struct choices *choices = &recipe->choices;
  struct shape shape = shape_of(recipe, style);
  style_write_settings(style, out);
  text_printf(out, "#define PACK %" PRIu32 "\n", shape.pack);
  text_printf(out, "#define FOLD_ROWS %" PRIu32 "\n", shape.fold_rows);
  text_printf(out, "#define RUN_ROWS %" PRIu32 "\n", shape.run_rows);
  text_printf(out, "#define ROWS %" PRIu32 "\n", shape.rows);

  write_type(out, "FROM", choices->from);
  write_type(out, "WITH", choices->with);
  write_type(out, "TO", choices->to);
  write_type(out, "KEPT", choices->kept);
  text_printf(out, "#define HAS_WITH %d\n", choices->with != KILN_UNTYPED);
  text_printf(out, "#define HAS_CONSTANT %d\n", choices->has_constant);
  text_printf(out, "#define COPIES_BITS %d\n", choices->from == choices->to && !recipe->expressions[EXPRESSION_MAP]);
  write_operation(out, choices);
}
