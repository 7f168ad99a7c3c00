#include "algorithms/shape.h"

#include "algorithms/numbers.h"

enum {
  PACK_BYTES = 16,   /* the widest load */
  SERIAL_TILE = 256, /* elements */
  SHORT_ROWS = 2,    /* for the tiles of a GPU's runs */
  INDEX_ROWS = 12,   /* finding an index needs some registers for itself */
  PORTABLE_ROWS = 4  /* more would only make other devices' compilers slow */
};

/* As many rows as fit the bytes that a thread may hold. A register holds one element, however narrow. */
static uint32_t rows_within(uint64_t thread_bytes, uint32_t pack, uint64_t element_bytes, const struct style *style) {
  uint64_t rows = max_u64(thread_bytes / (pack * max_u64(element_bytes, sizeof(uint32_t))), SHORT_ROWS);
  return (uint32_t)(style->real_warps ? rows : min_u64(rows, PORTABLE_ROWS));
}

static uint32_t total_bytes_of(const struct choices *choices) {
  uint32_t work = type_facts[choices->work].bytes;
  if (finds_index(choices)) return 2 * sizeof(uint64_t);
  if (choices->operation == OPERATION_COUNT) return sizeof(uint64_t);
  return choices->operation == OPERATION_COMBINE ? 2 * max_u64(work, sizeof(uint32_t)) : work;
}

static uint32_t loaded_bytes_of(const struct choices *choices) {
  return type_facts[choices->from].bytes + type_facts[choices->with].bytes + type_facts[choices->keys].bytes;
}

uint32_t read_bytes_of(const struct choices *choices) {
  return loaded_bytes_of(choices) ? loaded_bytes_of(choices) : sizeof(uint32_t);
}

/* A reduction by key pairs each total with a count or a key. No padding makes such a pair larger than this. */
static uint32_t pair_bytes(uint32_t total_bytes, kiln_type other) {
  return 2 * max_u64(max_u64(total_bytes, type_facts[other].bytes), sizeof(uint32_t));
}

struct shape shape_of(const struct recipe *recipe, const struct style *style) {
  const struct choices *choices = &recipe->choices;
  uint32_t read = loaded_bytes_of(choices), to = type_facts[choices->to].bytes, work = type_facts[choices->work].bytes;
  uint64_t widest = max_u64(type_facts[choices->from].bytes, type_facts[choices->with].bytes);
  widest = max_u64(read ? widest : sizeof(uint32_t), recipe->source->writes_packs ? to : 1);

  struct shape shape = {.block = style->block, .total_bytes = total_bytes_of(choices)};
  shape.staged_bytes = choices->operation == OPERATION_COUNT ? to : work;
  if (choices->keys) {
    work = shape.staged_bytes = pair_bytes(shape.total_bytes, choices->keys);
    shape.total_bytes = pair_bytes(shape.total_bytes, choices->order);
    widest = max_u64(widest, shape.staged_bytes / 2);
  }
  shape.pack = PACK_BYTES / widest;
  shape.read_bytes = read_bytes_of(choices);

  /* A block has up to 64 KiB in flight, which keeps a multiprocessor's share of the memory busy. With nothing to load,
   * more rows would only be more code. */
  uint64_t block_bytes = style->local_bytes >= 64 * KIB && style->block > 1 ? 64 * KIB : 32 * KIB;
  uint64_t thread_bytes = read ? block_bytes / GPU_BLOCK : 0;
  shape.fold_rows = choices->keys ? PORTABLE_ROWS : rows_within(thread_bytes, shape.pack, read, style);
  if (finds_index(choices)) shape.fold_rows = min_u64(shape.fold_rows, INDEX_ROWS);
  shape.run_rows = SHORT_ROWS;
  shape.rows = choices->chains ? rows_within(thread_bytes, shape.pack, max_u64(read, work), style) : SHORT_ROWS;
  if (style->block == 1) shape.rows = shape.run_rows = SERIAL_TILE / shape.pack;
  return shape;
}

struct runs shape_runs(const struct shape *shape, const struct style *style, uint64_t count, uint32_t rows,
                       uint64_t most) {
  uint64_t step = shape_tile(shape, rows);
  if (shape->block == 1) step = round_up(style->short_bytes / shape->read_bytes, step);
  return cut_into_runs(style, count, step, most);
}

void shape_write_settings(const struct recipe *recipe, const struct style *style, struct text *out) {
  static const char *const operations[] = {
      [KILN_SUM] = "SUM",         [KILN_MIN] = "MIN",       [KILN_MAX] = "MAX",
      [KILN_ARGMIN] = "ARGMIN",   [KILN_ARGMAX] = "ARGMAX", [OPERATION_COMBINE] = "COMBINE",
      [OPERATION_COUNT] = "COUNT"};
  const struct choices *choices = &recipe->choices;
  struct shape shape = shape_of(recipe, style);
  text_printf(out, "#define OPERATION_%s\n", operations[choices->operation]);
  write_setting(out, "PACK", shape.pack);
  write_setting(out, "FOLD_ROWS", shape.fold_rows);
  write_setting(out, "RUN_ROWS", shape.run_rows);
  write_setting(out, "ROWS", shape.rows);
  write_setting(out, "CHAINS", choices->chains);
  write_setting(out, "HAS_SHORT_SEGMENTS", choices->has_short_segments);
  write_setting(out, "SCANS", choices->scans);
  write_setting(out, "EXCLUSIVE", choices->exclusive);
  write_setting(out, "COPIES_BITS", choices->from == choices->to && !recipe->expressions[EXPRESSION_MAP]);
}
