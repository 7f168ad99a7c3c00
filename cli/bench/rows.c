/* The list of rows, and choosing among them by name. */
#include "bench.h"

#include <assert.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

/* Keeps the rows of a group together. */
static void declare(struct bench *bench, const struct row *row) {
  assert(bench->row_count < MAX_ROWS);
  size_t group_bytes = strcspn(row->name, "/") + 1, at = bench->row_count;
  for (size_t i = 0; i < bench->row_count; i++)
    if (!strncmp(bench->rows[i].name, row->name, group_bytes)) at = i + 1;
  memmove(&bench->rows[at + 1], &bench->rows[at], (bench->row_count++ - at) * sizeof *row);
  bench->rows[at] = *row;
}

struct row *bench_row(struct bench *bench, const char *group, const char *name) {
  struct row wanted = {0};
  snprintf(wanted.name, sizeof wanted.name, "%s/%s", group, name);
  if (bench->is_planning) declare(bench, &wanted);
  for (struct row *row = bench->rows; row < bench->rows + bench->row_count; row++)
    if (row->is_chosen && !strcmp(row->name, wanted.name)) return row;
  return NULL;
}

bool bench_choose(struct bench *bench, const char *pattern) {
  bool found = false;
  for (struct row *row = bench->rows; row < bench->rows + bench->row_count; row++)
    if (fnmatch(pattern, row->name, FNM_LEADING_DIR | FNM_CASEFOLD) == 0) found = row->is_chosen = true;
  return found;
}

void row_set(struct row *row, double kiln, double baseline, const char *baseline_name) {
  if (!row) return;
  row->kiln = kiln;
  row->baseline = baseline;
  row->baseline_name = baseline_name;
}
