/* Making, listing and spelling tokens. */
#include <stdlib.h>

#include "base/error.h"
#include "clc/preprocess/state.h"

void tokens_push(struct preprocessor *pp, struct tokens *tokens, struct pp_token token) {
  pp_check(pp, ARRAY_PUSH(*tokens, token));
}

void tokens_free(struct tokens *tokens) { free(tokens->items); }

void tokens_spell(const struct pp_token *tokens, size_t count, struct text *out) {
  for (size_t i = 0; i < count; i++) {
    if (i && tokens[i].after_space) text_putc(out, ' ');
    text_append(out, tokens[i].text, tokens[i].length);
  }
}

struct symbol *pp_symbol(struct preprocessor *pp, const char *name, size_t length) {
  struct symbol *symbol = dictionary_enter(&pp->symbols, &pp->arena, name, length, sizeof *symbol);
  if (!symbol) pp_check(pp, FAIL_NO_MEMORY());
  return symbol;
}

struct pp_token pp_adopt(struct preprocessor *pp, struct token token) {
  struct pp_token adopted = {
      .text = token.text,
      .symbol = token.kind == TOKEN_NAME ? pp_symbol(pp, token.text, token.length) : NULL,
      .length = token.length,
      .line = token.line,
      .column = token.column,
      .kind = token.kind,
      .after_space = token.after_space,
  };
  if (token.kind == TOKEN_OPEN_COMMENT) pp_error(pp, &adopted, "this comment is never closed");
  return pp->status == KILN_OK ? adopted : (struct pp_token){.text = ""};
}

struct pp_token pp_make_token(struct preprocessor *pp, uint8_t kind, const struct text *text,
                              const struct pp_token *at) {
  const char *copy = text->out_of_memory ? NULL : arena_copy(&pp->arena, text->data, text->length);
  if (!copy) {
    pp_check(pp, FAIL_NO_MEMORY());
    return (struct pp_token){.text = ""};
  }
  return pp_adopt(pp, (struct token){copy, (uint32_t)text->length, at->line, at->column, kind, at->after_space, false});
}

/* There `//` and quotes have no meaning between < and >. */
static bool header_name_is_due(const struct tokens *line) {
  if (line->count < 2) return false;
  const struct pp_token *last = &line->items[line->count - 1];
  return spells(last, "(") && (spells(last - 1, "__has_include") || spells(last - 1, "__has_include_next"));
}

bool pp_read_line(struct preprocessor *pp, struct lexer *lexer, struct tokens *out) {
  while (pp->status == KILN_OK && !lexer_at_line_end(lexer)) {
    struct token token;
    if (!header_name_is_due(out) || !lexer_next_angled(lexer, &token)) token = lexer_next(lexer);
    tokens_push(pp, out, pp_adopt(pp, token));
  }
  if (!pp_check(pp, ARRAY_RESERVE(*out, 1))) return false;
  uint32_t column = (uint32_t)(lexer->next - lexer->line_start) + 1;
  out->items[out->count] = (struct pp_token){.text = "", .line = lexer->line, .column = column};
  return true;
}

void pp_unquote(const struct pp_token *string, struct text *out) {
  const char *end = string->text + string->length - 1;
  for (const char *at = string->text + 1 + (*string->text == 'L'); at < end; at++) {
    if (at[0] == '\\' && (at[1] == '\\' || at[1] == '"')) at++;
    text_putc(out, *at);
  }
}
