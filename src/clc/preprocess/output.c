/* Writes tokens as text, each on its own line of the source, so that the next compiler's messages point there. */
#include "clc/preprocess/state.h"

static size_t columns_used(const struct output *out) { return out->text->length - out->line_start; }

static void end_line(struct output *out) {
  text_putc(out->text, '\n');
  out->line_start = out->text->length;
  out->line++;
}

/* A macro may put its arguments in any order, so a token from an earlier line stays on this one unless `exactly`. */
static void move_to_line(struct preprocessor *pp, uint32_t line, bool exactly) {
  enum { LONGEST_GAP = 8 };
  struct output *out = &pp->output;
  const char *file = pp->files.count ? current_file(pp)->name : pp->input->name;
  bool must_go_back = line < out->line && (exactly || !columns_used(out));
  if (out->file != file || must_go_back || line > (uint64_t)out->line + LONGEST_GAP) {
    if (columns_used(out)) end_line(out);
    text_printf(out->text, "#line %u ", line ? line : 1);
    source_quote(out->text, file);
    end_line(out);
    out->file = file;
    out->line = line;
  }
  while (out->line < line) end_line(out);
}

static bool never_joins(const struct pp_token *token) {
  return token->kind == TOKEN_PUNCTUATOR && strchr("()[]{},;~", *token->text);
}

/* Tokens that weren't neighbours in the source could read back as one. */
static bool needs_space(const struct pp_token *left, const struct pp_token *right) {
  return right->after_space || (left->text + left->length != right->text && !never_joins(left) && !never_joins(right));
}

static void append_spelling(struct text *out, const struct pp_token *token) {
  static const char *const digraphs[][2] = {{"<:", "["}, {":>", "]"}, {"<%", "{"}, {"%>", "}"}};
  for (size_t i = 0; i < COUNT_OF(digraphs) && token->kind == TOKEN_PUNCTUATOR; i++) {
    if (!spells(token, digraphs[i][0])) continue;
    text_puts(out, digraphs[i][1]);
    return;
  }
  text_append(out, token->text, token->length);
}

/* No compiler accepts these, and in the output they could start a directive or swallow a line. */
static void refuse_stray(struct preprocessor *pp, const struct pp_token *token) {
  const char *quote = token->text + (*token->text == 'L');
  if (*quote == '"' || *quote == '\'') pp_error(pp, token, "this %c is never closed", *quote);
  else if ((uint8_t)*quote < ' ') pp_error(pp, token, "the control character 0x%02x has no meaning here", *quote);
  else pp_error(pp, token, "'%.*s' has no meaning here", TOKEN_TEXT(token));
}

static void check_size(struct preprocessor *pp, const struct pp_token *at) {
  if (pp->output.text->length - pp->output.start > MAX_OUTPUT_MIB * MIB)
    pp_over_limit(pp, at, "the expanded source passes the limit of %d MiB", MAX_OUTPUT_MIB);
}

void pp_write_token(struct preprocessor *pp, const struct pp_token *token) {
  struct output *out = &pp->output;
  if (token->kind == TOKEN_OTHER || is_hash(token) || is_paste(token)) refuse_stray(pp, token);
  move_to_line(pp, token->line, false);

  size_t used = columns_used(out), spaces = used && needs_space(&out->last, token);
  if (token->line == out->line && token->column > used + 1) spaces = token->column - 1 - used;
  char *gap = spaces ? text_extend(out->text, spaces) : NULL;
  if (gap) memset(gap, ' ', spaces);
  append_spelling(out->text, token);
  out->last = *token;
  check_size(pp, token);
}

void pp_write_directive(struct preprocessor *pp, const struct pp_token *at, const char *name,
                        const struct pp_token *tokens, size_t count) {
  struct output *out = &pp->output;
  if (columns_used(out)) end_line(out);
  move_to_line(pp, at->line, true);
  text_printf(out->text, "#%s", name);
  for (size_t i = 0; i < count && pp->status == KILN_OK; i++) {
    if (tokens[i].kind == TOKEN_OTHER) refuse_stray(pp, &tokens[i]);
    if (i == 0 || needs_space(&tokens[i - 1], &tokens[i])) text_putc(out->text, ' ');
    append_spelling(out->text, &tokens[i]);
    check_size(pp, at);
  }
  end_line(out);
}

void pp_finish_output(struct preprocessor *pp) {
  struct output *out = &pp->output;
  if (out->text->length == out->start) move_to_line(pp, 1, true);
  if (columns_used(out)) end_line(out);
  pp_check(pp, text_status(out->text));
}
