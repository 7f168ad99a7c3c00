#include "algorithms/sort_shape.h"

#include "algorithms/numbers.h"

enum {
  MAX_ROWS = 48,        /* more would spill from the registers */
  MOST_SHARE = 15,      /* keys that a thread sorts by comparing each pair */
  SERIAL_RUN = 1 << 15, /* keys that are worth waking a core for */
};

/* The size of the kernels' tile_memory, less its stage and order. They check that it is enough. */
static uint64_t fixed_tile_bytes(const struct style *style) {
  uint64_t warps = style->block / style->lanes, lane_words = style->real_warps ? 1 : style->block, flag_words = 8;
  return DIGITS * sizeof(uint64_t) + (warps * (DIGITS + 1) + lane_words + flag_words) * sizeof(uint32_t);
}

struct sort_shape sort_shape_of(const struct choices *choices, const struct style *style) {
  if (style->block == 1)
    return (struct sort_shape){.rows = SERIAL_RUN, .local_bytes = DIGITS * (sizeof(uint64_t) + sizeof(uint32_t))};

  /* The larger the tile, the longer the stretches in which a digit's keys are written. */
  uint64_t key_bytes = type_facts[choices->keys].bytes, value_bytes = type_facts[choices->with].bytes;
  uint64_t row_bytes = style->block * (max_u64(key_bytes, value_bytes) + sizeof(uint32_t));
  uint64_t fixed_bytes = fixed_tile_bytes(style), fitting = (style->local_bytes - fixed_bytes) / row_bytes;
  uint64_t most_rows = choices->has_small_tiles ? SMALL_ROWS : MAX_ROWS;
  struct sort_shape shape = {.rows = min_u64(fitting, most_rows) / ROW_BATCH * ROW_BATCH, .copies = WARP_LANES};
  shape.local_bytes = fixed_bytes + shape.rows * row_bytes;
  while (key_bytes * DIGITS * shape.copies * sizeof(uint32_t) > style->local_bytes) shape.copies /= 2;

  shape.entry_bytes = 2 * max_u64(key_bytes, sizeof(uint32_t));
  uint64_t fitting_share = style->local_bytes / shape.entry_bytes / 2 / LARGEST_TEAM - 1;
  shape.merged_share = min_u64(MOST_SHARE, (fitting_share - 1) | 1);
  return shape;
}

void sort_write_settings(const struct recipe *recipe, const struct style *style, struct text *out) {
  struct sort_shape shape = sort_shape_of(&recipe->choices, style);
  write_setting(out, "ROWS", shape.rows);
  write_setting(out, "BATCH", ROW_BATCH);
  write_setting(out, "LOCAL_BYTES", shape.local_bytes);
  write_setting(out, "COPIES", shape.copies);
  write_setting(out, "COUNT_ROWS", COUNT_ROWS);
  write_setting(out, "MERGE_LEVELS", MERGE_LEVELS);
  write_setting(out, "WINDOW_ROWS", WINDOW_ROWS);
  write_setting(out, "LONGEST_TINY", style->block == 1 ? shape.rows : LONGEST_TINY);
  write_setting(out, "MOST_SHARE", shape.merged_share);
  write_setting(out, "SMALLEST_TEAM", SMALLEST_TEAM);
  write_setting(out, "TEAM_SIZES", TEAM_SIZES);
  write_setting(out, "ENTRY_BYTES", shape.entry_bytes);
  write_setting(out, "BOUNDARY_BATCH", BOUNDARY_BATCH);
}
