#include "clc/parse/code.h"

#include <stdio.h>
#include <stdlib.h>

#include "clc/parse/parser.h"

static struct code *join(struct parser *p, const char *format, const code *parts, size_t count) {
  struct code *joined = allocate(p, 1, sizeof *joined + count * sizeof(code));
  joined->format = format;
  joined->parts = memcpy(joined + 1, parts, count * sizeof(code));
  for (size_t i = 0; i < count; i++)
    if (parts[i] && parts[i]->depth > joined->depth) joined->depth = parts[i]->depth;
  return joined;
}

code code_format(struct parser *p, const char *format, const code *parts, size_t count) {
  struct code *joined = join(p, format, parts, count);
  /* NVRTC recurses over what we only loop over, such as a + b + c + ..., and would run out of stack. */
  if (++joined->depth > TRANSLATE_MAX_CHAIN)
    fail_limit(p, "more than %d operators or else-ifs in one chain; split it up", TRANSLATE_MAX_CHAIN);
  return joined;
}

code code_printf(struct parser *p, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  size_t bytes = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
  va_end(arguments);

  struct code *plain = allocate(p, 1, sizeof *plain + bytes);
  plain->format = (char *)(plain + 1);
  va_start(arguments, format);
  vsnprintf((char *)(plain + 1), bytes, format, arguments);
  va_end(arguments);
  return plain;
}

void code_append(struct parser *p, code *sequence, code next) {
  *sequence = *sequence ? join(p, "$$", (const code[]){*sequence, next}, 2) : next;
}

void code_list(struct parser *p, code *list, code next) {
  *list = *list ? join(p, "$, $", (const code[]){*list, next}, 2) : next;
}

kiln_status code_write(code root, struct text *out) {
  ARRAY(struct code) unfinished = {0}; /* what is left of each piece that has been started */
  kiln_status status = root ? ARRAY_PUSH(unfinished, *root) : KILN_OK;
  while (status == KILN_OK && unfinished.count) {
    struct code *rest = &unfinished.items[unfinished.count - 1];
    size_t length = rest->parts ? strcspn(rest->format, "$") : strlen(rest->format);
    text_append(out, rest->format, length);
    if (!rest->format[length]) {
      unfinished.count--;
      continue;
    }
    rest->format += length + 1;
    code part = *rest->parts++;
    if (part) status = ARRAY_PUSH(unfinished, *part);
  }
  free(unfinished.items);
  return status == KILN_OK ? text_status(out) : status;
}
