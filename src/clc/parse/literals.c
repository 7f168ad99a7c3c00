/* Numbers, characters, strings, and the constants that the preprocessor leaves as names. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "clc/parse/values.h"

struct value integer_value(struct parser *p, const struct type *type, uint64_t bits) {
  static const char *const suffixes[] = {[TYPE_INT] = "", [TYPE_UINT] = "u", [TYPE_LONG] = "l", [TYPE_ULONG] = "ul"};
  struct value value = {.type = &basic_types[type->kind]};
  value.constant = fold_conversion((struct constant){true, .bits = bits}, BASIC(ULONG), type);
  unsigned long long exact = value.constant.bits;
  bool negative = is_signed(type) && (int64_t)exact < 0;
  if (type->kind >= TYPE_INT && !negative) value.code = code_printf(p, "%llu%s", exact, suffixes[type->kind]);
  else if (exact == (uint64_t)INT64_MIN) value.code = code_printf(p, "((long)%lluul)", exact);
  else value.code = code_printf(p, "((%s)%lld)", value.type->code->format, (long long)exact);
  return value;
}

/* Written in hexadecimal with no point, which is exact and the same in every locale. */
static struct value real_value(struct parser *p, const struct type *type, double real) {
  uint64_t bits = (struct constant){.real = real}.bits, digits = bits & (((uint64_t)1 << 52) - 1);
  int exponent = (int)(bits >> 52 & 0x7ff);
  if (exponent) digits |= (uint64_t)1 << 52;
  exponent = digits ? (exponent ? exponent : 1) - 1075 : 0;
  for (; digits && !(digits & 1); digits >>= 1) exponent++;

  const char *suffix = type->kind == TYPE_FLOAT ? "f" : "", *sign = signbit(real) ? "-" : "";
  code text = isfinite(real) ? code_printf(p, "(%s0x%llxp%d%s)", sign, (unsigned long long)digits, exponent, suffix)
                             : code_printf(p, "((%s)%s%s)", type->name, sign, isnan(real) ? "NAN" : "INFINITY");
  return (struct value){&basic_types[type->kind], text, .constant = {true, .real = real}};
}

struct value known_value(struct parser *p, const struct type *type, struct constant constant) {
  return is_real(type) ? real_value(p, type, constant.real) : integer_value(p, type, constant.bits);
}

static unsigned digit_value(char c) {
  if (c >= '0' && c <= '9') return c - '0';
  return (c | 32) >= 'a' && (c | 32) <= 'f' ? (c | 32) - 'a' + 10 : 16;
}

static struct value parse_integer(struct parser *p, const char *text) {
  unsigned base = text[0] != '0' ? 10 : (text[1] | 32) == 'x' ? 16 : (text[1] | 32) == 'b' ? 2 : 8;
  const char *digits = text + (base == 16 || base == 2 ? 2 : 0), *suffix = digits;
  uint64_t number = 0;
  for (; digit_value(*suffix) < base; suffix++)
    if (__builtin_mul_overflow(number, base, &number) || __builtin_add_overflow(number, digit_value(*suffix), &number))
      fail(p, "%s is too large for any integer type", text);
  const char *suffixes = "u U l L ll LL ul uL Ul UL lu lU Lu LU ull uLL Ull ULL llu llU LLu LLU";
  if (suffix == digits || (*suffix && !has_word(suffixes, suffix, strlen(suffix)))) fail(p, "%s isn't a number", text);

  bool says_unsigned = strpbrk(suffix, "uU"), may_be_unsigned = says_unsigned || base != 10;
  bool is_long = strpbrk(suffix, "lL") || number > (may_be_unsigned ? UINT32_MAX : INT32_MAX);
  bool with_sign = !says_unsigned && number <= (is_long ? INT64_MAX : INT32_MAX);
  return integer_value(p, integer_of_size(is_long ? 8 : 4, with_sign), number);
}

static struct value parse_real(struct parser *p, const char *text, bool is_hex) {
  /* strtod looks for the locale's decimal point, so it is given the number without one. */
  size_t room = strlen(text) + 32, length = is_hex ? 2 : 0, prefix = length;
  char *plain = memcpy(allocate(p, room, 1), text, prefix);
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
  if (valid && has_word("h H", next, strlen(next)))
    fail(p, "%s needs cl_khr_fp16, which isn't supported on CUDA", text);
  if (!valid || (*next && !has_word("f F", next, strlen(next)))) fail(p, "%s isn't a number of OpenCL C", text);
  snprintf(plain + length, room - length, "%c%lld", is_hex ? 'p' : 'e', exponent);

  bool is_float = *next || p->option_flags & OPTION_SINGLE_PRECISION_CONSTANT;
  return is_float ? real_value(p, BASIC(FLOAT), strtof(plain, NULL))
                  : real_value(p, BASIC(DOUBLE), strtod(plain, NULL));
}

static char *put_utf8(char *out, uint32_t point) {
  int extra = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
  *out++ = (char)(extra ? 0xff80u >> extra | point >> 6 * extra : point);
  while (extra--) *out++ = (char)(0x80 | (point >> 6 * extra & 0x3f));
  return out;
}

size_t decode_quoted(const struct token *token, char *out) {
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

code quoted_code(struct parser *p, const char *bytes, size_t length) {
  char *escaped = allocate(p, length + 1, 4), *end = escaped;
  for (size_t i = 0; i < length; i++) {
    unsigned char byte = bytes[i];
    if (byte < ' ' || byte > '~' || strchr("\"\\?", byte)) end += snprintf(end, 5, "\\%03o", byte);
    else *end++ = (char)byte;
  }
  return code_printf(p, "\"%s\"", escaped);
}

static const struct type *string_type(struct parser *p, size_t bytes) {
  return array_of(p, qualified(p, BASIC(CHAR), IN_CONSTANT), bytes);
}

static struct value string_value(struct parser *p, const char *bytes, size_t length) {
  return (struct value){string_type(p, length + 1), CODE(p, "((schar *)$)", quoted_code(p, bytes, length)),
                        .string = bytes};
}

struct value parse_literal(struct parser *p) {
  struct token token = p->cursor.token;
  if (token.kind == TOKEN_NUMBER) {
    const char *text = STRING(p, "%.*s", TOKEN_TEXT(&token));
    bool is_hex = text[0] == '0' && (text[1] | 32) == 'x';
    advance(p);
    return strpbrk(text, is_hex ? ".pP" : ".eE") ? parse_real(p, text, is_hex) : parse_integer(p, text);
  }

  ARRAY(char) bytes = {0};
  do {
    if (*p->cursor.token.text == 'L') fail_at(p, here(p), "OpenCL C has no wide characters");
    MAKE_ROOM(p, bytes, bytes.count + p->cursor.token.length);
    bytes.count += decode_quoted(&p->cursor.token, bytes.items + bytes.count);
    advance(p);
  } while (token.kind == TOKEN_STRING && p->cursor.token.kind == TOKEN_STRING);
  if (token.kind == TOKEN_STRING) return string_value(p, bytes.items, bytes.count);

  if (!bytes.count) fail(p, "the character constant is empty");
  uint64_t bits = 0;
  for (size_t i = 0; i < bytes.count; i++) bits = bits << 8 | (unsigned char)bytes.items[i];
  return integer_value(p, BASIC(INT), bytes.count == 1 ? (uint64_t)(int8_t)bits : bits);
}

bool predefined_value(struct parser *p, const char *name, struct value *out) {
  static const struct {
    const char *names;
    enum type_kind kind;
    double number;
  } constants[] = {
      {"false", TYPE_BOOL, 0},
      {"true", TYPE_BOOL, 1},
      {"CLK_LOCAL_MEM_FENCE", TYPE_INT, 1},
      {"CLK_GLOBAL_MEM_FENCE", TYPE_INT, 2},
      {"FP_ILOGB0", TYPE_INT, INT32_MIN},
      {"FP_ILOGBNAN", TYPE_INT, INT32_MAX},
      {"NAN", TYPE_FLOAT, NAN},
      {"INFINITY HUGE_VALF", TYPE_FLOAT, INFINITY},
      {"HUGE_VAL", TYPE_DOUBLE, INFINITY},
  };
  size_t length = strlen(name);
  for (size_t i = 0; i < COUNT_OF(constants); i++) {
    if (!has_word(constants[i].names, name, length)) continue;
    const struct type *type = &basic_types[constants[i].kind];
    double number = constants[i].number;
    *out = is_real(type) ? real_value(p, type, number) : integer_value(p, type, (int64_t)number);
    return true;
  }
  if (has_word("__DATE__ __TIME__", name, length)) { /* NVRTC expands them */
    size_t bytes = name[2] == 'D' ? sizeof "Mmm dd yyyy" : sizeof "hh:mm:ss";
    *out = (struct value){string_type(p, bytes), .code = code_printf(p, "((schar *)%s)", name)};
    return true;
  }
  if (!p->function || !has_word("__func__ __FUNCTION__", name, length)) return false;
  const char *function = p->function->declaration.name->text;
  *out = string_value(p, function, strlen(function));
  return true;
}
