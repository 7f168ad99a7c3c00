#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"

char *text_extend(struct text *text, size_t length) {
  if (length > SIZE_MAX / 4 - text->length) text->out_of_memory = true;
  if (text->out_of_memory) return NULL;
  size_t needed = text->length + length + 1;
  if (!text->data || needed > text->capacity) {
    size_t capacity = max_u64(max_u64(needed, 2 * text->capacity), 64);
    char *data = realloc(text->data, capacity);
    text->out_of_memory = !data;
    if (!data) return NULL;
    text->data = data;
    text->capacity = capacity;
  }
  char *start = text->data + text->length;
  text->length += length;
  start[length] = '\0';
  return start;
}

void text_append(struct text *text, const void *bytes, size_t length) {
  char *start = text_extend(text, length);
  if (start && length) memcpy(start, bytes, length);
}

void text_puts(struct text *text, const char *string) { text_append(text, string, strlen(string)); }
void text_putc(struct text *text, char character) { text_append(text, &character, 1); }

void text_printf(struct text *text, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  text_vprintf(text, format, arguments);
  va_end(arguments);
}

void text_vprintf(struct text *text, const char *format, va_list arguments) {
  va_list measuring;
  va_copy(measuring, arguments);
  size_t length = (size_t)vsnprintf(NULL, 0, format, measuring); /* -1 becomes a length that is refused */
  va_end(measuring);
  char *start = text_extend(text, length);
  if (start) vsnprintf(start, length + 1, format, arguments);
}

void text_truncate(struct text *text, size_t length) {
  if (length >= text->length) return;
  text->length = length;
  text->data[length] = '\0';
}

const char *text_string(const struct text *text) { return text->data ? text->data : ""; }
kiln_status text_status(const struct text *text) { return text->out_of_memory ? FAIL_NO_MEMORY() : KILN_OK; }

char *text_take(struct text *text) {
  char *string = text_extend(text, 0) ? text->data : NULL;
  if (string) text->data = NULL;
  text_free(text);
  return string;
}

void text_free(struct text *text) {
  free(text->data);
  *text = (struct text){0};
}

void text_printable(struct text *text, const char *string) {
  for (; *string; string++) {
    if ((unsigned char)*string < ' ' || *string == 0x7f) text_printf(text, "\\x%02x", *string);
    else text_putc(text, *string);
  }
}

static int lower(char character) { return character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character; }

bool starts_in_any_case(const char *string, const char *prefix) {
  while (*prefix && lower(*string) == lower(*prefix)) string++, prefix++;
  return !*prefix;
}

bool equal_in_any_case(const char *a, const char *b) { return strlen(a) == strlen(b) && starts_in_any_case(a, b); }

char *cut_word(char **rest, const char *separators) {
  char *word = *rest + strspn(*rest, separators), *end = word + strcspn(word, separators);
  *rest = *end ? end + 1 : end;
  *end = '\0';
  return *word ? word : NULL;
}
