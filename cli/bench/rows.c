/* The list of rows, and choosing among them by name. */
#include "bench.h"
#include "os/names.h"

#include <assert.h>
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

static bool is_wanted(const struct row *row, const char *pattern) {
  char group[ROW_NAME_BYTES];
  snprintf(group, sizeof group, "%.*s", (int)strcspn(row->name, "/"), row->name);
  return pattern_matches(pattern, row->name) || pattern_matches(pattern, group);
}

bool bench_choose(struct bench *bench, const char *pattern) {
  bool found = false;
  for (struct row *row = bench->rows; row < bench->rows + bench->row_count; row++)
    if (is_wanted(row, pattern)) found = row->is_chosen = true;
  return found;
}

void row_set(struct row *row, double kiln, double baseline, const char *baseline_name) {
  if (!row) return;
  row->kiln = kiln;
  row->baseline = baseline;
  row->baseline_name = baseline_name;
}
