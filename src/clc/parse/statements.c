/* Statements. Each starts with a #line, so that what NVRTC finds wrong is shown in the user's own file. */
#include "clc/parse/values.h"

static code parse_discarded(struct parser *p) { return rvalue(p, parse_expression(p)).code; }

static code parse_condition(struct parser *p) {
  expect(p, "(");
  code test = condition(p, parse_expression(p)).code;
  expect(p, ")");
  return test;
}

static code parse_block(struct parser *p) {
  code items = NULL;
  open_scope(p);
  while (!take(p, "}")) code_append(p, &items, parse_block_item(p));
  close_scope(p);
  return CODE(p, "{$ }", items);
}

static code parse_if(struct parser *p) {
  code chain = NULL;
  for (;;) {
    code test = parse_condition(p), body = parse_statement(p);
    chain = CODE(p, "$if ($) {$ }", chain, test, body);
    if (!take(p, "else")) return chain;
    if (!take(p, "if")) break;
    code_append(p, &chain, CODE(p, " else$", line_mark(p, p->previous)));
  }
  code otherwise = parse_statement(p);
  return CODE(p, "$ else {$ }", chain, otherwise);
}

static code parse_switch(struct parser *p) {
  expect(p, "(");
  struct value value = rvalue(p, parse_expression(p));
  if (!is_integer(value.type)) fail(p, "a switch needs an integer, not '%s'", type_name(p, value.type));
  expect(p, ")");
  const struct type *outer = p->function->switch_type;
  p->function->switch_type = promoted(value.type);
  code test = cast(p, value, promoted(value.type)).code, body = parse_statement(p);
  p->function->switch_type = outer;
  return CODE(p, "switch ($) {$ }", test, body);
}

static code parse_for(struct parser *p, code pragma) {
  code start = NULL, test = NULL, step = NULL;
  expect(p, "(");
  open_scope(p);
  if (starts_declaration(p, &p->cursor.token) || at(p, ";")) {
    start = parse_declaration(p);
  } else {
    start = parse_discarded(p);
    expect(p, ";");
  }
  if (!at(p, ";")) test = condition(p, parse_expression(p)).code;
  expect(p, ";");
  if (!at(p, ")")) step = parse_discarded(p);
  expect(p, ")");
  code body = parse_statement(p);
  close_scope(p);
  return CODE(p, "{ $; $for (; $; $) {$ } }", start, pragma, test, step, body);
}

static code parse_while(struct parser *p, code pragma) {
  code test = parse_condition(p), body = parse_statement(p);
  return CODE(p, "$while ($) {$ }", pragma, test, body);
}

static code parse_do(struct parser *p, code pragma) {
  code body = parse_statement(p);
  expect(p, "while");
  code mark = line_mark(p, p->previous), test = parse_condition(p);
  expect(p, ";");
  return CODE(p, "$do {$ }$while ($);", pragma, body, mark, test);
}

static code parse_return(struct parser *p) {
  const struct declaration *function = &p->function->declaration;
  const struct type *type = function->type->target;
  if (p->function->statement_expressions) fail(p, "a return inside ({ ... }) can't be translated");
  if (at(p, ";") && type->kind != TYPE_VOID) fail(p, "'%s' must return a value", function->name->text);
  if (at(p, ";")) return code_printf(p, "return");
  struct value value = parse_expression(p);
  if (type->kind == TYPE_VOID && value.type->kind != TYPE_VOID) fail(p, "'%s' returns nothing", function->name->text);
  return CODE(p, "return $", type->kind == TYPE_VOID ? value.code : convert(p, value, type).code);
}

static const char *parse_string(struct parser *p) {
  if (p->cursor.token.kind != TOKEN_STRING) fail_expected(p, "a string");
  return parse_literal(p).string;
}

static code string_code(struct parser *p, const char *string) { return quoted_code(p, string, strlen(string)); }

/* NULL if the constraint doesn't name a register. */
static const struct type *register_type(const char *constraint) {
  switch (constraint[strspn(constraint, "=+&")]) {
  case 'h': return BASIC(USHORT);
  case 'r': return BASIC(UINT);
  case 'l': return BASIC(ULONG);
  case 'f': return BASIC(FLOAT);
  case 'd': return BASIC(DOUBLE);
  default: return NULL;
  }
}

static code parse_asm_operand(struct parser *p, bool is_output) {
  const char *constraint = parse_string(p);
  if (!take(p, "(")) return string_code(p, constraint);
  struct value value = parse_expression(p);
  expect(p, ")");
  const struct type *type = rvalue(p, value).type, *held = register_type(constraint);
  if (is_pointer(type) && !(type->target->qualifiers & IN_GLOBAL))
    fail(p, "only global pointers can be handed to asm: the others are generic addresses on CUDA");

  /* An OpenCL compiler puts any value's bits in a register of its size; NVRTC wants the register's own type. */
  code operand = is_output ? value.code : cast(p, value, type).code;
  if (held && size_of(held) == size_of(type) && (is_vector(type) || is_real(type) != is_real(held)))
    operand = is_output ? CODE(p, "*($ *)$", held->code, address_of(p, value).code)
                        : CODE(p, "bit_cast<$>($)", held->code, operand);
  return CODE(p, "$($)", string_code(p, constraint), operand);
}

/* Inline PTX, as NVIDIA's OpenCL takes it. It may well read the work-group's registers. */
static code parse_asm(struct parser *p) {
  p->function->uses_work_group = p->function->synchronizes = p->may_load_read_only = true;
  advance(p);
  bool is_volatile = at_any(p, "volatile __volatile __volatile__");
  if (is_volatile) advance(p);
  expect(p, "(");
  code text = string_code(p, parse_string(p));
  for (int section = 0; take(p, ":"); section++) {
    code operands = NULL;
    if (!at_any(p, ": )")) do
        code_list(p, &operands, parse_asm_operand(p, section == 0));
      while (take(p, ","));
    text = CODE(p, "$ : $", text, operands);
  }
  expect(p, ")");
  return CODE(p, is_volatile ? "asm volatile($)" : "asm($)", text);
}

static code label_code(struct parser *p) { return suffixed_name(p, expect_name(p)->text, "_label"); }

/* Those that end with a semicolon. */
static code parse_simple_statement(struct parser *p) {
  code text = NULL;
  if (take(p, "return")) text = parse_return(p);
  else if (take(p, "goto")) text = CODE(p, "goto $", label_code(p));
  else if (take(p, "break")) text = code_printf(p, "break");
  else if (take(p, "continue")) text = code_printf(p, "continue");
  else if (at_any(p, "asm __asm __asm__") && !p->name->symbol) text = parse_asm(p);
  else if (!at(p, ";")) text = parse_discarded(p);
  expect(p, ";");
  return CODE(p, "$;", text);
}

static bool at_label(struct parser *p) {
  if (!p->name || p->name->keyword) return at(p, "case") || at(p, "default");
  struct token next = peek(p);
  return token_is(&next, ":");
}

static code parse_label(struct parser *p) {
  const struct type *switch_type = p->function->switch_type;
  if (p->name->keyword && !switch_type) fail_at(p, here(p), "'%s' is outside any switch", p->name->text);
  code mark = line_mark(p, here(p)), label;
  if (take(p, "default")) label = code_printf(p, "default");
  else if (take(p, "case")) label = CODE(p, "case $", cast(p, parse_integer_constant(p), switch_type).code);
  else label = label_code(p);
  expect(p, ":");
  return CODE(p, "$$:;", mark, label);
}

static void parse_pragma_count(struct parser *p, void *count) {
  uint64_t number = parse_integer_constant(p).constant.bits;
  if (number <= INT32_MAX) *(code *)count = code_number(p, max_u64(number, 1));
}

/* The count that a #pragma before the current token gives, which may be empty. It is only a hint, so one that can't be
 * read is left out. */
static code unroll_count(struct parser *p) {
  const struct cursor statement = p->cursor;
  if (!statement.unroll) return NULL;
  if (*statement.unroll == 'n') return code_number(p, 1);
  struct cursor pragma = {.lexer = lexer_start(statement.unroll), .file = statement.file};
  lexer_next(&pragma.lexer);
  if (lexer_at_line_end(&pragma.lexer)) return code_printf(p, "%s", "");
  size_t length = strcspn(pragma.lexer.next, "\n");
  if (memchr(pragma.lexer.next, '{', length)) return NULL;

  code count = NULL;
  pragma.lexer = lexer_start(STRING(p, "%.*s", (int)length, pragma.lexer.next));
  cursor_advance(&pragma);
  move_to(p, &pragma);
  if (parser_try(p, parse_pragma_count, &count) == KILN_ERROR_OUT_OF_MEMORY) fail_no_memory(p);
  move_to(p, &statement);
  return count;
}

static code parse_unlabelled(struct parser *p) {
  struct attributes attributes = {.unroll = unroll_count(p)};
  parse_attributes(p, &attributes);
  code mark = line_mark(p, here(p)), text;
  code pragma = attributes.unroll ? CODE(p, "\n#pragma unroll $$", attributes.unroll, mark) : NULL;
  if (take(p, "{")) text = parse_block(p);
  else if (take(p, "if")) text = parse_if(p);
  else if (take(p, "switch")) text = parse_switch(p);
  else if (take(p, "for")) text = parse_for(p, pragma);
  else if (take(p, "while")) text = parse_while(p, pragma);
  else if (take(p, "do")) text = parse_do(p, pragma);
  else text = parse_simple_statement(p);
  code_append(p, &mark, text);
  return mark;
}

code parse_statement(struct parser *p) {
  code text = NULL;
  nest(p);
  while (at_label(p)) code_append(p, &text, parse_label(p));
  code_append(p, &text, parse_unlabelled(p));
  unnest(p);
  return text;
}

/* Looks past attributes, which statements may have too. */
static bool at_declaration(struct parser *p) {
  struct cursor ahead = p->cursor;
  while (token_is(&ahead.token, "__attribute__") || token_is(&ahead.token, "__attribute")) {
    long depth = 0;
    do cursor_advance(&ahead);
    while ((depth += bracket_step(&ahead.token)) > 0 && ahead.token.kind != TOKEN_END);
    cursor_advance(&ahead);
  }
  if (token_is(&ahead.token, "_Static_assert") || starts_declaration(p, &ahead.token)) return true;
  /* Two names in a row: let the declaration say that the first isn't a type. */
  return p->name && !p->name->keyword && !p->name->symbol && !at(p, "asm") && peek(p).kind == TOKEN_NAME;
}

code parse_block_item(struct parser *p) {
  if (at_label(p)) return parse_label(p);
  if (!at_declaration(p)) return parse_statement(p);
  code mark = line_mark(p, here(p));
  code_append(p, &mark, parse_declaration(p));
  return mark;
}

static bool at_expression(struct parser *p) {
  if (at_label(p) || at_declaration(p) || at_any(p, "{ ; asm")) return false;
  return !p->name || !p->name->keyword || at_any(p, "sizeof vec_step __extension__");
}

/* GNU's ({ ... }) becomes a lambda, which NVRTC won't let a break or goto leave. */
struct value parse_statement_expression(struct parser *p) {
  if (!p->function) fail(p, "a program-scope initialiser must be constant");
  struct value last = {.type = BASIC(VOID)};
  code items = NULL;
  p->function->statement_expressions++;
  p->run_time_values++;
  open_scope(p);
  for (expect(p, "{"); !take(p, "}");) {
    if (!at_expression(p)) {
      code_append(p, &items, parse_block_item(p));
      continue;
    }
    code mark = line_mark(p, here(p));
    struct value value = rvalue(p, parse_expression(p));
    expect(p, ";");
    if (at(p, "}")) last = value;
    code_append(p, &items, CODE(p, at(p, "}") ? "$return $;" : "$$;", mark, value.code));
  }
  close_scope(p);
  p->function->statement_expressions--;
  return (struct value){last.type, .code = CODE(p, "[&]() -> $ {$ }()", last.type->code, items)};
}
