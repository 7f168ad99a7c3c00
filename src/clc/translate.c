#include "clc/translate.h"

#include "base/embedded.h"
#include "clc/parse/parser.h"

struct translate_request {
  const struct translate_input *input;
  struct arena *arena;
  struct translation *out;
  struct text source;
};

static const char *header_text(const char *name, size_t length) {
  for (const struct embedded_file *file = embedded_files; file->name; file++)
    if (strncmp(file->name, "builtins/", 9) == 0 && has_word(file->name + 9, name, length)) return file->text;
  return NULL;
}

/* Pastes a built-in header and those that it includes, each once. That is cheaper than having NVRTC include them. */
static void paste_header(struct parser *p, const char *name, size_t length, struct text *out) {
  static const char include[] = "#include \"";
  if (!add_to_set(p, &p->pasted_headers, name, length)) return;
  const char *line = header_text(name, length);
  if (!line) fail(p, "this build of Kiln lacks builtins/%.*s", (int)length, name);
  for (size_t line_length; *line; line += line_length + (line[line_length] != '\0')) {
    line_length = strcspn(line, "\n");
    if (strncmp(line, include, strlen(include)) == 0)
      paste_header(p, line + strlen(include), strcspn(line + strlen(include), "\""), out);
    else if (strncmp(line, "#pragma once", line_length) != 0) text_printf(out, "%.*s\n", (int)line_length, line);
  }
}

static void write_source(struct parser *p, struct text *out) {
  if (p->option_flags & OPTION_FAST_RELAXED_MATH) text_puts(out, "#define RELAXED_MATH\n");
  text_puts(out, "#line 1 \"<built-ins>\"\nnamespace opencl {\n");
  for (const struct header_use *use = p->headers; use; use = use->next)
    paste_header(p, use->name, strlen(use->name), out);
  if (code_write(CODE(p, "$$\n}\n", p->by_lane, p->program), out) != KILN_OK) fail_no_memory(p);
}

/* Division and square roots are as exact as OpenCL asks, and as NVIDIA's own OpenCL makes them. */
static const char *const *nvrtc_options(const struct parser *p, struct arena *arena) {
  bool exact = p->option_flags & OPTION_CORRECTLY_ROUNDED_DIVIDE_SQRT;
  const char *options[] = {
      p->needs_designators ? "--std=c++20" : "--std=c++17",
      "--disable-warnings", /* they would be about our code, not the user's */
      exact ? "--prec-div=true" : "--prec-div=false",
      exact ? "--prec-sqrt=true" : "--prec-sqrt=false",
      p->option_flags & OPTION_DENORMS_ARE_ZERO ? "--ftz=true" : "--ftz=false",
      p->cursor.contraction_off ? "--fmad=false" : "--fmad=true",
      NULL,
  };
  return arena_copy(arena, options, sizeof options);
}

static void translate_program(struct parser *p, void *context) {
  struct translate_request *request = context;
  use_header(p, "core.hpp");
  use_header(p, "work_item.hpp");
  parser_start(p, request->input->expanded);
  while (p->cursor.token.kind != TOKEN_END) parse_declaration(p);
  check_data_defined(p);
  finish_functions(p);
  for (const struct function *function = p->functions; function; function = function->next)
    if (is_kernel(function)) add_entry_point(p, function);

  write_source(p, &request->source);
  struct translation translation = {
      .source = arena_copy(request->arena, request->source.data, request->source.length),
      .nvrtc_options = nvrtc_options(p, request->arena),
      .signatures = describe_kernels(p, request->arena),
  };
  if (!translation.source || !translation.nvrtc_options) fail_no_memory(p);
  *request->out = translation;
}

kiln_status translate(const struct translate_input *input, struct arena *arena, struct translation *out) {
  struct parser parser = {.linkable = input->linkable, .option_flags = input->options ? input->options->flags : 0};
  struct translate_request request = {.input = input, .arena = arena, .out = out};
  kiln_status status = parser_try(&parser, translate_program, &request) == KILN_OK ? KILN_OK : parser_report(&parser);
  text_free(&request.source);
  arena_free(&parser.arena);
  return status;
}
