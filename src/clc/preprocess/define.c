/* #define and #undef. */
#include "base/error.h"
#include "clc/preprocess/state.h"

struct symbol *pp_macro_name(struct preprocessor *pp, const struct pp_token *token) {
  if (token->kind == TOKEN_NAME && !spells(token, "defined")) return token->symbol;
  pp_expected(pp, token, "a macro's name");
  return NULL;
}

static void add_parameter(struct preprocessor *pp, struct macro *macro, struct symbol *symbol,
                          const struct pp_token *at) {
  if (!symbol) pp_expected(pp, at, "a parameter's name");
  else if (symbol->parameter) pp_error(pp, at, "there are two parameters named %.*s", TOKEN_TEXT(at));
  else symbol->parameter = ++macro->parameter_count;
}

/* Starts after the '(', and gives the token after the ')'. */
static const struct pp_token *read_parameters(struct preprocessor *pp, struct macro *macro, struct symbol *unnamed,
                                              const struct pp_token *at) {
  if (spells(at, ")")) return at + 1;
  for (;; at++) {
    add_parameter(pp, macro, spells(at, "...") ? unnamed : at->symbol, at);
    if (pp->status != KILN_OK) return at;
    at += at->kind == TOKEN_NAME;
    macro->variadic = spells(at, "...");
    at += macro->variadic;
    if (spells(at, ")")) return at + 1;
    if (macro->variadic || !spells(at, ",")) {
      pp_expected(pp, at, macro->variadic ? "')' after '...'" : "',' or ')' after a parameter");
      return at;
    }
  }
}

static bool is_parameter(const struct pp_token *token) { return token->symbol && token->symbol->parameter; }

static void read_replacement(struct preprocessor *pp, struct macro *macro, const struct pp_token *at) {
  size_t option_depth = 0; /* of parentheses, within __VA_OPT__ */
  for (; at->kind != TOKEN_END; at++) {
    struct part part = {.pasted = is_paste(at)};
    while (is_paste(at)) at++;
    if (part.pasted && (!macro->part_count || at->kind == TOKEN_END)) {
      pp_error(pp, at - 1, "## needs something on each side of it");
      return;
    }
    part.token = *at;
    if (macro->kind == MACRO_FUNCTION && is_hash(at)) {
      if (!is_parameter(++at)) {
        pp_expected(pp, at, "a parameter after #");
        return;
      }
      part.role = PART_QUOTED_ARGUMENT;
    } else if (is_parameter(at)) {
      part.role = PART_ARGUMENT;
    } else if (option_depth) {
      option_depth += spells(at, "(") - spells(at, ")");
      if (!option_depth) part.role = PART_OPTION_END;
    } else if (macro->variadic && spells(at, "__VA_OPT__") && spells(at + 1, "(")) {
      part.role = PART_OPTION_START;
      option_depth = 1;
      at++;
    }
    if (is_parameter(at)) part.parameter = at->symbol->parameter - 1;
    macro->parts[macro->part_count++] = part;
  }
  if (option_depth) pp_expected(pp, at, "')' to close __VA_OPT__");
}

static bool same_meaning(const struct macro *a, const struct macro *b) {
  if (a->kind != b->kind || a->variadic != b->variadic || a->parameter_count != b->parameter_count ||
      a->part_count != b->part_count)
    return false;
  for (size_t i = 0; i < a->part_count; i++) {
    const struct part *x = &a->parts[i], *y = &b->parts[i];
    if (x->role != y->role || x->pasted != y->pasted || x->parameter != y->parameter) return false;
    if (x->role != PART_TOKEN) continue;
    if (x->token.length != y->token.length || memcmp(x->token.text, y->token.text, x->token.length) != 0) return false;
  }
  return true;
}

void pp_define(struct preprocessor *pp, const struct tokens *line) {
  const struct pp_token *name = line->items, *at = name + 1;
  struct symbol *symbol = pp_macro_name(pp, name), *unnamed = pp_symbol(pp, "__VA_ARGS__", strlen("__VA_ARGS__"));
  if (!symbol || !unnamed) return;
  struct macro *macro = arena_alloc(&pp->arena, 1, sizeof *macro + (line->count - 1) * sizeof *macro->parts);
  if (!macro) {
    pp_check(pp, FAIL_NO_MEMORY());
    return;
  }
  macro->kind = spells(at, "(") && !at->after_space ? MACRO_FUNCTION : MACRO_OBJECT;
  if (macro->kind == MACRO_FUNCTION) at = read_parameters(pp, macro, unnamed, at + 1);
  if (pp->status == KILN_OK) read_replacement(pp, macro, at);
  unnamed->parameter = 0;
  while (--at > name)
    if (at->symbol) at->symbol->parameter = 0;

  /* Kernels often bring their own M_PI or FLT_MAX, which isn't worth a warning. */
  if (symbol->macro && !symbol->macro->predefined && !same_meaning(symbol->macro, macro))
    pp_warning(pp, name, "%.*s is redefined", TOKEN_TEXT(name));
  macro->predefined = pp->predefining;
  symbol->predefined |= pp->predefining;
  symbol->macro = macro;
}

void pp_undefine(struct preprocessor *pp, const struct tokens *line) {
  struct symbol *symbol = pp_macro_name(pp, &line->items[0]);
  if (!symbol) return;
  if (line->count > 1) pp_warning(pp, &line->items[1], "text after #undef is ignored");
  symbol->macro = NULL;
  /* Only these: a driver may implement built-in functions as macros, which a source's `#undef max` must not remove. */
  if (symbol->predefined && pp->input->target.for_opencl_compiler)
    pp_write_directive(pp, &line->items[0], "undef", line->items, 1);
}
