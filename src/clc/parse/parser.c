#include "clc/parse/parser.h"

#include <stdlib.h>

void parser_start(struct parser *p, struct tree *tree, const char *text) {
  *p = (struct parser){.tree = tree, .cursor.lexer = lexer_start(text)};
  define_keywords(p);
  advance(p);
  tree->position = here(p);
}

bool parser_try(struct parser *p, void (*step)(void *context), void *context) {
  uint32_t nesting = p->nesting;
  kiln_status status = tree_try(p->tree, step, context);
  if (status == KILN_ERROR_OUT_OF_MEMORY) fail_no_memory(p->tree);
  p->nesting = nesting;
  p->in_parameters = false;
  return status == KILN_OK;
}

void fail_expected(struct parser *p, const char *what) {
  if (p->cursor.token.kind == TOKEN_END) fail(p->tree, "expected %s, but the source ends", what);
  /* What is missing at the end of a line belongs to that line. */
  bool closes = what[0] == '\'' && p->cursor.token.starts_line;
  fail_at(p->tree, closes ? p->tree->position : here(p), "expected %s before '%.*s'", what,
          TOKEN_TEXT(&p->cursor.token));
}

void nest(struct parser *p) {
  if (++p->nesting > TRANSLATE_MAX_NESTING) fail_limit(p->tree, "nested more than %d deep", TRANSLATE_MAX_NESTING);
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
      cursor->packing = (cursor->packing & ~current) | strtoull(word.text, NULL, 10);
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
    lexer->line = (uint32_t)strtoull(word.text, NULL, 10) - 1;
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
  p->tree->position = here(p);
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
  if (!take(p, text)) fail_expected(p, new_string(p->tree, "'%s'", text));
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
