/* #pragma and _Pragma: those that concern the preprocessor are obeyed, and the rest are passed on. */
#include "base/error.h"
#include "clc/preprocess/state.h"

struct saved_macro {
  struct macro *macro;
  struct saved_macro *older;
};

/* Reads ("...") after _Pragma. */
static struct pp_token read_operand(struct preprocessor *pp, const struct pp_token *name) {
  struct pp_token open = pp_next(pp), string = pp_next(pp), close = pp_next(pp);
  CLEANUP(text_free) struct text text = {0};
  if (spells(&open, "(") && string.kind == TOKEN_STRING && spells(&close, ")")) pp_unquote(&string, &text);
  else pp_error(pp, name, "_Pragma takes one string in parentheses");
  return pp_make_token(pp, TOKEN_PRAGMA, &text, name);
}

/* push_macro("NAME") and pop_macro("NAME") */
static void save_or_restore(struct preprocessor *pp, const struct tokens *line) {
  const struct pp_token *word = line->items;
  if (line->count != 4 || !spells(&word[1], "(") || word[2].kind != TOKEN_STRING || !spells(&word[3], ")")) {
    pp_error(pp, word, "#pragma %.*s takes a macro's name in quotes and parentheses", TOKEN_TEXT(word));
    return;
  }
  struct symbol *symbol = pp_symbol(pp, word[2].text + 1, word[2].length - 2);
  if (!symbol) return;
  if (spells(word, "push_macro")) {
    struct saved_macro entry = {symbol->macro, symbol->saved};
    symbol->saved = arena_copy(&pp->arena, &entry, sizeof entry);
    if (!symbol->saved) pp_check(pp, FAIL_NO_MEMORY());
  } else if (symbol->saved) {
    symbol->macro = symbol->saved->macro;
    symbol->saved = symbol->saved->older;
  }
}

/* The next compiler won't know the source's macros, so `unroll COUNT` is expanded here. The standards forbid that in
 * their own pragmas, where an extension's name is also a macro. */
static void pass_on(struct preprocessor *pp, const struct pp_token *at, const struct tokens *line) {
  bool is_standard = spells(line->items, "OPENCL") || spells(line->items, "STDC");
  size_t kept = is_standard ? line->count : 1;
  CLEANUP(tokens_free) struct tokens words = {0};
  for (size_t i = 0; i < kept; i++) tokens_push(pp, &words, line->items[i]);
  pp_expand_all(pp, line->items + kept, line->count - kept, &words);
  pp_write_directive(pp, at, "pragma", words.items, words.count);
}

/* An OpenCL compiler would say this itself. */
static void check_extension(struct preprocessor *pp, const struct tokens *line) {
  const struct pp_token *words = line->items;
  if (line->count != 5 || !spells(words, "OPENCL") || !spells(words + 1, "EXTENSION") || !spells(words + 4, "enable"))
    return;
  const struct symbol *symbol = pp_symbol(pp, words[2].text, words[2].length);
  if (symbol && !symbol->predefined && !spells(words + 2, "all"))
    pp_warning(pp, words + 2, "the device doesn't have the extension %.*s", TOKEN_TEXT(words + 2));
}

void pp_pragma(struct preprocessor *pp, const struct pp_token *token) {
  struct pp_token pragma = token->kind == TOKEN_PRAGMA ? *token : read_operand(pp, token);
  struct lexer lexer = lexer_start(pragma.text);
  lexer.line = pragma.line;
  CLEANUP(tokens_free) struct tokens line = {0};
  if (!pp_read_line(pp, &lexer, &line) || !line.count) return;

  if (!pp->input->target.for_opencl_compiler) check_extension(pp, &line);
  if (spells(line.items, "once")) current_file(pp)->header.content->once = true;
  else if (spells(line.items, "push_macro") || spells(line.items, "pop_macro")) save_or_restore(pp, &line);
  else pass_on(pp, &pragma, &line);
}
