/* Splits text into C's preprocessing tokens. It allocates nothing and can't fail; copy a lexer to look ahead. */
#ifndef KILN_CLC_LEXER_H
#define KILN_CLC_LEXER_H

#include <string.h>

#include "base/common.h"

enum token_kind {
  TOKEN_END,
  TOKEN_NAME,      /* keywords too */
  TOKEN_NUMBER,    /* anything that starts like one, valid or not */
  TOKEN_CHARACTER, /* with its quotes and any L prefix, as is a string */
  TOKEN_STRING,
  TOKEN_PUNCTUATOR,
  TOKEN_OTHER,       /* a stray character, or an unclosed quote and the rest of its line */
  TOKEN_OPEN_COMMENT /* a comment that never ends */
};

struct token {
  const char *text; /* into the lexer's text, so not NUL-terminated */
  uint32_t length;
  uint32_t line, column; /* from 1; columns count bytes */
  uint8_t kind;          /* an enum token_kind */
  bool after_space;      /* white space, a comment or a line break comes before it */
  bool starts_line;      /* true for TOKEN_END too, so that it ends a directive */
};

struct lexer {
  const char *next, *line_start;
  uint32_t line; /* of `next`; may be changed, as #line does */
  bool at_line_start;
  bool cplusplus; /* raw strings and digit separators */
  /* Where backslash-newlines were taken out of the text, so that lines are still counted. Ends with NULL; or is NULL.
   */
  const char *const *splices;
};

/* `text` is NUL-terminated, and its lines end with \n. */
struct lexer lexer_start(const char *text);

/* Gives TOKEN_END again and again at the end. */
struct token lexer_next(struct lexer *lexer);

/* Whether the line has no more tokens. */
bool lexer_at_line_end(struct lexer *lexer);

/* If <a header's name> comes next, reads it, with its brackets, as one TOKEN_STRING. */
bool lexer_next_angled(struct lexer *lexer, struct token *out);

static inline bool token_is(const struct token *token, const char *text) {
  return token->length == strlen(text) && memcmp(token->text, text, token->length) == 0;
}

/* Gives the bytes of a string or character token, and their count. `out` has room for as many as the token has. */
size_t token_decode(const struct token *token, char *out);

/* Of a hexadecimal digit; 16 for anything else. */
unsigned digit_value(char c);

/* For "%.*s". */
#define TOKEN_TEXT(token) (int)(token)->length, (token)->text

#endif
