/* Evaluates the expression of an #if. */
#include <errno.h>
#include <stdlib.h>

#include "clc/preprocess/state.h"

struct value {
  uint64_t bits;
  bool is_unsigned;
};

struct evaluator {
  struct preprocessor *pp;
  struct pp_token token; /* the next one */
  unsigned depth;
  unsigned unevaluated; /* above 0 in an operand that &&, || or ?: passes over */
};

static struct value truth(bool holds) { return (struct value){holds, false}; }
static void advance(struct evaluator *e) { e->token = pp_next(e->pp); }

static bool accept(struct evaluator *e, const char *text) {
  if (!spells(&e->token, text)) return false;
  advance(e);
  return true;
}

static struct value integer(struct evaluator *e) {
  const struct pp_token *token = &e->token;
  bool binary = token->length > 2 && token->text[0] == '0' && (token->text[1] | ' ') == 'b' &&
                (token->text[2] == '0' || token->text[2] == '1');
  char *suffix;
  errno = 0;
  uint64_t bits = strtoull(token->text + 2 * binary, &suffix, 2 * binary);
  if (errno == ERANGE) pp_error(e->pp, token, "%.*s doesn't fit 64 bits", TOKEN_TEXT(token));

  bool is_unsigned = (*suffix | ' ') == 'u';
  suffix += is_unsigned;
  if ((*suffix | ' ') == 'l') suffix += 1 + (suffix[1] == suffix[0]);
  if (!is_unsigned) suffix += is_unsigned = (*suffix | ' ') == 'u';
  if (suffix != token->text + token->length) pp_expected(e->pp, token, "an integer");
  return (struct value){bits, is_unsigned || bits > INT64_MAX};
}

/* Moves over one character of a literal, which may be an escape. */
static uint32_t read_escaped(const char **at) {
  static const char letters[] = "abefnrtv", meanings[] = "\a\b\033\f\n\r\t\v";
  if (*(*at)++ != '\\') return (uint8_t)(*at)[-1];
  bool hexadecimal = **at == 'x';
  if (!hexadecimal && digit_value(**at) >= 8) {
    const char *letter = strchr(letters, *(*at)++);
    return (uint8_t)(letter ? meanings[letter - letters] : (*at)[-1]);
  }
  *at += hexadecimal;
  unsigned base = hexadecimal ? 16 : 8;
  uint32_t code = 0;
  for (int i = 0; (hexadecimal || i < 3) && digit_value(**at) < base; i++) code = code * base + digit_value(*(*at)++);
  return code;
}

static struct value character(struct evaluator *e) {
  bool wide = *e->token.text == 'L';
  const char *at = e->token.text + wide + 1, *end = e->token.text + e->token.length - 1;
  uint32_t code = 0, count = 0;
  for (; at < end; count++) code = wide ? read_escaped(&at) : code << 8 | (uint8_t)read_escaped(&at);
  if (!count) pp_error(e->pp, &e->token, "'' holds no character");
  return (struct value){(uint64_t)(count == 1 && !wide ? (int8_t)code : (int32_t)code), false};
}

static void require(struct evaluator *e, struct pp_token token, const char *text, const char *what) {
  if (!spells(&token, text)) pp_expected(e->pp, &token, what);
}

static struct value is_defined(struct evaluator *e) {
  struct pp_token name = pp_next_unexpanded(e->pp);
  bool enclosed = spells(&name, "(");
  if (enclosed) name = pp_next_unexpanded(e->pp);
  if (name.kind != TOKEN_NAME) pp_expected(e->pp, &name, "a macro's name after 'defined'");
  if (enclosed) require(e, pp_next_unexpanded(e->pp), ")", "')' after the macro's name");
  return truth(name.symbol && name.symbol->macro);
}

static struct value has_include(struct evaluator *e, bool next) {
  struct header header;
  require(e, pp_next(e->pp), "(", "'(' after __has_include");
  pp_find_header(e->pp, next, &header);
  require(e, pp_next(e->pp), ")", "')' after the header's name");
  return truth(header.content);
}

static struct value name_value(struct evaluator *e) {
  const struct pp_token *name = &e->token;
  if (spells(name, "defined")) return is_defined(e);
  if (spells(name, "__has_include")) return has_include(e, false);
  if (spells(name, "__has_include_next")) return has_include(e, true);
  if (name->symbol->macro && name->symbol->macro->kind == MACRO_DEFERRED && !e->unevaluated)
    pp_error(e->pp, name, "the value of %.*s is up to the device's compiler, so #if can't use it", TOKEN_TEXT(name));
  return truth(spells(name, "true"));
}

static struct value expression(struct evaluator *e);

/* Calls `parse` one level deeper. */
static struct value nested(struct evaluator *e, struct value (*parse)(struct evaluator *), bool evaluated) {
  if (e->depth == MAX_NESTING) {
    pp_over_limit(e->pp, &e->token, "this #if is nested deeper than the limit of %d", MAX_NESTING);
    advance(e);
    return truth(false);
  }
  e->depth++;
  e->unevaluated += !evaluated;
  struct value value = parse(e);
  e->unevaluated -= !evaluated;
  e->depth--;
  return value;
}

static struct value unary(struct evaluator *e) {
  char sign = *e->token.text;
  if (accept(e, "+") || accept(e, "-") || accept(e, "~") || accept(e, "!")) {
    struct value value = nested(e, unary, true);
    if (sign == '!') return truth(!value.bits);
    if (sign != '+') value.bits = sign == '-' ? -value.bits : ~value.bits;
    return value;
  }
  struct value value = {0};
  if (accept(e, "(")) {
    value = nested(e, expression, true);
    require(e, e->token, ")", "')'");
  } else if (e->token.kind == TOKEN_NUMBER) value = integer(e);
  else if (e->token.kind == TOKEN_CHARACTER) value = character(e);
  else if (e->token.kind == TOKEN_NAME) value = name_value(e);
  else pp_expected(e->pp, &e->token, "a value");
  advance(e);
  return value;
}

/* 0 if it isn't a binary operator. */
static int precedence(const struct pp_token *token) {
  static const char *const levels[][4] = {
      {"||"},       {"&&"},     {"|"},           {"^"}, {"&"}, {"==", "!="}, {"<", ">", "<=", ">="},
      {"<<", ">>"}, {"+", "-"}, {"*", "/", "%"},
  };
  for (size_t level = 0; level < COUNT_OF(levels); level++)
    for (size_t i = 0; i < COUNT_OF(*levels) && levels[level][i]; i++)
      if (spells(token, levels[level][i])) return (int)level + 1;
  return 0;
}

static uint64_t divide(struct evaluator *e, const struct pp_token *sign, uint64_t a, uint64_t b, bool is_unsigned) {
  bool quotient = spells(sign, "/");
  if (!b && !e->unevaluated) pp_error(e->pp, sign, "this #if divides by zero");
  if (!b) return 0;
  if (is_unsigned) return quotient ? a / b : a % b;
  if (b == UINT64_MAX) return quotient ? -a : 0; /* INT64_MIN / -1 would trap */
  return (uint64_t)(quotient ? (int64_t)a / (int64_t)b : (int64_t)a % (int64_t)b);
}

static uint64_t shift_right(struct value value, uint64_t count) {
  uint64_t fill = !value.is_unsigned && (int64_t)value.bits < 0 ? UINT64_MAX : 0;
  return count < 64 ? ((value.bits ^ fill) >> count) ^ fill : fill;
}

static struct value apply(struct evaluator *e, const struct pp_token *sign, struct value left, struct value right) {
  uint64_t a = left.bits, b = right.bits;
  bool is_unsigned = left.is_unsigned || right.is_unsigned;
  bool less = is_unsigned ? a < b : (int64_t)a < (int64_t)b;
  if (spells(sign, "||")) return truth(a || b);
  if (spells(sign, "&&")) return truth(a && b);
  if (spells(sign, "<=")) return truth(less || a == b);
  if (spells(sign, ">=")) return truth(!less);
  if (spells(sign, "<<")) return (struct value){b < 64 ? a << b : 0, left.is_unsigned};
  if (spells(sign, ">>")) return (struct value){shift_right(left, b), left.is_unsigned};
  switch (*sign->text) {
  case '=': return truth(a == b);
  case '!': return truth(a != b);
  case '<': return truth(less);
  case '>': return truth(!less && a != b);
  case '|': return (struct value){a | b, is_unsigned};
  case '^': return (struct value){a ^ b, is_unsigned};
  case '&': return (struct value){a & b, is_unsigned};
  case '+': return (struct value){a + b, is_unsigned};
  case '-': return (struct value){a - b, is_unsigned};
  case '*': return (struct value){a * b, is_unsigned};
  default: return (struct value){divide(e, sign, a, b, is_unsigned), is_unsigned};
  }
}

static struct value binary(struct evaluator *e, int above) {
  struct value left = unary(e);
  for (int level; (level = precedence(&e->token)) > above;) {
    struct pp_token sign = e->token;
    bool decided = spells(&sign, left.bits ? "||" : "&&");
    advance(e);
    e->unevaluated += decided;
    struct value right = binary(e, level);
    e->unevaluated -= decided;
    left = apply(e, &sign, left, right);
  }
  return left;
}

static struct value choice(struct evaluator *e) {
  struct value condition = binary(e, 0);
  if (!accept(e, "?")) return condition;
  struct value yes = nested(e, expression, condition.bits);
  if (!accept(e, ":")) pp_expected(e->pp, &e->token, "':'");
  struct value no = nested(e, choice, !condition.bits);
  return (struct value){condition.bits ? yes.bits : no.bits, yes.is_unsigned || no.is_unsigned};
}

static struct value expression(struct evaluator *e) {
  struct value value = choice(e);
  while (accept(e, ",")) value = choice(e);
  return value;
}

bool pp_evaluate(struct preprocessor *pp, const struct tokens *line) {
  struct evaluator e = {.pp = pp};
  pp_insert(pp, line->items, line->count, line->items[line->count]);
  advance(&e);
  struct value value = expression(&e);
  if (e.token.kind != TOKEN_END) pp_expected(pp, &e.token, "an operator");
  return value.bits != 0;
}
