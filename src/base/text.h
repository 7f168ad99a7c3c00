/* A growing string, which may also hold binary data. {0} is empty.
 * Running out of memory is remembered, so a writer appends freely and asks text_status once at the end. */
#ifndef KILN_BASE_TEXT_H
#define KILN_BASE_TEXT_H

#include <stdarg.h>

#include <kiln/api/status.h>

#include "base/common.h"

struct text {
  char *data; /* NUL-terminated; NULL until something is appended */
  size_t length, capacity;
  bool out_of_memory;
};

void text_append(struct text *text, const void *bytes, size_t length);
void text_puts(struct text *text, const char *string);
void text_putc(struct text *text, char character);
void text_printf(struct text *text, const char *format, ...) PRINTF_LIKE(2);
void text_vprintf(struct text *text, const char *format, va_list arguments);
void text_printable(struct text *text, const char *string); /* for a terminal: control characters become \xNN */

/* Lengthens the text by `length` bytes for the caller to fill. NULL when out of memory. */
char *text_extend(struct text *text, size_t length);
void text_truncate(struct text *text, size_t length);

const char *text_string(const struct text *text); /* never NULL */
kiln_status text_status(const struct text *text);

/* Empties the text and gives its string for the caller to free. NULL when out of memory. */
char *text_take(struct text *text);
void text_free(struct text *text);

/* Gives the next run of characters in `*rest` that aren't `separators`, ends it with a NUL, and moves `*rest` past it.
 * NULL if there is none. */
char *cut_word(char **rest, const char *separators);

/* These ignore the case of ASCII letters, whatever the locale. */
bool starts_in_any_case(const char *string, const char *prefix);
bool equal_in_any_case(const char *a, const char *b);

#endif
