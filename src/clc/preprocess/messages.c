/* Errors and warnings, with their place in the user's files. */
#include "base/error.h"
#include "clc/preprocess/state.h"

/* KILN_OK makes it a warning. */
static void report(struct preprocessor *pp, kiln_status status, const struct pp_token *at, const char *format,
                   va_list arguments) {
  enum { INCLUDERS_SHOWN = 8 };
  if (pp->status != KILN_OK) return;
  CLEANUP(text_free) struct text message = {0};
  text_printf(&message, "%s:%u:%u: %s: ", pp->files.count ? current_file(pp)->name : "<options>", at->line, at->column,
              status == KILN_OK ? "warning" : "error");
  text_vprintf(&message, format, arguments);
  for (size_t i = 1; i < pp->files.count && i <= INCLUDERS_SHOWN; i++) {
    const struct open_file *includer = current_file(pp) - i;
    text_printf(&message, "\n  included from %s:%u", includer->name, includer->lexer.line);
  }
  if (!pp_check(pp, text_status(&message))) return;
  text_printf(pp->log, "%s\n", message.data);
  if (status != KILN_OK) pp->status = FAIL(status, "%s", message.data);
}

#define REPORT(status)                         \
  do {                                         \
    va_list arguments;                         \
    va_start(arguments, format);               \
    report(pp, status, at, format, arguments); \
    va_end(arguments);                         \
  } while (0)

void pp_error(struct preprocessor *pp, const struct pp_token *at, const char *format, ...) {
  REPORT(KILN_ERROR_COMPILE);
}

void pp_over_limit(struct preprocessor *pp, const struct pp_token *at, const char *format, ...) {
  REPORT(KILN_ERROR_OUT_OF_RANGE);
}

void pp_warning(struct preprocessor *pp, const struct pp_token *at, const char *format, ...) {
  uint32_t flags = pp->input->options->flags;
  if (flags & OPTION_NO_WARNINGS || pp->warnings >= MAX_WARNINGS) return;
  pp->warnings++;
  REPORT(flags & OPTION_WARNINGS_ARE_ERRORS ? KILN_ERROR_COMPILE : KILN_OK);
}

void pp_expected(struct preprocessor *pp, const struct pp_token *found, const char *what) {
  if (found->kind == TOKEN_END) pp_error(pp, found, "expected %s before the end of the line", what);
  else pp_error(pp, found, "expected %s, not '%.*s'", what, TOKEN_TEXT(found));
}

bool pp_check(struct preprocessor *pp, kiln_status status) {
  if (pp->status == KILN_OK) pp->status = status;
  return pp->status == KILN_OK;
}
