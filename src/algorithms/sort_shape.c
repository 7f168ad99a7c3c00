#include "algorithms/sort_shape.h"

#include <inttypes.h>

#include "algorithms/numbers.h"

enum {
  MAX_ROWS = 48,        /* more would spill from the registers */
  SERIAL_RUN = 1 << 15, /* keys that are worth waking a core for */
};

/* The size of the kernels' tile_memory, less its stage and order. They check that it is enough. */
static uint64_t fixed_tile_bytes(const struct style *style) {
  uint64_t warps = style->block / style->lanes, lane_words = style->real_warps ? 1 : style->block, flag_words = 8;
  return DIGITS * sizeof(uint64_t) + (warps * (DIGITS + 1) + lane_words + flag_words) * sizeof(uint32_t);
}

struct sort_shape sort_shape_of(const struct choices *choices, const struct style *style) {
  if (style->block == 1) return (struct sort_shape){.rows = SERIAL_RUN, .local_bytes = DIGITS * sizeof(uint64_t)};

  /* The larger the tile, the longer the stretches in which a digit's keys are written. */
  uint64_t key_bytes = type_facts[choices->from].bytes, value_bytes = type_facts[choices->with].bytes;
  uint64_t row_bytes = style->block * (max_u64(key_bytes, value_bytes) + sizeof(uint32_t));
  uint64_t fixed_bytes = fixed_tile_bytes(style), fitting = (style->local_bytes - fixed_bytes) / row_bytes;
  struct sort_shape shape = {.rows = min_u64(fitting, MAX_ROWS) / ROW_BATCH * ROW_BATCH, .copies = WARP_LANES};
  shape.local_bytes = fixed_bytes + shape.rows * row_bytes;
  while (key_bytes * DIGITS * shape.copies * sizeof(uint32_t) > style->local_bytes) shape.copies /= 2;
  return shape;
}

void sort_write_settings(const struct recipe *recipe, const struct style *style, struct text *out) {
  const struct choices *choices = &recipe->choices;
  const struct spelling *key = &spellings[choices->from];
  struct sort_shape shape = sort_shape_of(choices, style);
  style_write_settings(style, out);
  text_printf(out, "#define KEY %s\n", key->bits);
  text_printf(out, "#define KEY_IS_SIGNED %d\n", type_facts[choices->from].is_signed);
  if (key->infinity_bits) text_printf(out, "#define KEY_INFINITY %s\n", key->infinity_bits);
  text_printf(out, "#define DESCENDING %d\n", choices->descending);
  text_printf(out, "#define VALUE %s\n", spellings[choices->with].bits);
  text_printf(out, "#define HAS_VALUES %d\n", choices->with != KILN_UNTYPED);
  text_printf(out, "#define ROWS %" PRIu32 "\n", shape.rows);
  text_printf(out, "#define BATCH %d\n", ROW_BATCH);
  text_printf(out, "#define LOCAL_BYTES %" PRIu64 "\n", shape.local_bytes);
  text_printf(out, "#define COPIES %" PRIu32 "\n", shape.copies);
  text_printf(out, "#define COUNT_ROWS %d\n", COUNT_ROWS);
  text_printf(out, "#define MERGE_LEVELS %d\n", MERGE_LEVELS);
}
