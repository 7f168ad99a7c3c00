/* Declarations of typedefs, variables and constant data. */
#include "clc/parse/values.h"

/* CUDA's constant bank holds 64 KiB, and the compiler keeps some of its own there. The rest goes to global memory. */
#define CONSTANT_BANK_BYTES (60 * KIB)
#define MAX_STATIC_LOCAL_BYTES (48 * KIB)

/* A variable that lasts as long as the program. */
struct datum {
  const char *name;
  struct position first_use; /* line 0 if there is none */
  bool is_defined;
  struct datum *next;
};

static void declare_typedef(struct parser *p, const struct declaration *declaration) {
  const struct type *type = declaration->type;
  uint32_t alignment = declaration->attributes.alignment;
  if (alignment && is_complete(type) && alignment < alignment_of(type))
    fail(p, "a typedef that lowers an alignment can't be translated; use vloadn and vstoren, or a packed struct");
  if (type->record && !type->record->spelling) type->record->spelling = declaration->name->text;

  struct symbol symbol = {.kind = SYMBOL_TYPE, .type = aligned_to(p, type, alignment)};
  const struct symbol *earlier = declaration->name->symbol;
  if (earlier && earlier->kind == SYMBOL_TYPE && same_type(earlier->type, type))
    bind_symbol(p, &declaration->name->symbol, symbol);
  else declare(p, declaration->name, symbol);
}

/* Arrays get at least 16 bytes, as they tend to elsewhere: kernels count on it when they cast to a vector pointer. */
static code alignment_code(struct parser *p, const struct declaration *declaration, const struct type *type) {
  uint64_t asked = max_u64(declaration->attributes.alignment, type->alignment);
  if (type->kind == TYPE_ARRAY) asked = max_u64(asked, 16);
  return asked ? code_printf(p, "alignas(%u) ", (unsigned)max_u64(asked, alignment_of(type))) : NULL;
}

/* Reads any initialiser, which may complete the symbol's type and make its value known. */
static struct value parse_symbol_value(struct parser *p, struct symbol *symbol, const struct declaration *declaration) {
  struct value value = {0};
  if (take(p, "=")) {
    value = parse_initializer(p, symbol->type);
    if (symbol->type->kind == TYPE_ARRAY) symbol->type = value.type;
    uint32_t qualifiers = symbol->type->qualifiers;
    if (qualifiers & (IS_CONST | IN_CONSTANT) && !(qualifiers & IS_VOLATILE)) {
      symbol->constant = value.constant;
      symbol->string = value.string;
    }
  }
  if (!is_complete(symbol->type))
    fail_at(p, declaration->position, "the size of '%s' isn't known",
            type_declaring(p, symbol->type, declaration->name->text));
  return value;
}

static struct symbol *declare_datum(struct parser *p, const struct declaration *declaration, bool is_shared) {
  const char *name = declaration->name->text;
  const struct type *type = declaration->type;
  if (!(type->qualifiers & IN_CONSTANT) && (!(type->qualifiers & IS_CONST) || type->qualifiers & IN_LOCAL))
    fail_at(p, declaration->position, "'%s' lasts as long as the program, so OpenCL C 1.2 needs it to be constant",
            name);
  if (!(type->qualifiers & (SHARED_SPACES | IN_PRIVATE))) type = qualified(p, type, IN_CONSTANT);

  struct symbol *earlier = declaration->name->symbol;
  if (earlier && earlier->datum && (!p->scope || declaration->storage & IS_EXTERN)) {
    if (!same_type(earlier->type, type)) fail(p, "'%s' was declared with another type", name);
    if (is_complete(type)) earlier->type = type;
    return earlier;
  }
  struct datum *datum = NEW(p, struct datum);
  *datum = (struct datum){.name = name, .next = p->data};
  p->data = datum;
  code cuda_name = is_shared ? suffixed_name(p, name, TRANSLATE_SUFFIX) : unique_name(p, name);
  return declare(p, declaration->name, (struct symbol){.type = type, .code = cuda_name, .datum = datum});
}

static void define_datum(struct parser *p, const struct declaration *declaration, const struct symbol *symbol,
                         code value, bool is_shared, bool in_bank) {
  const struct type *type = symbol->type;
  /* constexpr lets later initialisers read it. */
  const char *fixed = has_pointers(type) ? "" : type->qualifiers & IS_VOLATILE ? "const" : "constexpr";
  const char *format = is_shared ? "$extern \"C\" { $extern $ $ $ $ = $; }" : "$$static $ $ $ $ = $;";
  code_append(p, &p->program,
              CODE(p, format, line_mark_apart(p, declaration->position), alignment_code(p, declaration, type),
                   code_printf(p, in_bank ? "__constant__" : "__device__"), type->code, code_printf(p, "%s", fixed),
                   symbol->code, value));
  symbol->datum->is_defined = true;
}

static void parse_datum(struct parser *p, const struct declaration *declaration) {
  bool is_extern = declaration->storage & IS_EXTERN;
  bool is_shared = is_extern || (!p->scope && !(declaration->storage & IS_STATIC));
  struct symbol *symbol = declare_datum(p, declaration, is_shared);
  struct datum *datum = symbol->datum;
  if (is_extern && !at(p, "=")) return;
  if (datum->is_defined) fail(p, "'%s' is already defined", datum->name);
  if (!at(p, "=")) fail(p, "'%s' is constant, so it needs an initialiser", datum->name);

  p->in_static_initializer = true;
  struct value value = parse_symbol_value(p, symbol, declaration);
  p->in_static_initializer = false;

  /* One that was used before its definition has been declared to be in global memory. One that holds pointers goes
   * there too, and isn't const: NVVM would take them all to point at global memory. */
  const struct type *type = symbol->type;
  uint64_t bytes = round_up(size_of(type), 16) + alignment_of(type) + declaration->attributes.alignment;
  bool in_bank =
      !p->linkable && !has_pointers(type) && !datum->first_use.line && p->constant_bytes + bytes <= CONSTANT_BANK_BYTES;
  if (in_bank) p->constant_bytes += bytes;

  define_datum(p, declaration, symbol, value.code, is_shared, in_bank);
}

struct value use_datum(struct parser *p, const struct symbol *symbol) {
  struct datum *datum = symbol->datum;
  if (!datum->is_defined && !datum->first_use.line) {
    datum->first_use = p->previous;
    const char *format =
        has_pointers(symbol->type) ? "$extern \"C\" __device__ $ $;" : "$extern \"C\" __device__ $ const $;";
    code_append(p, &p->program, CODE(p, format, line_mark_apart(p, p->previous), symbol->type->code, symbol->code));
  }
  code text = CODE(p, "const_cast<$ &>($)", symbol->type->code, symbol->code);
  return (struct value){symbol->type, text, symbol->constant, symbol->string, .is_lvalue = true};
}

void check_data_defined(struct parser *p) {
  for (const struct datum *datum = p->data; datum; datum = datum->next)
    if (datum->first_use.line && !datum->is_defined && !p->linkable)
      fail_at(p, datum->first_use, "'%s' is declared, but never defined", datum->name);
}

static bool is_fixed_table(const struct type *type) {
  return type->kind == TYPE_ARRAY && (type->qualifiers & (IS_CONST | IS_VOLATILE)) == IS_CONST && !has_pointers(type);
}

static code parse_variable(struct parser *p, const struct declaration *declaration) {
  const char *name = declaration->name->text;
  struct function *function = p->function;
  bool is_local = declaration->type->qualifiers & IN_LOCAL;
  if (declaration->type->qualifiers & IN_GLOBAL) fail(p, "'%s' is inside a function, so it can't be global", name);
  if (is_local && at(p, "=")) fail(p, "'%s' is local, so it can't have an initialiser", name);

  struct symbol *symbol =
      declare(p, declaration->name, (struct symbol){.type = declaration->type, .code = unique_name(p, name)});
  size_t run_time_values = p->run_time_values;
  struct value value = parse_symbol_value(p, symbol, declaration);
  if (value.code && is_fixed_table(symbol->type) && p->run_time_values == run_time_values) {
    symbol->datum = NEW(p, struct datum); /* or every work-item would copy it to its stack */
    define_datum(p, declaration, symbol, value.code, false, false);
    return NULL;
  }
  code alignment = alignment_code(p, declaration, symbol->type);
  code variable = CODE(p, is_local ? "$__shared__ $ $" : "$$ $", alignment, symbol->type->code, symbol->code);
  if (is_local) {
    function->uses_work_group = true;
    function->local_bytes += size_of(symbol->type);
    if (function->local_bytes > MAX_STATIC_LOCAL_BYTES)
      fail(p,
           "with '%s' the kernel declares %llu bytes of local memory, and CUDA allows 48 KiB; pass it as a local "
           "pointer parameter, which can be larger",
           name, (unsigned long long)function->local_bytes);
  }
  if (!value.code) return CODE(p, "$; ", variable);
  if (function->jumps) return CODE(p, "$; $; ", variable, initialize(p, symbol->code, value));
  return CODE(p, "$ = $; ", variable, value.code);
}

static void skip_initializer(struct parser *p) {
  while (!at_any(p, ", ;") && p->cursor.token.kind != TOKEN_END) skip_brackets(p);
}

bool take_static_assert(struct parser *p) {
  if (!take(p, "_Static_assert")) return false;
  struct position position = p->previous;
  struct values arguments = parse_arguments(p);
  if (!arguments.count || !arguments.items[0].constant.is_known) fail(p, "expected an integer constant");
  const char *reason = arguments.items[arguments.count - 1].string;
  if (!is_true(&arguments.items[0])) fail_at(p, position, "static assertion failed: %s", reason ? reason : "");
  expect(p, ";");
  return true;
}

code parse_declaration(struct parser *p) {
  if (take(p, ";") || take_static_assert(p)) return NULL;
  struct declaration specifiers = parse_specifiers(p);
  if (take(p, ";")) return NULL;
  code variables = NULL;
  do {
    struct declaration declaration = parse_declarator(p, &specifiers);
    if (!declaration.name) fail_expected(p, "a name");
    bool lasts = declaration.storage & (IS_STATIC | IS_EXTERN) || declaration.type->qualifiers & IN_CONSTANT;
    if (declaration.storage & IS_TYPEDEF) {
      declare_typedef(p, &declaration);
    } else if (declaration.type->kind == TYPE_FUNCTION) {
      struct function *function = declare_function(p, &declaration);
      if (!at(p, "{") || p->function) continue;
      parse_function_body(p, function, &declaration);
      return NULL;
    } else if (p->signatures_only) {
      skip_initializer(p);
    } else if (!p->function || (lasts && !(declaration.type->qualifiers & IN_LOCAL))) {
      parse_datum(p, &declaration);
    } else {
      code_append(p, &variables, parse_variable(p, &declaration));
    }
  } while (take(p, ","));
  expect(p, ";");
  return variables;
}
