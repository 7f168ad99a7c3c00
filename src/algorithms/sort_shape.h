/* How a sort divides its work among threads, and the settings that tell its kernels so. */
#ifndef KILN_ALGORITHMS_SORT_SHAPE_H
#define KILN_ALGORITHMS_SORT_SHAPE_H

#include "algorithms/recipe.h"

enum {
  DIGITS = 256,
  ROW_BATCH = 4,      /* a tile's rows are a multiple of this */
  SMALL_ROWS = 16,    /* of a small tile, whose kernels compile in two thirds of the time */
  COUNT_ROWS = 32,    /* keys that a thread of count_all loads at once */
  BOUNDARY_BATCH = 4, /* that a thread of plan_segments takes */
  WINDOW_ROWS = 8,    /* keys for each thread that sorts tiny segments */
  LONGEST_TINY = 64,  /* longer segments are sorted sooner by merging than by counting */
  SMALLEST_TEAM = 8,  /* of threads that merge one segment */
  TEAM_SIZES = 5,     /* each is twice the one before */
  LARGEST_TEAM = SMALLEST_TEAM << (TEAM_SIZES - 1),
  MERGE_LEVELS = 10, /* sort_few takes up to 2 to this power keys */
};

struct sort_shape {
  uint32_t rows;         /* the most keys for each thread of a tile */
  uint32_t copies;       /* of each counter in count_all */
  uint64_t local_bytes;  /* for a tile */
  uint32_t merged_share; /* the most keys for each thread that merges; it is odd */
  uint32_t entry_bytes;  /* in local memory, for each key that is merged */
};

struct sort_shape sort_shape_of(const struct choices *choices, const struct style *style);
void sort_write_settings(const struct recipe *recipe, const struct style *style, struct text *out);

#endif
