/* The output's text: names, strings, line numbers and the built-in headers. */
#include "base/embedded.h"
#include "clc/emit/emitter.h"

void emit(struct emitter *e, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  for (const char *hole; (hole = strchr(format, '%')); format = hole + 2) {
    text_append(e->out, format, hole - format);
    switch (hole[1]) {
    case 's': text_puts(e->out, va_arg(arguments, const char *)); break;
    case 'u': text_printf(e->out, "%u", va_arg(arguments, uint32_t)); break;
    case 'l': text_printf(e->out, "%llu", (unsigned long long)va_arg(arguments, uint64_t)); break;
    case 't': emit_type(e, va_arg(arguments, const struct type *)); break;
    case 'v': emit_variable_name(e, va_arg(arguments, const struct variable *)); break;
    case 'e': emit_expression(e, va_arg(arguments, struct expression *), BINDS_ASSIGNMENT); break;
    default: emit_expression(e, va_arg(arguments, struct expression *), BINDS_POSTFIX); break;
    }
  }
  text_puts(e->out, format);
  va_end(arguments);
}

void emit_quoted(struct emitter *e, const char *bytes, size_t length) {
  text_putc(e->out, '"');
  for (size_t i = 0; i < length; i++) {
    unsigned char byte = bytes[i];
    if (byte < ' ' || byte > '~' || strchr("\"\\?", byte)) text_printf(e->out, "\\%03o", byte);
    else text_putc(e->out, (char)byte);
  }
  text_putc(e->out, '"');
}

/* PTX has only ASCII names. */
static void append_ascii(struct text *out, const char *name) {
  for (; *name; name++) {
    if (*name & 0x80 || *name == '$' || *name == '\\') text_printf(out, "_x%02x", (unsigned char)*name);
    else text_putc(out, *name);
  }
}

void emit_name(struct emitter *e, const char *name, const char *suffix) {
  append_ascii(e->out, name);
  text_puts(e->out, suffix);
}

void emit_numbered_name(struct emitter *e, const char *name, uint32_t id) {
  append_ascii(e->out, name);
  text_printf(e->out, "_%u", id);
}

const char *entry_symbol(struct tree *tree, const struct function *kernel) {
  struct text name = {0};
  append_ascii(&name, kernel->name);
  text_puts(&name, TRANSLATE_SUFFIX);
  const char *symbol = name.out_of_memory ? NULL : arena_strdup(&tree->arena, name.data);
  text_free(&name);
  if (!symbol) fail_no_memory(tree);
  return symbol;
}

void mark_line(struct emitter *e, struct position position) {
  e->tree->position = position;
  text_printf(e->out, "\n#line %u", position.line);
  if (!position.file || position.file != e->marked_file) {
    struct token file = position_file(position);
    text_printf(e->out, " %.*s", TOKEN_TEXT(&file));
  }
  text_putc(e->out, '\n');
  e->marked_file = position.file;
}

void switch_to(struct emitter *e, enum section section) {
  e->out = &e->sections[section];
  e->marked_file = NULL;
}

static const char *header_text(const char *name, size_t length) {
  for (const struct embedded_file *file = embedded_files; file->name; file++) {
    const char *rest = file->name;
    skip_prefix(&rest, "builtins/");
    if (has_word(rest, name, length)) return file->text;
  }
  return NULL;
}

/* Pastes a header and those that it includes, each once. That is cheaper than having NVRTC include them. */
static void paste_header(struct emitter *e, const char *name, size_t length) {
  if (!add_to_set(e->tree, &e->pasted_headers, name, length)) return;
  const char *line = header_text(name, length);
  if (!line) fail(e->tree, "this build of Kiln lacks builtins/%.*s", (int)length, name);
  for (size_t line_length; *line; line += line_length + (line[line_length] != '\0')) {
    line_length = strcspn(line, "\n");
    const char *included = line;
    if (skip_prefix(&included, "#include \"")) paste_header(e, included, strcspn(included, "\""));
    else if (strncmp(line, "#pragma once", line_length) != 0)
      text_printf(&e->sections[SECTION_HEADERS], "%.*s\n", (int)line_length, line);
  }
}

void use_header(struct emitter *e, const char *name) { paste_header(e, name, strlen(name)); }
