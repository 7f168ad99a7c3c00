#include "clc/parse/parser.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "clc/parse/values.h"

kiln_status parser_try(struct parser *p, void (*step)(struct parser *p, void *context), void *context) {
  jmp_buf here, *outer = p->on_failure;
  uint32_t nesting = p->nesting;
  p->on_failure = &here;
  if (setjmp(here) == 0) {
    step(p, context);
    p->status = KILN_OK;
  }
  p->on_failure = outer;
  p->nesting = nesting;
  p->in_parameters = false;
  return p->status;
}

static struct token file_token(const char *quote) {
  struct lexer lexer = lexer_start(quote ? quote : "\"source\"");
  return lexer_next(&lexer);
}

kiln_status parser_report(const struct parser *p) {
  if (p->status == KILN_ERROR_OUT_OF_MEMORY) return FAIL_NO_MEMORY();
  struct token quoted = file_token(p->failed_at.file);
  char *file = malloc(quoted.length + 1);
  if (!file) return FAIL_NO_MEMORY();
  file[decode_quoted(&quoted, file)] = '\0';
  error_set(p->status, 0, "%s:%u:%u: error: %s", file, p->failed_at.line, p->failed_at.column, p->message);
  free(file);
  return p->status;
}

void parser_start(struct parser *p, const char *text) {
  define_keywords(p);
  p->cursor.lexer = lexer_start(text);
  advance(p);
  p->previous = here(p);
}

static _Noreturn void give_up(struct parser *p, kiln_status status, struct position position) {
  p->status = status;
  p->failed_at = position;
  longjmp(*p->on_failure, 1);
}

void fail_at(struct parser *p, struct position position, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(p->message, sizeof p->message, format, arguments);
  va_end(arguments);
  give_up(p, KILN_ERROR_COMPILE, position);
}

void fail_limit(struct parser *p, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(p->message, sizeof p->message, format, arguments);
  va_end(arguments);
  give_up(p, KILN_ERROR_OUT_OF_RANGE, p->previous);
}

void fail_expected(struct parser *p, const char *what) {
  if (p->cursor.token.kind == TOKEN_END) fail(p, "expected %s, but the source ends", what);
  /* What is missing at the end of a line belongs to that line. */
  bool closes = what[0] == '\'' && p->cursor.token.starts_line;
  fail_at(p, closes ? p->previous : here(p), "expected %s before '%.*s'", what, TOKEN_TEXT(&p->cursor.token));
}

void fail_no_memory(struct parser *p) { give_up(p, KILN_ERROR_OUT_OF_MEMORY, p->previous); }

void *allocate(struct parser *p, size_t count, size_t item_bytes) {
  void *memory = arena_alloc(&p->arena, count, item_bytes);
  if (!memory) fail_no_memory(p);
  return memory;
}

void make_room(struct parser *p, void *items_address, size_t *capacity, size_t index, size_t item_bytes) {
  if (index < *capacity) return;
  size_t larger = max_u64(2 * *capacity, index + 4);
  void *old, *items = allocate(p, larger, item_bytes);
  memcpy(&old, items_address, sizeof old);
  if (old) memcpy(items, old, *capacity * item_bytes);
  memcpy(items_address, &items, sizeof items);
  *capacity = larger;
}

void nest(struct parser *p) {
  if (++p->nesting > TRANSLATE_MAX_NESTING) fail_limit(p, "nested more than %d deep", TRANSLATE_MAX_NESTING);
}

static bool next_on_line(struct lexer *lexer, struct token *token) {
  if (lexer_at_line_end(lexer)) return false;
  *token = lexer_next(lexer);
  return true;
}

static void read_pack_pragma(struct cursor *cursor) {
  const uint64_t current = 0xff;
  struct token word;
  for (bool empty = true; next_on_line(&cursor->lexer, &word); empty &= token_is(&word, "(")) {
    if (token_is(&word, "push")) cursor->packing = cursor->packing << 8 | (cursor->packing & current);
    else if (token_is(&word, "pop")) cursor->packing >>= 8;
    else if (token_is(&word, ")") && empty) cursor->packing &= ~current;
    else if (has_word("1 2 4 8 16", word.text, word.length))
      cursor->packing = (cursor->packing & ~current) | strtoul(word.text, NULL, 10);
  }
}

static void read_directive(struct cursor *cursor) {
  struct lexer *lexer = &cursor->lexer;
  struct token directive, word, last;
  if (!next_on_line(lexer, &directive) || !next_on_line(lexer, &word)) return;
  bool is_pragma = token_is(&directive, "pragma");
  if (is_pragma && token_is(&word, "pack")) read_pack_pragma(cursor);
  if (is_pragma && has_word("unroll nounroll", word.text, word.length)) cursor->unroll = word.text;

  bool is_contract = false;
  for (last = word; next_on_line(lexer, &last);) is_contract |= token_is(&last, "FP_CONTRACT");
  cursor->contraction_off |= is_pragma && is_contract && token_is(&last, "OFF");
  if (token_is(&directive, "line")) {
    lexer->line = (uint32_t)strtoul(word.text, NULL, 10) - 1;
    if (last.kind == TOKEN_STRING) cursor->file = last.text;
  }
}

void cursor_advance(struct cursor *cursor) {
  cursor->unroll = NULL;
  for (;;) {
    cursor->token = lexer_next(&cursor->lexer);
    if (!cursor->token.starts_line || !token_is(&cursor->token, "#")) return;
    read_directive(cursor);
  }
}

void move_to(struct parser *p, const struct cursor *cursor) {
  p->cursor = *cursor;
  p->name = name_of(p, &cursor->token);
}

void advance(struct parser *p) {
  p->previous = here(p);
  cursor_advance(&p->cursor);
  p->name = name_of(p, &p->cursor.token);
}

struct token peek(const struct parser *p) {
  struct cursor ahead = p->cursor;
  cursor_advance(&ahead);
  return ahead.token;
}

struct position here(const struct parser *p) {
  return (struct position){p->cursor.file, p->cursor.token.line, p->cursor.token.column};
}

bool at_any(const struct parser *p, const char *words) {
  return has_word(words, p->cursor.token.text, p->cursor.token.length);
}

void expect(struct parser *p, const char *text) {
  if (!take(p, text)) fail_expected(p, STRING(p, "'%s'", text));
}

struct name *expect_name(struct parser *p) {
  struct name *name = p->name;
  if (!name || name->keyword) fail_expected(p, "a name");
  advance(p);
  return name;
}

int bracket_step(const struct token *token) {
  if (token->kind != TOKEN_PUNCTUATOR) return 0;
  return strchr("([{", *token->text) ? 1 : strchr(")]}", *token->text) ? -1 : 0;
}

void skip_brackets(struct parser *p) {
  for (long depth = 0; (depth += bracket_step(&p->cursor.token)) > 0; cursor_advance(&p->cursor))
    if (p->cursor.token.kind == TOKEN_END) fail_expected(p, "a closing bracket");
  advance(p);
}

code line_mark(struct parser *p, struct position position) {
  if (position.file && position.file == p->marked_file) return code_printf(p, "\n#line %u\n", position.line);
  code mark = line_mark_apart(p, position);
  p->marked_file = position.file;
  return mark;
}

code line_mark_apart(struct parser *p, struct position position) {
  struct token file = file_token(position.file);
  p->marked_file = NULL;
  return code_printf(p, "\n#line %u %.*s\n", position.line, TOKEN_TEXT(&file));
}

code code_number(struct parser *p, uint64_t number) { return code_printf(p, "%llu", (unsigned long long)number); }

void use_header(struct parser *p, const char *name) {
  struct header_use **link = &p->headers;
  for (; *link; link = &(*link)->next)
    if (strcmp((*link)->name, name) == 0) return;
  *link = NEW(p, struct header_use);
  (*link)->name = name;
}

bool has_word(const char *words, const char *word, size_t length) {
  while (*words) {
    const char *end = words;
    while (*end && *end != ' ') end++;
    if ((size_t)(end - words) == length && memcmp(words, word, length) == 0) return true;
    words = end + (*end == ' ');
  }
  return false;
}

uint32_t read_lane_count(const char **text) {
  const char *digits = *text;
  uint32_t lanes = digits[0] == '1' && digits[1] == '6' ? 16 : digits[0] <= '8' ? (uint32_t)(digits[0] - '0') : 0;
  if (!is_lane_count(lanes)) return 1;
  *text += lanes == 16 ? 2 : 1;
  return lanes;
}
