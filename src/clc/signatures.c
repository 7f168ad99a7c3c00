#include "clc/signatures.h"

#include "clc/parse/parser.h"

struct signatures_request {
  const char *expanded;
  struct arena *arena;
  struct signatures *out;
  struct text *probe;
};

static void read_declaration(struct parser *p, void *unused) {
  (void)unused;
  parse_declaration(p);
}

/* Moves past a declaration that couldn't be read. If it defines a kernel, that is listed with no type. */
static void skip_declaration(struct parser *p) {
  struct name *last_name = NULL, *function_name = NULL;
  bool says_kernel = false, has_body = false, ended = false;
  for (long depth = 0; !ended && p->cursor.token.kind != TOKEN_END; advance(p)) {
    if (depth == 0) {
      says_kernel |= at_any(p, "kernel __kernel");
      has_body |= at(p, "{");
      if (at(p, "(") && last_name && !last_name->keyword) function_name = last_name;
      last_name = p->name;
    }
    depth += bracket_step(&p->cursor.token);
    ended = depth < 0 || (depth == 0 && at_any(p, "; }"));
  }
  if (!says_kernel || !has_body || !function_name) return;
  new_function(p, &(struct declaration){.name = function_name, .storage = IS_KERNEL})->is_defined = true;
}

static void write_probe(const struct parser *p, struct text *probe) {
  size_t count = 0;
  for (const struct function *function = p->functions; function; function = function->next) {
    const struct type *type = is_kernel(function) ? function->declaration.type : NULL;
    for (uint64_t i = 0; type && i < type->length; i++) {
      if (!can_probe(type->parameters[i].type)) continue;
      if (!count) text_puts(probe, "\n__kernel void " SIZE_PROBE_KERNEL "(__global unsigned *kiln_sizes) {\n");
      text_printf(probe, "  kiln_sizes[%zu] = sizeof(%s);\n", count++, type->parameters[i].type->record->spelling);
    }
  }
  if (count) text_puts(probe, "}\n");
}

static void read_program(struct parser *p, void *context) {
  const struct signatures_request *request = context;
  parser_start(p, request->expanded);
  while (p->cursor.token.kind != TOKEN_END) {
    struct cursor start = p->cursor;
    kiln_status status = parser_try(p, read_declaration, NULL);
    if (status == KILN_ERROR_OUT_OF_MEMORY) fail_no_memory(p);
    if (status == KILN_OK) continue;
    /* Going back over a fault that lies far ahead, again and again, would take quadratic time. */
    const char *fault = p->cursor.token.text;
    move_to(p, &start);
    do skip_declaration(p);
    while (p->cursor.token.text < fault);
  }
  *request->out = describe_kernels(p, request->arena);
  write_probe(p, request->probe);
}

kiln_status signatures_parse(const char *expanded, struct arena *arena, struct signatures *out, struct text *probe) {
  struct parser parser = {.signatures_only = true};
  struct signatures_request request = {expanded, arena, out, probe};
  kiln_status status =
      parser_try(&parser, read_program, &request) == KILN_OK ? text_status(probe) : parser_report(&parser);
  arena_free(&parser.arena);
  return status;
}

static bool lacks_size(const kiln_parameter *parameter) {
  return parameter->kind == KILN_PARAMETER_BYTES && !parameter->bytes;
}

size_t signatures_missing_sizes(const struct signatures *signatures) {
  size_t count = 0;
  for (size_t k = 0; k < signatures->count; k++)
    for (uint32_t i = 0; i < signatures->items[k].parameter_count; i++)
      count += lacks_size(&signatures->items[k].parameters[i]);
  return count;
}

void signatures_set_sizes(struct signatures *signatures, const uint32_t *sizes) {
  for (size_t k = 0; k < signatures->count; k++)
    for (uint32_t i = 0; i < signatures->items[k].parameter_count; i++)
      if (lacks_size(&signatures->items[k].parameters[i])) signatures->items[k].parameters[i].bytes = *sizes++;
}
