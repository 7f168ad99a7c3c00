/* CUDA C++ text, held as a tree until it is written out, so that wrapping a piece costs the same whatever its size. */
#ifndef KILN_CLC_PARSE_CODE_H
#define KILN_CLC_PARSE_CODE_H

#include "base/text.h"

struct parser;

/* NULL is empty text. */
typedef const struct code *code;

struct code {
  const char *format; /* each $ stands for the next part; plain text if there are no parts */
  const code *parts;
  uint32_t depth;
};

#define PLAIN_CODE(string) (&(const struct code){.format = (string)})

/* CODE(p, "$[$]", array, index). The format must outlive the parser. */
#define CODE(p, format, ...) \
  code_format(p, format, (const code[]){__VA_ARGS__}, sizeof((const code[]){__VA_ARGS__}) / sizeof(code))
code code_format(struct parser *p, const char *format, const code *parts, size_t count);

code code_printf(struct parser *p, const char *format, ...) PRINTF_LIKE(2);

/* For sequences and comma-separated lists, which may be of any length. */
void code_append(struct parser *p, code *sequence, code next);
void code_list(struct parser *p, code *list, code next);

kiln_status code_write(code root, struct text *out);

#endif
