/* #if and its relatives, and skipping the groups that they leave out. */
#include "clc/preprocess/state.h"

static bool opens(const struct pp_token *name) {
  return spells(name, "if") || spells(name, "ifdef") || spells(name, "ifndef");
}

static bool continues(const struct pp_token *name) {
  return spells(name, "else") || spells(name, "elif") || spells(name, "elifdef") || spells(name, "elifndef");
}

static bool holds(struct preprocessor *pp, const struct pp_token *directive, const struct tokens *line) {
  if (spells(directive, "else")) return true;
  if (spells(directive, "if") || spells(directive, "elif")) return pp_evaluate(pp, line);
  struct symbol *symbol = pp_macro_name(pp, &line->items[0]);
  if (!symbol) return false;
  if (line->count > 1) pp_warning(pp, &line->items[1], "text after #%.*s is ignored", TOKEN_TEXT(directive));
  if (spells(directive, "ifndef") && !current_file(pp)->guard &&
      pp->conditionals.count == current_file(pp)->outer_conditionals + 1)
    current_file(pp)->guard = symbol;
  return (symbol->macro != NULL) == (spells(directive, "ifdef") || spells(directive, "elifdef"));
}

/* Gives the name of the directive that ends the group, or TOKEN_END. */
static struct pp_token skip_group(struct preprocessor *pp) {
  struct lexer *lexer = &current_file(pp)->lexer;
  for (size_t depth = 0;;) {
    struct token token = lexer_next(lexer);
    if (token.kind == TOKEN_END || token.kind == TOKEN_OPEN_COMMENT) return pp_adopt(pp, token);
    if (!token.starts_line || !(token_is(&token, "#") || token_is(&token, "%:")) || lexer_at_line_end(lexer)) continue;
    struct pp_token name = pp_adopt(pp, lexer_next(lexer));
    bool ends = spells(&name, "endif");
    if (name.kind == TOKEN_END || (depth == 0 && (ends || continues(&name)))) return name;
    depth += opens(&name);
    depth -= ends;
  }
}

/* Obeys one directive, and says whether the text after it is to be read. */
static bool step(struct preprocessor *pp, const struct pp_token *directive) {
  struct open_file *file = current_file(pp);
  CLEANUP(tokens_free) struct tokens line = {0};
  if (opens(directive)) pp_check(pp, ARRAY_PUSH(pp->conditionals, (struct conditional){.start = *directive}));
  if (pp->conditionals.count == file->outer_conditionals)
    pp_error(pp, directive, "this #%.*s has no #if", TOKEN_TEXT(directive));
  if (!pp_read_line(pp, &file->lexer, &line)) return true;
  if (spells(directive, "endif")) {
    pp->conditionals.count--;
    return true;
  }

  struct conditional *conditional = &pp->conditionals.items[pp->conditionals.count - 1];
  if (conditional->has_else) pp_error(pp, directive, "#%.*s comes after #else", TOKEN_TEXT(directive));
  conditional->has_else = spells(directive, "else");
  file->outermost_items += continues(directive) && pp->conditionals.count == file->outer_conditionals + 1;
  if (conditional->taken) return false;
  conditional->taken = holds(pp, directive, &line);
  return conditional->taken;
}

bool pp_conditional(struct preprocessor *pp, const struct pp_token *directive) {
  if (!opens(directive) && !continues(directive) && !spells(directive, "endif")) return false;
  struct pp_token next = *directive;
  while (next.kind != TOKEN_END && !step(pp, &next)) next = skip_group(pp);
  return true;
}
