#include "table.h"

#include "text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { GAP = 2 };

void table_cell(struct table *table, const char *format, ...) {
  va_list values;
  va_start(values, format);
  char *cell = text_format_list(format, values);
  va_end(values);
  table->cells = or_exit(realloc(table->cells, (table->cell_count + 1) * sizeof *table->cells));
  table->cells[table->cell_count++] = cell;
}

void table_cells(struct table *table, const char *const *texts) {
  for (; *texts; texts++) table_cell(table, "%s", *texts);
}

/* In characters: the continuation bytes of UTF-8 take no room. */
static int width_of(const char *text) {
  int width = 0;
  for (; *text; text++) width += (*text & 0xC0) != 0x80;
  return width;
}

static void print_cell(const char *text, int start) {
  for (; *text; text++) {
    if (*text != '\n') putchar(*text);
    else if (text[1]) printf("\n%*s", start, "");
  }
}

/* Spaces are printed only once text follows them, so that no line ends in any. */
static void print_row(const struct table *table, char **cells, size_t count, const int *widths) {
  int start = table->indent, printed = 0;
  for (size_t column = 0; column < count; start += widths[column++] + GAP) {
    int width = width_of(cells[column]);
    if (width == 0) continue;
    int at = start + (table->align[column] == 'r' ? widths[column] - width : 0);
    printf("%*s", at - printed, "");
    print_cell(cells[column], at);
    printed = at + width;
  }
  putchar('\n');
}

void table_print(struct table *table) {
  size_t columns = strlen(table->align);
  int widths[TABLE_MAX_COLUMNS] = {0};
  for (size_t i = 0; i < table->cell_count; i++) {
    int width = width_of(table->cells[i]);
    if (width > widths[i % columns]) widths[i % columns] = width;
  }
  for (size_t i = 0; i + columns <= table->cell_count; i += columns)
    print_row(table, table->cells + i, columns, widths);
  for (size_t i = 0; i < table->cell_count; i++) free(table->cells[i]);
  free(table->cells);
  table->cells = NULL;
  table->cell_count = 0;
}

struct figure format_bytes(uint64_t bytes) {
  static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  size_t unit = 0;
  uint64_t scale = 1;
  for (; bytes / scale >= 1024; unit++) scale *= 1024;
  struct figure figure;
  snprintf(figure.text, sizeof figure.text, "%.*f %s", bytes % scale != 0, (double)bytes / (double)scale, units[unit]);
  return figure;
}

struct figure format_seconds(double seconds) {
  static const char *const units[] = {"ns", "us", "ms", "s"};
  size_t unit = 0;
  double value = seconds * 1e9;
  for (; value >= 1000 && unit + 1 < COUNT_OF(units); unit++) value /= 1000;
  struct figure figure;
  snprintf(figure.text, sizeof figure.text, "%.*f %s", (value < 10) + (value < 100), value, units[unit]);
  return figure;
}

struct figure format_library_version(void) {
  kiln_version version = kiln_library_version();
  struct figure figure;
  snprintf(figure.text, sizeof figure.text, "%u.%u.%u", version.major, version.minor, version.patch);
  return figure;
}
