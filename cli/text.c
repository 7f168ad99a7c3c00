#include "text.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

char *text_format_list(const char *format, va_list values) {
  va_list copy;
  va_copy(copy, values);
  int length = vsnprintf(NULL, 0, format, copy);
  va_end(copy);
  char *text = or_exit(length < 0 ? NULL : malloc((size_t)length + 1));
  vsnprintf(text, (size_t)length + 1, format, values);
  return text;
}

char *text_format(const char *format, ...) {
  va_list values;
  va_start(values, format);
  char *text = text_format_list(format, values);
  va_end(values);
  return text;
}

char *text_copy(const char *text) { return text_format("%s", text); }

bool text_starts_in_any_case(const char *text, const char *start) {
  for (; *start; text++, start++)
    if (tolower((unsigned char)*text) != tolower((unsigned char)*start)) return false;
  return true;
}

bool text_equals_in_any_case(const char *text, const char *other) {
  return strlen(text) == strlen(other) && text_starts_in_any_case(text, other);
}
