/* Making and comparing strings. */
#ifndef CLI_TEXT_H
#define CLI_TEXT_H

#include "command.h"

#include <stdarg.h>

/* These give a string that the caller frees. They exit if there is no memory. */
PRINTF_LIKE(1) char *text_format(const char *format, ...);
char *text_format_list(const char *format, va_list values);
char *text_copy(const char *text);

/* These two take ASCII's capitals and small letters as the same. */
bool text_starts_in_any_case(const char *text, const char *start);
bool text_equals_in_any_case(const char *text, const char *other);

#endif
