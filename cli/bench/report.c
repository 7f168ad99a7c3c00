/* Progress on standard error, and the results on standard output. */
#include "base/json.h"
#include "bench.h"
#include "os/files.h"
#include "table.h"

#include <math.h>
#include <stdio.h>

enum { PROGRESS_COLUMNS = sizeof "[99/99]" + ROW_NAME_BYTES };

/* The cursor goes back to the start of the line, so that an error message overwrites the progress. */
void progress_show(struct bench *bench, const struct row *row) {
  if (!row || !standard_error_is_terminal()) return;
  size_t chosen = 0;
  for (size_t i = 0; i < bench->row_count; i++) chosen += bench->rows[i].is_chosen;
  fprintf(stderr, "[%zu/%zu] %-*s\r", ++bench->rows_begun, chosen, ROW_NAME_BYTES, row->name);
  fflush(stderr);
}

/* With spaces, since a Windows console takes no escape sequences unless it is asked to. */
void progress_clear(void) {
  if (!standard_error_is_terminal()) return;
  fprintf(stderr, "%*s\r", PROGRESS_COLUMNS, "");
  fflush(stderr);
}

static void add_transfer(struct table *table, const struct row *row) {
  double gigabytes = (double)row->bytes / 1e9;
  table_cells(table, KILN_LIST(row->name, format_seconds(row->kiln).text));
  table_cell(table, "%.2f", gigabytes / row->kiln);
  table_cell(table, "%.2f", gigabytes / row->baseline);
  table_cell(table, "%.2fx", row->baseline / row->kiln);
  table_cell(table, "%.2f", gigabytes / row->pinned);
  table_cell(table, "%.0f%%", 100 * row->pinned / row->kiln);
}

static void add_value(struct table *table, enum unit unit, double value) {
  if (isnan(value)) table_cell(table, "%s", "");
  else if (unit == UNIT_CORES) table_cell(table, "%.2f%%", 100 * value);
  else table_cell(table, "%s", unit == UNIT_BYTES ? format_bytes((uint64_t)value).text : format_seconds(value).text);
}

static void add_other(struct table *table, const struct row *row) {
  table_cell(table, "%s", row->name);
  add_value(table, row->unit, row->kiln);
  add_value(table, row->unit, row->baseline);
  if (row->unit == UNIT_SECONDS) table_cell(table, "%.2fx", row->baseline / row->kiln);
  else table_cell(table, "%s", "");
  table_cell(table, "%s", row->baseline_name ? row->baseline_name : "");
}

static void print_table(const struct bench *bench, bool of_transfers, const char *align, const char *const *headings) {
  struct table table = {.align = align};
  for (const struct row *row = bench->rows; row < bench->rows + bench->row_count; row++) {
    if (!row->is_chosen || (row->bytes > 0) != of_transfers) continue;
    if (table.cell_count == 0) table_cells(&table, headings);
    (of_transfers ? add_transfer : add_other)(&table, row);
  }
  if (table.cell_count > 0) putchar('\n');
  table_print(&table);
}

void report_print(const struct bench *bench) {
  printf("Kiln %s on %s (%s)\n", format_library_version().text, bench->device->id, bench->device->name);
  print_table(bench, true, "lrrrrrr",
              KILN_LIST("transfer", "Kiln", "Kiln GB/s", "driver GB/s", "speed-up", "pinned GB/s", "of pinned"));
  print_table(bench, false, "lrrrl", KILN_LIST("work", "Kiln", "baseline", "speed-up", "the baseline"));
}

static void write_row(struct json *json, const struct row *row) {
  static const char *const units[] = {[UNIT_SECONDS] = "seconds", [UNIT_BYTES] = "bytes", [UNIT_CORES] = "cores"};
  json_begin_object(json, NULL);
  json_string(json, "name", row->name);
  json_string(json, "unit", units[row->unit]);
  json_number(json, "kiln", row->kiln);
  json_number(json, "baseline", row->baseline);
  json_string(json, "baseline_name", row->baseline_name);
  if (row->unit == UNIT_SECONDS) json_number(json, "speedup", row->baseline / row->kiln);
  if (row->bytes) json_number(json, "pinned", row->pinned);
  if (row->bytes) json_count(json, "bytes", row->bytes);
  json_end_object(json);
}

void report_write_json(const struct bench *bench) {
  struct json json = json_to_file(stdout);
  json_begin_object(&json, NULL);
  json_string(&json, "version", format_library_version().text);
  json_string(&json, "device", bench->device->id);
  json_string(&json, "device_name", bench->device->name);
  json_begin_array(&json, "rows");
  for (size_t i = 0; i < bench->row_count; i++)
    if (bench->rows[i].is_chosen) write_row(&json, &bench->rows[i]);
  json_end_array(&json);
  json_end_object(&json);
}
