/* The parts of a declaration that give a type: attributes, specifiers and declarators. */
#include "clc/parse/values.h"

/* A bare `aligned` means 16 to every compiler built on clang, and to the host's. */
enum { DEFAULT_ALIGNMENT = 16, MAX_ALIGNMENT = 1 << 16 };

static bool is_image_type(const char *name) {
  return has_word("sampler_t image1d_t image1d_array_t image1d_buffer_t image2d_t image2d_array_t image2d_depth_t "
                  "image2d_array_depth_t image3d_t",
                  name, strlen(name));
}

static const struct type *named_type(struct parser *p, const struct name *name) {
  if (name->symbol) return name->symbol->kind == SYMBOL_TYPE ? name->symbol->type : NULL;
  if (is_image_type(name->text)) return opaque_type(p, name->text);
  return predefined_type(p, name->text, strlen(name->text));
}

bool starts_declaration(struct parser *p, const struct token *token) {
  const struct name *name = name_of(p, token);
  return name && (name->keyword ? name->keyword->kind != WORD_OTHER : named_type(p, name) != NULL);
}

static uint32_t parse_positive(struct parser *p, const char *what) {
  uint64_t number = parse_integer_constant(p).constant.bits;
  if (number == 0 || number > INT32_MAX) fail(p, "%s must be between 1 and %d", what, INT32_MAX);
  return (uint32_t)number;
}

static void parse_alignment(struct parser *p, struct attributes *attributes) {
  uint32_t alignment = DEFAULT_ALIGNMENT;
  if (take(p, "(")) {
    bool of_type = starts_declaration(p, &p->cursor.token);
    alignment = of_type ? alignment_of(parse_type_name(p)) : parse_positive(p, "an alignment");
    expect(p, ")");
  }
  if (!alignment || alignment & (alignment - 1) || alignment > MAX_ALIGNMENT)
    fail(p, "an alignment must be a power of two, up to %d", MAX_ALIGNMENT);
  attributes->alignment = (uint32_t)max_u64(attributes->alignment, alignment);
}

static void parse_attribute(struct parser *p, struct attributes *attributes) {
  if (!p->name) fail_expected(p, "an attribute");
  const char *name = p->name->text;
  size_t length = strlen(name);
  if (length > 4 && strncmp(name, "__", 2) == 0 && strcmp(name + length - 2, "__") == 0) name += 2, length -= 4;
  advance(p);

  attributes->packed |= has_word("packed", name, length);
  attributes->overloadable |= has_word("overloadable", name, length);
  attributes->noinline |= has_word("noinline", name, length);
  attributes->always_inline |= has_word("always_inline", name, length);
  if (has_word("vector_size mode cleanup alias address_space transparent_union opencl_global opencl_local "
               "opencl_constant",
               name, length))
    fail(p, "the attribute '%.*s' isn't part of OpenCL C 1.2, and can't be translated", (int)length, name);

  if (has_word("ext_vector_type", name, length)) {
    expect(p, "(");
    attributes->lanes = parse_positive(p, "a vector's length");
    expect(p, ")");
  } else if (p->signatures_only) {
    if (at(p, "(")) skip_brackets(p);
  } else if (has_word("aligned", name, length)) {
    parse_alignment(p, attributes);
  } else if (has_word("reqd_work_group_size", name, length)) {
    for (int axis = 0; axis < 3; axis++) {
      expect(p, axis ? "," : "(");
      attributes->required_block[axis] = parse_positive(p, "a work-group's size");
    }
    expect(p, ")");
  } else if (has_word("opencl_unroll_hint", name, length)) {
    attributes->unroll = code_printf(p, "%s", "");
    if (!take(p, "(")) return;
    attributes->unroll = code_number(p, parse_positive(p, "an unroll count"));
    expect(p, ")");
  } else if (at(p, "(")) {
    skip_brackets(p); /* a hint; or `endian`, where host and device agree */
  }
}

void parse_attributes(struct parser *p, struct attributes *attributes) {
  while (p->name && p->name->keyword && p->name->keyword->kind == WORD_ATTRIBUTE) {
    nest(p);
    if (take(p, "_Alignas")) {
      parse_alignment(p, attributes);
    } else {
      advance(p);
      expect(p, "(");
      expect(p, "(");
      while (!take(p, ")"))
        if (!take(p, ",")) parse_attribute(p, attributes);
      expect(p, ")");
    }
    unnest(p);
  }
}

static const struct type *parse_typeof(struct parser *p) {
  advance(p);
  expect(p, "(");
  const struct type *type = starts_declaration(p, &p->cursor.token) ? parse_type_name(p) : parse_expression(p).type;
  expect(p, ")");
  return type;
}

static const struct type *parse_type_by_name(struct parser *p) {
  const char *name = p->name->text;
  const struct type *type = named_type(p, p->name);
  if (!type && p->signatures_only) type = opaque_type(p, name);
  if (!type) fail_at(p, here(p), "'%s' isn't a type", name);
  if (type->kind == TYPE_OPAQUE && !p->signatures_only)
    fail_at(p, here(p), "images and samplers ('%s') aren't supported on CUDA; use a buffer, or an OpenCL device", name);
  advance(p);
  return type;
}

/* Applies signed, unsigned, short and long. `long long` is reserved in OpenCL C; those who write it mean 64 bits. */
static const struct type *apply_type_words(struct parser *p, const struct type *type, uint32_t words) {
  if (!(words & ~SAYS_BASIC)) return type;
  uint32_t size = words & (SAYS_SHORT | SAYS_LONG), sign = words & (SAYS_SIGNED | SAYS_UNSIGNED);
  bool fits = !type || (words & SAYS_BASIC && (type == BASIC(INT) || (type == BASIC(CHAR) && !size)));
  if (!fits || size & (size - 1) || sign & (sign - 1)) fail(p, "these words don't make a type of OpenCL C");
  uint64_t bytes = size == SAYS_SHORT ? 2 : size == SAYS_LONG ? 8 : type ? size_of(type) : 4;
  return integer_of_size(bytes, sign != SAYS_UNSIGNED);
}

struct declaration parse_specifiers(struct parser *p) {
  struct declaration specifiers = {.position = here(p)};
  const struct type *type = NULL;
  uint32_t qualifiers = 0, words = 0;
  nest(p);
  for (const struct name *name; (name = p->name);) {
    const struct keyword *keyword = name->keyword;
    if (keyword ? keyword->kind == WORD_OTHER : type || words) break;
    bool is_basic = keyword && keyword->kind == WORD_TYPE && keyword->bit == SAYS_BASIC;
    if (type && (is_basic || keyword->kind == WORD_TAG || keyword->kind == WORD_TYPEOF))
      fail_at(p, here(p), "'%s' follows another type; is a ';' missing?", name->text);

    if (!keyword) type = parse_type_by_name(p);
    else if (keyword->kind == WORD_TAG) type = parse_tagged_type(p);
    else if (keyword->kind == WORD_TYPEOF) type = parse_typeof(p);
    else if (keyword->kind == WORD_ATTRIBUTE) parse_attributes(p, &specifiers.attributes);
    else {
      if (is_basic) type = at(p, "_Bool") ? BASIC(BOOL) : named_type(p, name);
      if (keyword->kind == WORD_TYPE) words |= keyword->bit;
      else if (keyword->kind == WORD_QUALIFIER) qualifiers |= keyword->bit;
      else specifiers.storage |= keyword->bit;
      advance(p);
    }
  }
  unnest(p);
  type = apply_type_words(p, type, words);
  if (!type) fail_expected(p, "a type");
  specifiers.type = qualified(p, type, qualifiers);
  return specifiers;
}

/* One *, [] or () of a declarator. A list of them is in the order in which they apply to the specifiers' type. */
struct step {
  enum type_kind kind;
  uint32_t qualifiers;
  uint64_t length;
  const struct parameter *parameters;
  struct step *next;
};

static uint32_t parse_qualifiers(struct parser *p, struct attributes *attributes) {
  uint32_t qualifiers = 0;
  for (;; advance(p)) {
    parse_attributes(p, attributes);
    if (!p->name || !p->name->keyword || p->name->keyword->kind != WORD_QUALIFIER) return qualifiers;
    qualifiers |= p->name->keyword->bit;
  }
}

static void parse_array_step(struct parser *p, struct step *step, struct attributes *attributes) {
  step->kind = TYPE_ARRAY;
  struct token first = peek(p);
  if (p->signatures_only && first.kind != TOKEN_NUMBER) {
    skip_brackets(p);
    return;
  }
  advance(p);
  do parse_qualifiers(p, attributes);
  while (take(p, "static"));
  if (take(p, "]")) return;
  struct value length = parse_assignment(p);
  if (!is_integer(length.type) || !length.constant.is_known)
    fail(p, "an array's length must be an integer constant in OpenCL C");
  if ((int64_t)length.constant.bits <= 0) fail(p, "an array's length must be above 0");
  step->length = length.constant.bits;
  expect(p, "]");
}

static void parse_function_step(struct parser *p, struct step *step) {
  ARRAY(struct parameter) parameters = {0};
  advance(p);
  p->in_parameters = true;
  while (!take(p, ")")) {
    if (parameters.count) expect(p, ",");
    if (at(p, "...")) fail_at(p, here(p), "OpenCL C has no functions with a variable number of arguments");
    struct declaration specifiers = parse_specifiers(p), parameter = parse_declarator(p, &specifiers);
    const struct type *type = parameter.type;
    if (type->kind == TYPE_VOID && !parameter.name && !parameters.count && at(p, ")")) continue;
    if (type->kind == TYPE_VOID) fail(p, "a parameter can't be void");
    if (type->kind == TYPE_ARRAY) type = pointer_to(p, type->target);
    if (type->kind == TYPE_FUNCTION) type = pointer_to(p, type);
    MAKE_ROOM(p, parameters, parameters.count);
    parameters.items[parameters.count++] = (struct parameter){parameter.name, type};
  }
  p->in_parameters = false;
  step->kind = TYPE_FUNCTION;
  step->parameters = parameters.items;
  step->length = parameters.count;
}

/* Tells int (*x) from int (int). */
static bool at_inner_declarator(struct parser *p) {
  if (!at(p, "(")) return false;
  struct token next = peek(p);
  return !token_is(&next, ")") && !starts_declaration(p, &next);
}

static struct step *parse_steps(struct parser *p, struct declaration *declaration) {
  struct step *pointers = NULL, **end = &pointers, *rest = NULL;
  nest(p);
  parse_attributes(p, &declaration->attributes);
  for (; take(p, "*"); end = &(*end)->next) {
    *end = NEW(p, struct step);
    (*end)->kind = TYPE_POINTER;
    (*end)->qualifiers = parse_qualifiers(p, &declaration->attributes);
  }

  if (at_inner_declarator(p)) {
    advance(p);
    rest = parse_steps(p, declaration);
    expect(p, ")");
  } else if (p->name && !p->name->keyword) {
    declaration->position = here(p);
    declaration->name = expect_name(p);
  }

  while (at(p, "[") || at(p, "(")) {
    struct step *step = NEW(p, struct step);
    if (at(p, "[")) parse_array_step(p, step, &declaration->attributes);
    else parse_function_step(p, step);
    step->next = rest;
    rest = step;
  }
  parse_attributes(p, &declaration->attributes);
  unnest(p);
  *end = rest;
  return pointers;
}

static const struct type *apply_step(struct parser *p, const struct type *type, const struct step *step) {
  if (step->kind == TYPE_POINTER) return qualified(p, pointer_to(p, type), step->qualifiers);
  if (step->kind == TYPE_ARRAY) return array_of(p, type, step->length);
  if (type->kind == TYPE_ARRAY || type->kind == TYPE_FUNCTION) fail(p, "a function can't return an array or function");
  struct type *function = NEW(p, struct type);
  *function = (struct type){
      .kind = TYPE_FUNCTION, .target = unqualified(type), .length = step->length, .parameters = step->parameters};
  return function;
}

struct declaration parse_declarator(struct parser *p, const struct declaration *specifiers) {
  struct declaration declaration = *specifiers;
  const struct step *step = parse_steps(p, &declaration);
  const struct type *type = declaration.type;
  uint32_t lanes = declaration.attributes.lanes;
  if (lanes) {
    if (!is_lane_count(lanes) || type->kind < TYPE_CHAR || type->kind > TYPE_HALF)
      fail(p, "a vector has 2, 3, 4, 8 or 16 numbers");
    type = qualified(p, vector_of(p, type, lanes), type->qualifiers);
  }
  for (; step; step = step->next) type = apply_step(p, type, step);
  declaration.type = type;
  return declaration;
}

const struct type *parse_type_name(struct parser *p) {
  struct declaration specifiers = parse_specifiers(p), declaration = parse_declarator(p, &specifiers);
  if (declaration.name) fail_at(p, declaration.position, "expected ')' before '%s'", declaration.name->text);
  if (declaration.type->kind == TYPE_FUNCTION) fail(p, "a function's type can't be used here");
  return declaration.type;
}
