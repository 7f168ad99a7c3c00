/* The grammar of expressions. */
#include "clc/parse/values.h"

static struct value parse_unary(struct parser *p);

struct values parse_arguments(struct parser *p) {
  struct values arguments = {0};
  expect(p, "(");
  if (take(p, ")")) return arguments;
  do {
    struct value argument = rvalue(p, parse_assignment(p));
    MAKE_ROOM(p, arguments, arguments.count);
    arguments.items[arguments.count++] = argument;
  } while (take(p, ","));
  expect(p, ")");
  return arguments;
}

static struct value parse_call(struct parser *p, const struct name *name) {
  struct position position = p->previous;
  struct values arguments = parse_arguments(p);
  p->run_time_values++;
  p->previous = position; /* a fault in the call is shown at its name */
  if ((!p->function || p->in_static_initializer) && (name->symbol || strncmp(name->text, "as_", 3) != 0))
    fail(p, "this must be constant, so it can't call '%s'", name->text);
  return name->symbol ? call_function(p, name->overloads, arguments) : call_builtin(p, name->text, arguments);
}

static struct value parse_offsetof(struct parser *p) {
  expect(p, "(");
  struct value object = dereference(p, cast(p, integer_value(p, BASIC(INT), 0), pointer_to(p, parse_type_name(p))));
  expect(p, ",");
  do object = select_member(p, object, expect_name(p));
  while (take(p, "."));
  expect(p, ")");
  return cast(p, address_of(p, object), BASIC(ULONG));
}

static struct value parse_name(struct parser *p) {
  const struct name *name = expect_name(p);
  const struct symbol *symbol = name->symbol;
  struct value value;
  if (!symbol && predefined_value(p, name->text, &value)) return value;
  if (!symbol && strcmp(name->text, "__builtin_offsetof") == 0) return parse_offsetof(p);
  if (at(p, "(") && (!symbol || symbol->kind == SYMBOL_FUNCTION)) return parse_call(p, name);
  if (!symbol) fail(p, "'%s' hasn't been declared", name->text);
  if (symbol->kind == SYMBOL_ENUMERATOR) return integer_value(p, symbol->type, symbol->constant.bits);
  if (symbol->kind == SYMBOL_FUNCTION) fail(p, "'%s' is a function, which can only be called", name->text);
  if (symbol->kind == SYMBOL_TYPE) fail(p, "expected a value, but '%s' is a type", name->text);
  p->run_time_values += !symbol->constant.is_known || !is_number(symbol->type);
  if (symbol->datum) return use_datum(p, symbol);
  return (struct value){symbol->type, symbol->code, symbol->constant, symbol->string, .is_lvalue = true};
}

/* Macros write (f)(x) and ((f))(x). */
static bool at_function_in_parentheses(struct parser *p) {
  if (!p->name || p->name->keyword || (p->name->symbol && p->name->symbol->kind != SYMBOL_FUNCTION)) return false;
  struct cursor ahead = p->cursor;
  cursor_advance(&ahead);
  if (!token_is(&ahead.token, ")")) return false;
  cursor_advance(&ahead);
  return token_is(&ahead.token, "(");
}

static struct value parse_primary(struct parser *p) {
  enum token_kind kind = p->cursor.token.kind;
  if (kind == TOKEN_NUMBER || kind == TOKEN_CHARACTER || kind == TOKEN_STRING) return parse_literal(p);
  if (p->name && !p->name->keyword) return parse_name(p);
  if (!take(p, "(")) fail_expected(p, "an expression");
  if (at_function_in_parentheses(p)) {
    const struct name *name = expect_name(p);
    advance(p);
    return parse_call(p, name);
  }
  struct value value = at(p, "{") ? parse_statement_expression(p) : parse_expression(p);
  expect(p, ")");
  value.code = CODE(p, "($)", value.code);
  return value;
}

static struct value parse_postfix(struct parser *p, struct value value) {
  for (;;) {
    if (take(p, "[")) {
      value = subscript(p, value, parse_expression(p));
      expect(p, "]");
    } else if (take(p, ".")) {
      value = select_member(p, value, expect_name(p));
    } else if (take(p, "->")) {
      value = dereference(p, value);
      value = select_member(p, value, expect_name(p));
    } else if (take(p, "++")) {
      value = increment(p, OP_ADD, value, true);
    } else if (take(p, "--")) {
      value = increment(p, OP_SUBTRACT, value, true);
    } else {
      if (at(p, "(")) fail(p, "'%s' isn't a function, and can't be called", type_name(p, value.type));
      return value;
    }
  }
}

static bool at_type_in_parentheses(struct parser *p) {
  if (!at(p, "(")) return false;
  struct token next = peek(p);
  return starts_declaration(p, &next);
}

static const struct type *parse_type_in_parentheses(struct parser *p) {
  expect(p, "(");
  const struct type *type = parse_type_name(p);
  expect(p, ")");
  return type;
}

/* In C it is an object that lasts to the end of its block, where C++ would drop it at the end of the expression. */
static struct value parse_compound_literal(struct parser *p, const struct type *type) {
  struct value initializer = parse_initializer(p, type);
  if (!p->function || p->in_static_initializer) {
    if (type->kind == TYPE_ARRAY) fail(p, "an array literal can't initialise constant data; give the array a name");
    return initializer;
  }
  struct value object = temporary(p, initializer.type);
  object.code = CODE(p, "($, $)", initialize(p, object.code, initializer), object.code);
  return object;
}

static struct value parse_cast(struct parser *p) {
  const struct type *type = parse_type_in_parentheses(p);
  if (at(p, "{")) return parse_postfix(p, parse_compound_literal(p, type));
  if (is_vector(type) && at(p, "(") && !at_type_in_parentheses(p))
    return parse_postfix(p, vector_literal(p, type, parse_arguments(p)));
  return cast(p, parse_unary(p), type);
}

/* sizeof, _Alignof and vec_step */
static struct value parse_type_query(struct parser *p) {
  bool is_sizeof = at(p, "sizeof"), is_vec_step = at(p, "vec_step");
  advance(p);
  const struct type *type = at_type_in_parentheses(p) ? parse_type_in_parentheses(p) : NULL;
  if (!type) type = parse_unary(p).type;
  else if (at(p, "{")) type = parse_postfix(p, parse_compound_literal(p, type)).type;
  if (type->kind != TYPE_VOID && !is_complete(type)) fail(p, "the size of '%s' isn't known", type_name(p, type));
  if (is_vec_step) return integer_value(p, BASIC(INT), is_vector(type) ? size_of(type) / size_of(type->target) : 1);
  return integer_value(p, BASIC(ULONG), is_sizeof ? size_of(type) : alignment_of(type));
}

static struct value parse_prefixed(struct parser *p) {
  char symbol = *p->cursor.token.text;
  bool is_doubled = p->cursor.token.length == 2;
  advance(p);
  struct value operand = parse_unary(p);
  if (is_doubled) return increment(p, symbol == '+' ? OP_ADD : OP_SUBTRACT, operand, false);
  if (symbol == '&') return address_of(p, operand);
  return symbol == '*' ? dereference(p, operand) : unary(p, symbol, operand);
}

static struct value parse_unary(struct parser *p) {
  nest(p);
  take(p, "__extension__");
  bool is_keyword = p->name && p->name->keyword, is_punctuator = p->cursor.token.kind == TOKEN_PUNCTUATOR;
  struct value value;
  if (is_keyword && at_any(p, "sizeof vec_step _Alignof __alignof __alignof__")) value = parse_type_query(p);
  else if (at_type_in_parentheses(p)) value = parse_cast(p);
  else if (is_punctuator && at_any(p, "- + ! ~ * & ++ --")) value = parse_prefixed(p);
  else value = parse_postfix(p, parse_primary(p));
  unnest(p);
  return value;
}

/* The operation that the current token spells, but for its last `ignored` characters; OP_COUNT if none. */
static enum operation operation_here(const struct parser *p, uint32_t ignored) {
  struct token token = p->cursor.token;
  if (token.kind != TOKEN_PUNCTUATOR) return OP_COUNT;
  token.length -= ignored;
  enum operation operation = 0;
  for (; operation < OP_COUNT; operation++) {
    const char *symbol = operations[operation].symbol.format;
    if (*symbol == *token.text && token_is(&token, symbol)) break;
  }
  return operation;
}

static struct value parse_binary(struct parser *p, int lowest_precedence) {
  struct value left = parse_unary(p);
  for (;;) {
    enum operation operation = operation_here(p, 0);
    if (operation == OP_COUNT || operations[operation].precedence < lowest_precedence) return left;
    advance(p);
    nest(p);
    left = binary(p, operation, left, parse_binary(p, operations[operation].precedence + 1));
    unnest(p);
  }
}

static struct value parse_conditional(struct parser *p) {
  struct value test = parse_binary(p, 0);
  if (!take(p, "?")) return test;
  nest(p);
  struct value yes = parse_expression(p);
  expect(p, ":");
  struct value no = parse_conditional(p);
  unnest(p);
  return conditional(p, test, yes, no);
}

struct value parse_assignment(struct parser *p) {
  struct value target = parse_conditional(p);
  const struct token *token = &p->cursor.token;
  if (token->kind != TOKEN_PUNCTUATOR || token->text[token->length - 1] != '=') return target;
  enum operation operation = operation_here(p, 1);
  advance(p);
  nest(p);
  struct value source = parse_assignment(p);
  unnest(p);
  return operation == OP_COUNT ? assign(p, target, source) : assign_with(p, operation, target, source);
}

struct value parse_expression(struct parser *p) {
  struct value value = parse_assignment(p);
  while (take(p, ",")) {
    code first = rvalue(p, value).code;
    struct value next = rvalue(p, parse_assignment(p));
    value = (struct value){next.type, .code = CODE(p, "($, $)", first, next.code)};
  }
  return value;
}

struct value parse_integer_constant(struct parser *p) {
  struct value value = rvalue(p, parse_conditional(p));
  if (!is_integer(value.type) || !value.constant.is_known) fail(p, "expected an integer constant");
  return value;
}
