/* Statements. */
#include "clc/emit/emitter.h"

static void emit_optional(struct emitter *e, struct expression *expression) {
  if (expression) emit_expression(e, expression, BINDS_COMMA);
}

static void emit_body(struct emitter *e, const struct statement *statement) {
  emit(e, "{");
  emit_statements(e, statement->body);
  emit(e, " }");
}

static void emit_unroll(struct emitter *e, const struct statement *loop) {
  if (loop->unroll == UNROLL_UNSAID) return;
  emit(e, "\n#pragma unroll");
  if (loop->unroll != UNROLL_WHOLE) emit(e, " %u", (uint32_t)loop->unroll);
  mark_line(e, loop->position);
}

static void emit_for(struct emitter *e, const struct statement *loop) {
  emit(e, "{");
  emit_statements(e, loop->start);
  emit_unroll(e, loop);
  emit(e, " for (; ");
  emit_optional(e, loop->expression);
  emit(e, "; ");
  emit_optional(e, loop->step);
  emit(e, ") ");
  emit_body(e, loop);
  emit(e, " }");
}

static void emit_statement(struct emitter *e, const struct statement *statement) {
  struct expression *expression = statement->expression;
  switch (statement->kind) {
  case STATEMENT_EXPRESSION:
    emit_optional(e, expression);
    emit(e, ";");
    break;
  case STATEMENT_DECLARATION: emit_declaration(e, statement->variable); break;
  case STATEMENT_BLOCK: emit_body(e, statement); break;
  case STATEMENT_IF: emit_statements(e, statement->body); break;
  case STATEMENT_BRANCH:
    if (expression) emit(e, "if (%e) ", expression);
    emit_body(e, statement);
    if (statement->next) emit(e, " else");
    break;
  case STATEMENT_SWITCH:
    emit(e, "switch (%e) ", expression);
    emit_body(e, statement);
    break;
  case STATEMENT_FOR: emit_for(e, statement); break;
  case STATEMENT_WHILE:
    emit_unroll(e, statement);
    emit(e, "while (%e) ", expression);
    emit_body(e, statement);
    break;
  case STATEMENT_DO:
    emit_unroll(e, statement);
    emit(e, "do ");
    emit_body(e, statement);
    emit(e, " while (%e);", expression);
    break;
  case STATEMENT_RETURN: emit(e, expression ? "return %e;" : "return;", expression); break;
  case STATEMENT_BREAK: emit(e, "break;"); break;
  case STATEMENT_CONTINUE: emit(e, "continue;"); break;
  case STATEMENT_GOTO:
    emit(e, "goto ");
    emit_name(e, statement->label, "_label;");
    break;
  case STATEMENT_LABEL: emit_name(e, statement->label, "_label:;"); break;
  case STATEMENT_CASE: emit(e, expression ? "case %e:;" : "default:;", expression); break;
  case STATEMENT_ASM: emit_asm(e, statement->assembly); break;
  }
}

void emit_statements(struct emitter *e, const struct statement *first) {
  for (const struct statement *statement = first; statement; statement = statement->next) {
    if (statement->kind != STATEMENT_IF) mark_line(e, statement->position);
    emit_statement(e, statement);
  }
}
