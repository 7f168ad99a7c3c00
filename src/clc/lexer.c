#include "clc/lexer.h"

static bool is_digit(char c) { return c >= '0' && c <= '9'; }
static bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\v' || c == '\r'; }

static bool is_name_part(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '_' || c == '$' || (c & 0x80);
}

/* Editors and web pages put these where a space was meant. */
static bool is_no_break_space(const char *at) { return at[0] == '\xc2' && at[1] == '\xa0'; }

static void count_line(struct lexer *lexer, const char *line_start) {
  lexer->line++;
  if (line_start > lexer->line_start) lexer->line_start = line_start;
}

/* Moves to `end`, over text that may hold line breaks. */
static void advance_over_lines(struct lexer *lexer, const char *end) {
  for (const char *at = lexer->next; (at = memchr(at, '\n', end - at));) count_line(lexer, ++at);
  lexer->next = end;
}

static const char *comment_end(const char *start) {
  for (const char *star = start + 2; (star = strchr(star, '*')); star++)
    if (star[1] == '/') return star + 2;
  return NULL;
}

/* Stops at a token or a line break. */
static void skip_blanks(struct lexer *lexer) {
  for (;;) {
    while (is_blank(*lexer->next)) lexer->next++;
    const char *at = lexer->next, *end;
    if (at[0] == '/' && at[1] == '/') lexer->next = at + strcspn(at, "\n");
    else if (at[0] == '/' && at[1] == '*' && (end = comment_end(at))) advance_over_lines(lexer, end);
    else if (is_no_break_space(at)) lexer->next += 2;
    else return;
  }
}

static const char *name_end(const char *at) {
  for (;; at++) {
    bool universal_character = at[0] == '\\' && (at[1] == 'u' || at[1] == 'U');
    if (!universal_character && (!is_name_part(*at) || is_no_break_space(at))) return at;
  }
}

static const char *number_end(const char *at, bool cplusplus) {
  for (at++;; at++) {
    bool exponent_sign = (*at == '+' || *at == '-') && strchr("eEpP", at[-1]);
    bool separator = cplusplus && *at == '\'' && is_name_part(at[1]);
    if (!exponent_sign && !separator && *at != '.' && (!is_name_part(*at) || is_no_break_space(at))) return at;
  }
}

static const char *quoted_end(const char *quote, uint8_t *kind) {
  const char *at = quote + 1;
  while (*at && *at != '\n' && *at != *quote) at += at[0] == '\\' && at[1] && at[1] != '\n' ? 2 : 1;
  if (*at != *quote) *kind = TOKEN_OTHER;
  else *kind = *at++ == '"' ? TOKEN_STRING : TOKEN_CHARACTER;
  return at;
}

/* R"tag( ... )tag". One that is never closed takes the rest of the text. */
static const char *raw_string_end(const char *quote) {
  enum { LONGEST_TAG = 16 };
  const char *tag = quote + 1;
  size_t length = 0;
  while (length < LONGEST_TAG && tag[length] && tag[length] != '(') length++;
  for (const char *close = tag + length; (close = strchr(close, ')')); close++)
    if (strncmp(close + 1, tag, length) == 0 && close[length + 1] == '"') return close + length + 2;
  return quote + strlen(quote);
}

/* 0 if there is none. */
static size_t punctuator_length(const char *at) {
  char first = at[0], second = at[1];
  switch (first) {
  case '(':
  case ')':
  case '[':
  case ']':
  case '{':
  case '}':
  case ',':
  case ';':
  case '?':
  case '~': return 1;
  case '*':
  case '/':
  case '^':
  case '!':
  case '=': return second == '=' ? 2 : 1;
  case '+':
  case '&':
  case '|': return second == '=' || second == first ? 2 : 1;
  case '-': return second == '=' || second == '-' || second == '>' ? 2 : 1;
  case '<':
  case '>':
    if (second == first) return at[2] == '=' ? 3 : 2;
    return second == '=' || (first == '<' && (second == ':' || second == '%')) ? 2 : 1;
  case '%':
    if (second == ':') return at[2] == '%' && at[3] == ':' ? 4 : 2;
    return second == '=' || second == '>' ? 2 : 1;
  case ':': return second == '>' ? 2 : 1;
  case '#': return second == '#' ? 2 : 1;
  case '.': return second == '.' && at[2] == '.' ? 3 : 1;
  default: return 0;
  }
}

/* Moves over the token that starts at `next`, and gives its kind. */
static uint8_t scan(struct lexer *lexer) {
  const char *at = lexer->next, *end;
  uint8_t kind;
  if (!*at) return TOKEN_END;
  if (is_digit(at[0]) || (at[0] == '.' && is_digit(at[1]))) {
    lexer->next = number_end(at, lexer->cplusplus);
    return TOKEN_NUMBER;
  }
  const char *quote = at + (*at == 'L');
  if (*quote == '"' || *quote == '\'') {
    lexer->next = quoted_end(quote, &kind);
    return kind;
  }
  if ((end = name_end(at)) != at) {
    bool raw_string = lexer->cplusplus && *end == '"' && end[-1] == 'R' && end - at <= 3;
    if (raw_string) advance_over_lines(lexer, raw_string_end(end));
    else lexer->next = end;
    return raw_string ? TOKEN_STRING : TOKEN_NAME;
  }
  if (at[0] == '/' && at[1] == '*') {
    lexer->next += strlen(at);
    return TOKEN_OPEN_COMMENT;
  }
  size_t length = punctuator_length(at);
  lexer->next += length ? length : 1;
  return length ? TOKEN_PUNCTUATOR : TOKEN_OTHER;
}

struct lexer lexer_start(const char *text) {
  return (struct lexer){.next = text, .line_start = text, .line = 1, .at_line_start = true};
}

struct token lexer_next(struct lexer *lexer) {
  const char *start = lexer->next;
  for (skip_blanks(lexer); *lexer->next == '\n'; skip_blanks(lexer)) {
    count_line(lexer, ++lexer->next);
    lexer->at_line_start = true;
  }
  while (lexer->splices && *lexer->splices && *lexer->splices <= lexer->next) count_line(lexer, *lexer->splices++);

  struct token token = {
      .text = lexer->next,
      .line = lexer->line,
      .column = (uint32_t)(lexer->next - lexer->line_start) + 1,
      .after_space = lexer->next != start,
      .starts_line = lexer->at_line_start || !*lexer->next,
  };
  token.kind = scan(lexer);
  token.length = (uint32_t)(lexer->next - token.text);
  lexer->at_line_start = false;
  return token;
}

bool lexer_at_line_end(struct lexer *lexer) {
  struct lexer ahead = *lexer;
  skip_blanks(&ahead);
  if (*ahead.next && *ahead.next != '\n') return false; /* the next token must still see the space before it */
  *lexer = ahead;
  return true;
}

bool lexer_next_angled(struct lexer *lexer, struct token *out) {
  enum { LONGEST_PATH = 4096 }; /* so that a line full of '<' isn't searched over and over */
  struct lexer ahead = *lexer;
  skip_blanks(&ahead);
  const char *start = ahead.next;
  if (*start != '<') return false;
  size_t length = 1;
  while (length < LONGEST_PATH && start[length] && start[length] != '>' && start[length] != '\n') length++;
  if (start[length] != '>') return false;
  *out = lexer_next(lexer);
  out->kind = TOKEN_STRING;
  out->length = (uint32_t)length + 1;
  lexer->next = start + out->length;
  return true;
}

unsigned digit_value(char c) {
  if (c >= '0' && c <= '9') return c - '0';
  return (c | 32) >= 'a' && (c | 32) <= 'f' ? (c | 32) - 'a' + 10 : 16;
}

/* What \u and \U stand for. */
static char *put_utf8(char *out, uint32_t point) {
  int extra = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
  *out++ = (char)(extra ? 0xff80u >> extra | point >> 6 * extra : point);
  while (extra--) *out++ = (char)(0x80 | (point >> 6 * extra & 0x3f));
  return out;
}

size_t token_decode(const struct token *token, char *out) {
  static const char letters[] = "abefnrtv", meanings[] = "\a\b\033\f\n\r\t\v";
  const char *next = token->text + 1, *end = token->text + token->length - 1;
  char *start = out;
  while (next < end) {
    if (*next != '\\') {
      *out++ = *next++;
      continue;
    }
    char kind = *++next;
    bool is_octal = digit_value(kind) < 8, is_universal = (kind | 32) == 'u';
    if (!is_octal) next++;
    if (!is_octal && !is_universal && kind != 'x') {
      const char *letter = strchr(letters, kind);
      *out++ = (char)(letter ? meanings[letter - letters] : kind);
      continue;
    }
    uint32_t number = 0, base = is_octal ? 8 : 16, most = is_octal ? 3 : kind == 'u' ? 4 : kind == 'U' ? 8 : UINT32_MAX;
    for (; most && next < end && digit_value(*next) < base; most--) number = number * base + digit_value(*next++);
    if (is_universal) out = put_utf8(out, number);
    else *out++ = (char)number;
  }
  return out - start;
}
