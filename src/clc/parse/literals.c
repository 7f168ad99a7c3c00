/* Numbers, characters and strings. */
#include <stdio.h>
#include <stdlib.h>

#include "clc/parse/parser.h"

static struct expression *parse_integer(struct parser *p, const char *text) {
  unsigned base = text[0] != '0' ? 10 : (text[1] | 32) == 'x' ? 16 : (text[1] | 32) == 'b' ? 2 : 8;
  const char *digits = text + (base == 16 || base == 2 ? 2 : 0), *suffix = digits;
  uint64_t number = 0;
  for (; digit_value(*suffix) < base; suffix++)
    if (__builtin_mul_overflow(number, base, &number) || __builtin_add_overflow(number, digit_value(*suffix), &number))
      fail(p->tree, "%s is too large for any integer type", text);
  const char *suffixes = "u U l L ll LL ul uL Ul UL lu lU Lu LU ull uLL Ull ULL llu llU LLu LLU";
  if (suffix == digits || (*suffix && !has_word(suffixes, suffix, strlen(suffix))))
    fail(p->tree, "%s isn't a number", text);

  bool says_unsigned = strpbrk(suffix, "uU"), may_be_unsigned = says_unsigned || base != 10;
  bool is_long = strpbrk(suffix, "lL") || number > (may_be_unsigned ? UINT32_MAX : INT32_MAX);
  bool with_sign = !says_unsigned && number <= (is_long ? INT64_MAX : INT32_MAX);
  return integer_value(p->tree, integer_of_size(is_long ? 8 : 4, with_sign), number);
}

static struct expression *parse_real(struct parser *p, const char *text, bool is_hex) {
  /* strtod looks for the locale's decimal point, so it is given the number without one. */
  size_t room = strlen(text) + 32, length = is_hex ? 2 : 0, prefix = length;
  char *plain = memcpy(allocate(p->tree, room, 1), text, prefix);
  const char *next = text + prefix;
  long long exponent = 0;
  for (bool in_fraction = false;; next++) {
    if (*next == '.' && !in_fraction) in_fraction = true;
    else if (digit_value(*next) >= (is_hex ? 16u : 10u)) break;
    else plain[length++] = *next, exponent -= in_fraction ? (is_hex ? 4 : 1) : 0;
  }
  bool has_exponent = (*next | 32) == (is_hex ? 'p' : 'e'), valid = length > prefix && (has_exponent || !is_hex);
  if (has_exponent) {
    bool negative = *++next == '-';
    next += negative || *next == '+';
    valid &= digit_value(*next) < 10;
    uint64_t written = 0;
    for (; digit_value(*next) < 10; next++) written = min_u64(10 * written + digit_value(*next), INT32_MAX);
    exponent += negative ? -(long long)written : (long long)written;
  }
  if (!valid || (*next && !has_word("f F h H", next, strlen(next))))
    fail(p->tree, "%s isn't a number of OpenCL C", text);
  snprintf(plain + length, room - length, "%c%lld", is_hex ? 'p' : 'e', exponent);

  if ((*next | 32) == 'h') return real_value(p->tree, BASIC(HALF), strtod(plain, NULL));
  bool is_float = *next || p->tree->option_flags & OPTION_SINGLE_PRECISION_CONSTANT;
  return is_float ? real_value(p->tree, BASIC(FLOAT), strtof(plain, NULL))
                  : real_value(p->tree, BASIC(DOUBLE), strtod(plain, NULL));
}

struct expression *parse_literal(struct parser *p) {
  struct token token = p->cursor.token;
  if (token.kind == TOKEN_NUMBER) {
    const char *text = new_string(p->tree, "%.*s", TOKEN_TEXT(&token));
    bool is_hex = text[0] == '0' && (text[1] | 32) == 'x';
    advance(p);
    return strpbrk(text, is_hex ? ".pP" : ".eE") ? parse_real(p, text, is_hex) : parse_integer(p, text);
  }

  ARRAY(char) bytes = {0};
  do {
    if (*p->cursor.token.text == 'L') fail_at(p->tree, here(p), "OpenCL C has no wide characters");
    MAKE_ROOM(p->tree, bytes, bytes.count + p->cursor.token.length);
    bytes.count += token_decode(&p->cursor.token, bytes.items + bytes.count);
    advance(p);
  } while (token.kind == TOKEN_STRING && p->cursor.token.kind == TOKEN_STRING);
  if (token.kind == TOKEN_STRING) return string_value(p->tree, bytes.items, bytes.count);

  if (!bytes.count) fail(p->tree, "the character constant is empty");
  uint64_t bits = 0;
  for (size_t i = 0; i < bytes.count; i++) bits = bits << 8 | (unsigned char)bytes.items[i];
  return integer_value(p->tree, BASIC(INT), bytes.count == 1 ? (uint64_t)(int8_t)bits : bits);
}
