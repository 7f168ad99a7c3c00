/* Aligned tables on standard output, and the figures that go in them. */
#ifndef CLI_TABLE_H
#define CLI_TABLE_H

#include "command.h"

enum { TABLE_MAX_COLUMNS = 10 };

/* `struct table table = {.align = "lrr"};` */
struct table {
  const char *align; /* a letter for each column: l or r */
  int indent;
  char **cells;
  size_t cell_count;
};

/* Adds the next cell; a row ends when it is full. A cell of the last column may hold several lines. */
PRINTF_LIKE(2) void table_cell(struct table *table, const char *format, ...);

/* Adds one cell for each string: `table_cells(&table, KILN_LIST("name", "size"))`. */
void table_cells(struct table *table, const char *const *texts);

/* Prints the table and empties it. */
void table_print(struct table *table);

struct figure {
  char text[40];
};

struct figure format_bytes(uint64_t bytes);   /* "512 B", "4 KiB", "79.2 GiB" */
struct figure format_seconds(double seconds); /* "41.0 ns", "3.61 us", "1.20 s" */
struct figure format_library_version(void);   /* "1.0.0" */

#endif
