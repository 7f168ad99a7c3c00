/* Inline PTX, in the syntax of gcc. */
#include "clc/parse/parser.h"

static const char *parse_string(struct parser *p) {
  if (p->cursor.token.kind != TOKEN_STRING) fail_expected(p, "a string");
  return parse_literal(p)->string;
}

/* operand = ("[" name "]")? string ("(" expression ")")? */
static struct asm_operand parse_operand(struct parser *p, uint32_t section) {
  struct asm_operand operand = {.section = section};
  if (take(p, "[")) {
    operand.name = expect_name(p)->text;
    expect(p, "]");
  }
  operand.constraint = parse_string(p);
  if (!take(p, "(")) return operand;
  operand.value = parse_expression(p);
  if (section == ASM_OUTPUTS) write_to(p->tree, operand.value);
  else operand.value = rvalue(p->tree, operand.value);
  expect(p, ")");
  return operand;
}

/* asm = "asm" "volatile"? "(" string (":" operand, ...)* ")" */
struct assembly *parse_asm(struct parser *p) {
  struct assembly *assembly = NEW(p->tree, struct assembly);
  advance(p);
  assembly->is_volatile = at_any(p, "volatile __volatile __volatile__");
  if (assembly->is_volatile) advance(p);
  expect(p, "(");
  assembly->text = parse_string(p);
  while (take(p, ":")) {
    assembly->sections++;
    for (bool more = !at_any(p, ": )"); more; more = take(p, ","))
      APPEND(p->tree, assembly->operands, parse_operand(p, assembly->sections));
    if (assembly->operands.count > TRANSLATE_MAX_ASM_OPERANDS)
      fail_limit(p->tree, "asm has more than %d operands", TRANSLATE_MAX_ASM_OPERANDS);
  }
  expect(p, ")");
  return assembly;
}
