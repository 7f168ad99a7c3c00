#include "backend/cuda/inspect/demangle.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/error.h"

/* A short symbol can stand for a huge name, by referring to its own parts again and again. */
enum { MAX_DEPTH = 64, MAX_BYTES = 1 << 20 };

/* Each function gives NULL for what it can't read, and passes on a NULL that it is given. */
struct parser {
  const char *next;
  enum data_model model;
  struct arena *arena;
  ARRAY(const struct cxx_type *) substitutions;
  const struct cxx_type *template_arguments; /* the kernel's own */
  size_t bytes;
  int depth;
  bool out_of_memory;
};

static bool take(struct parser *parser, const char *prefix) {
  bool there = strncmp(parser->next, prefix, strlen(prefix)) == 0;
  if (there) parser->next += strlen(prefix);
  return there;
}

static bool is_digit(char character) { return character >= '0' && character <= '9'; }

static void *allocate(struct parser *parser, size_t bytes) {
  parser->bytes += bytes;
  if (parser->bytes > MAX_BYTES) return NULL;
  void *memory = arena_alloc(parser->arena, 1, bytes);
  parser->out_of_memory |= !memory;
  return memory;
}

static PRINTF_LIKE(3) struct cxx_type *make(struct parser *parser, enum cxx_kind kind, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
  va_end(arguments);
  struct cxx_type *type = allocate(parser, sizeof *type + length + 1);
  if (!type) return NULL;
  va_start(arguments, format);
  vsnprintf((char *)(type + 1), length + 1, format, arguments);
  va_end(arguments);
  *type = (struct cxx_type){.kind = kind, .text = (char *)(type + 1)};
  return type;
}

static const struct cxx_type *remember(struct parser *parser, const struct cxx_type *type) {
  if (!type || ARRAY_PUSH(parser->substitutions, type) == KILN_OK) return type;
  parser->out_of_memory = true;
  return NULL;
}

/* With `flatten`, an item that is itself a list, as a parameter pack is, gives its own items. */
static const struct cxx_type *append(struct parser *parser, const struct cxx_type *list, const struct cxx_type *item,
                                     bool flatten) {
  if (!list || !item) return NULL;
  bool spread = flatten && item->kind == CXX_LIST;
  size_t added = spread ? item->count : 1;
  struct cxx_type *longer =
      make(parser, CXX_LIST, "%s%s%s", list->text, *list->text && *item->text ? ", " : "", item->text);
  if (!longer || !(longer->items = allocate(parser, (list->count + added) * sizeof *longer->items))) return NULL;
  for (size_t i = 0; i < list->count; i++) longer->items[longer->count++] = list->items[i];
  for (size_t i = 0; i < added; i++) longer->items[longer->count++] = spread ? item->items[i] : item;
  return longer;
}

static const struct cxx_type empty_list = {.kind = CXX_LIST, .text = ""};

/* Of long, unsigned long or wchar_t. */
static kiln_type in_model(const struct parser *parser, kiln_type on_linux, kiln_type on_windows) {
  if (parser->model == DATA_MODEL_UNKNOWN) return KILN_UNTYPED;
  return parser->model == DATA_MODEL_LINUX ? on_linux : on_windows;
}

/* ---- Names ---- */

static const struct cxx_type *parse_type(struct parser *parser);
static const struct cxx_type *parse_arguments(struct parser *parser);

/* Fills in the elements of float4, uchar2, double4_32a and the like. */
static void recognise_vector(const struct parser *parser, struct cxx_type *type) {
  const struct {
    const char *prefix;
    kiln_type element;
  } vectors[] = {{"char", KILN_I8},
                 {"uchar", KILN_U8},
                 {"short", KILN_I16},
                 {"ushort", KILN_U16},
                 {"int", KILN_I32},
                 {"uint", KILN_U32},
                 {"longlong", KILN_I64},
                 {"ulonglong", KILN_U64},
                 {"long", in_model(parser, KILN_I64, KILN_I32)},
                 {"ulong", in_model(parser, KILN_U64, KILN_U32)},
                 {"float", KILN_F32},
                 {"double", KILN_F64},
                 {"dim", KILN_U32},
                 {"__half", KILN_F16},
                 {"__nv_bfloat16", KILN_BF16}};
  for (size_t i = 0; i < COUNT_OF(vectors); i++) {
    size_t length = strlen(vectors[i].prefix);
    if (!vectors[i].element || strncmp(type->text, vectors[i].prefix, length) != 0) continue;
    const char *digit = type->text + length;
    if (*digit < '1' || *digit > '4') continue;
    bool is_wide = strcmp(digit + 1, "_32a") == 0;
    if (digit[1] && !is_wide && strcmp(digit + 1, "_16a") != 0) continue;
    type->element = vectors[i].element;
    type->lanes = (uint32_t)(*digit - '0');
    uint64_t natural = kiln_type_bytes(type->element) * (type->lanes == 3 ? 1 : type->lanes);
    type->alignment = is_wide ? 32 : (uint32_t)min_u64(natural, 16);
  }
}

static void recognise_short_float(struct cxx_type *type) {
  if (strcmp(type->text, "__half") == 0) type->element = KILN_F16;
  else if (strcmp(type->text, "__nv_bfloat16") == 0) type->element = KILN_BF16;
  else return;
  type->kind = CXX_NUMBER;
  type->lanes = 1;
  type->alignment = 2;
}

static const struct cxx_type *parse_identifier(struct parser *parser) {
  take(parser, "L"); /* static */
  if (!is_digit(*parser->next)) return NULL;
  char *start;
  size_t length = strtoull(parser->next, &start, 10);
  if (strnlen(start, length) < length) return NULL;
  parser->next = start + length;
  /* Source code names no anonymous namespace, nor the one that the compiler puts static things in. */
  bool hidden = strncmp(start, "_GLOBAL__N", 10) == 0 || strncmp(start, "_INTERNAL_", 10) == 0;
  struct cxx_type *name = make(parser, CXX_NAMED, "%.*s", hidden ? 0 : (int)length, start);
  if (!name) return NULL;
  recognise_short_float(name);
  recognise_vector(parser, name);
  name->is_image_view = strcmp(name->text, "kiln_image_view") == 0;
  return name;
}

/* After its S or T: "_" is the first, and "0_" the second. */
static const struct cxx_type *parse_reference(struct parser *parser, const struct cxx_type *const *items, size_t count,
                                              unsigned base) {
  size_t index = 0;
  bool numbered = false;
  for (char digit; !take(parser, "_"); parser->next++, numbered = true) {
    digit = *parser->next;
    if (index > count || !(is_digit(digit) || (base > 10 && digit >= 'A' && digit <= 'Z'))) return NULL;
    index = index * base + (size_t)(is_digit(digit) ? digit - '0' : digit - 'A' + 10);
  }
  return index + numbered < count ? items[index + numbered] : NULL;
}

static const struct cxx_type *parse_template_parameter(struct parser *parser) {
  const struct cxx_type *own = parser->template_arguments;
  return own ? parse_reference(parser, own->items, own->count, 10) : NULL;
}

struct name {
  const struct cxx_type *type;
  const struct cxx_type *arguments; /* if it ends with any */
  bool is_new;                      /* so it is yet to be remembered */
  bool dependent;
};

static void parse_first_part(struct parser *parser, struct name *name) {
  if (take(parser, "St")) {
    name->type = make(parser, CXX_NAMED, "std");
  } else if (take(parser, "S")) {
    name->type = parse_reference(parser, parser->substitutions.items, parser->substitutions.count, 36);
  } else {
    name->dependent = take(parser, "T");
    name->type = name->dependent ? parse_template_parameter(parser) : parse_identifier(parser);
    name->is_new = true;
  }
}

static void parse_further_part(struct parser *parser, struct name *name) {
  const struct cxx_type *outer = name->is_new ? remember(parser, name->type) : name->type;
  bool arguments = take(parser, "I");
  const struct cxx_type *part = arguments ? parse_arguments(parser) : parse_identifier(parser);
  enum cxx_kind kind = name->dependent || (outer && outer->kind == CXX_DEPENDENT) ? CXX_DEPENDENT : CXX_NAMED;
  name->arguments = arguments ? part : NULL;
  name->is_new = true;
  if (!outer || !part) name->type = NULL;
  else if (arguments) name->type = make(parser, kind, "%s<%s>", outer->text, part->text);
  else name->type = make(parser, kind, "%s%s%s", outer->text, *outer->text && *part->text ? "::" : "", part->text);
}

static struct name parse_name(struct parser *parser) {
  struct name name = {0};
  bool nested = take(parser, "N"), in_std = strncmp(parser->next, "St", 2) == 0;
  parse_first_part(parser, &name);
  if (nested) {
    while (name.type && !take(parser, "E")) parse_further_part(parser, &name);
  } else {
    if (name.type && in_std) parse_further_part(parser, &name);
    if (name.type && *parser->next == 'I') parse_further_part(parser, &name);
  }
  return name;
}

/* ---- Types ---- */

static const struct cxx_type *make_number(struct parser *parser, const char *name, kiln_type element) {
  struct cxx_type *type = make(parser, CXX_NUMBER, "%s", name);
  if (!type || !element) return type;
  type->element = element;
  type->lanes = 1;
  type->alignment = (uint32_t)kiln_type_bytes(element);
  return type;
}

static const struct cxx_type *parse_builtin(struct parser *parser) {
#define NUMBER(code, name, type, bytes)                                                               \
  {                                                                                                   \
    code, { .kind = CXX_NUMBER, .text = (name), .element = (type), .lanes = 1, .alignment = (bytes) } \
  }
#define OTHER(code, name)                       \
  {                                             \
    code, { .kind = CXX_NAMED, .text = (name) } \
  }
  static const struct {
    const char *code;
    struct cxx_type type;
  } builtins[] = {
      {"b", {.kind = CXX_NUMBER, .text = "bool", .element = KILN_U8, .lanes = 1, .alignment = 1, .is_bool = true}},
      NUMBER("c", "char", (char)-1 < 0 ? KILN_I8 : KILN_U8, 1),
      NUMBER("a", "signed char", KILN_I8, 1),
      NUMBER("h", "unsigned char", KILN_U8, 1),
      NUMBER("s", "short", KILN_I16, 2),
      NUMBER("t", "unsigned short", KILN_U16, 2),
      NUMBER("i", "int", KILN_I32, 4),
      NUMBER("j", "unsigned int", KILN_U32, 4),
      NUMBER("x", "long long", KILN_I64, 8),
      NUMBER("y", "unsigned long long", KILN_U64, 8),
      NUMBER("f", "float", KILN_F32, 4),
      NUMBER("d", "double", KILN_F64, 8),
      NUMBER("Du", "char8_t", KILN_U8, 1),
      NUMBER("Ds", "char16_t", KILN_U16, 2),
      NUMBER("Di", "char32_t", KILN_U32, 4),
      {"v", {.kind = CXX_NAMED, .text = "void", .alignment = 1}},
      OTHER("n", "__int128"),
      OTHER("o", "unsigned __int128"),
      OTHER("e", "long double"),
      OTHER("Dn", "nullptr_t"),
  };
#undef NUMBER
#undef OTHER
  for (size_t i = 0; i < COUNT_OF(builtins); i++)
    if (take(parser, builtins[i].code)) return &builtins[i].type;
  if (take(parser, "l")) return make_number(parser, "long", in_model(parser, KILN_I64, KILN_I32));
  if (take(parser, "m")) return make_number(parser, "unsigned long", in_model(parser, KILN_U64, KILN_U32));
  if (take(parser, "w")) return make_number(parser, "wchar_t", in_model(parser, KILN_I32, KILN_U16));
  return NULL;
}

static const struct cxx_type *pointer_to(struct parser *parser, const struct cxx_type *type, const char *sign) {
  struct cxx_type *pointer;
  if (type->kind == CXX_FUNCTION)
    pointer = make(parser, CXX_POINTER, "%s (%s)(%s)", type->text, sign, type->inner->text);
  else pointer = make(parser, CXX_POINTER, "%s%s%s", type->text, type->kind == CXX_POINTER ? "" : " ", sign);
  if (pointer) pointer->inner = type;
  return pointer;
}

/* `change` is a pointer's sign, a qualifier or an array's bounds. A pack has it applied to each of its items. */
static const struct cxx_type *derive(struct parser *parser, const struct cxx_type *type, const char *change) {
  if (!type || !*change) return type;
  if (type->kind == CXX_LIST) {
    const struct cxx_type *list = &empty_list;
    for (size_t i = 0; i < type->count && list; i++)
      list = append(parser, list, derive(parser, type->items[i], change), true);
    return list;
  }
  if (*change == '*' || *change == '&') return pointer_to(parser, type, change);
  bool follows = *change == '[' || type->kind == CXX_POINTER;
  struct cxx_type *derived = make(parser, type->kind, follows ? "%s%s" : "%s %s", follows ? type->text : change,
                                  follows ? change : type->text);
  if (!derived) return NULL;
  const char *text = derived->text;
  *derived = *type;
  derived->text = text;
  derived->is_const |= strcmp(change, "const") == 0;
  if (*change == '[') derived->extent = max_u64(type->extent, 1) * strtoull(change + 1, NULL, 10);
  return derived;
}

/* Up to an E or the end. */
static const struct cxx_type *parse_parameters(struct parser *parser) {
  const struct cxx_type *list = &empty_list;
  if (take(parser, "v")) return list;
  while (list && *parser->next && *parser->next != 'E') list = append(parser, list, parse_type(parser), true);
  return list;
}

static const struct cxx_type *parse_function(struct parser *parser) {
  take(parser, "Y"); /* extern "C" */
  const struct cxx_type *result = parse_type(parser), *parameters = result ? parse_parameters(parser) : NULL;
  struct cxx_type *function = parameters && take(parser, "E") ? make(parser, CXX_FUNCTION, "%s", result->text) : NULL;
  if (function) function->inner = parameters;
  return function;
}

static const struct cxx_type *parse_array(struct parser *parser) {
  int digits = (int)strspn(parser->next, "0123456789");
  const struct cxx_type *bounds = make(parser, CXX_NAMED, "[%.*s]", digits, parser->next);
  parser->next += digits;
  return bounds && take(parser, "_") ? derive(parser, parse_type(parser), bounds->text) : NULL;
}

static const struct cxx_type *parse_qualified(struct parser *parser) {
  take(parser, "r");
  bool is_volatile = take(parser, "V"), is_const = take(parser, "K");
  const struct cxx_type *type = derive(parser, parse_type(parser), is_volatile ? "volatile" : "");
  return derive(parser, type, is_const ? "const" : "");
}

static const struct cxx_type *parse_compound(struct parser *parser) {
  if (take(parser, "P")) return remember(parser, derive(parser, parse_type(parser), "*"));
  if (take(parser, "R")) return remember(parser, derive(parser, parse_type(parser), "&"));
  if (take(parser, "O")) return remember(parser, derive(parser, parse_type(parser), "&&"));
  if (take(parser, "Dp")) return remember(parser, parse_type(parser));
  if (take(parser, "F")) return remember(parser, parse_function(parser));
  if (take(parser, "A")) return remember(parser, parse_array(parser));
  if (strspn(parser->next, "rVK")) return remember(parser, parse_qualified(parser));
  struct name name = parse_name(parser);
  return name.is_new ? remember(parser, name.type) : name.type;
}

static const struct cxx_type *parse_type(struct parser *parser) {
  const struct cxx_type *type = parse_builtin(parser);
  if (type || parser->depth >= MAX_DEPTH) return type;
  parser->depth++;
  type = parse_compound(parser);
  parser->depth--;
  return type;
}

/* After the _Z. Gives the name, and the parameters of a function if they can be read. */
static const struct cxx_type *parse_symbol(struct parser *parser, const struct cxx_type **parameters) {
  struct name name = parse_name(parser);
  const struct cxx_type *outer_arguments = parser->template_arguments;
  parser->template_arguments = name.arguments;
  bool is_function = name.type && *parser->next && *parser->next != 'E';
  if (is_function && name.arguments) is_function = parse_type(parser); /* a template's has its result first */
  *parameters = is_function ? parse_parameters(parser) : NULL;
  parser->template_arguments = outer_arguments;
  return name.type;
}

/* A function or variable as a template's argument. */
static const struct cxx_type *parse_entity(struct parser *parser, const char *ending) {
  const struct cxx_type *parameters, *name = parse_symbol(parser, &parameters);
  return take(parser, ending) ? name : NULL;
}

static const struct cxx_type *parse_literal(struct parser *parser) {
  const struct cxx_type *type = parse_type(parser);
  const char *sign = take(parser, "n") ? "-" : "", *digits = parser->next;
  int length = (int)strspn(digits, "0123456789");
  parser->next += length;
  if (!type || !length || !take(parser, "E")) return NULL;
  if (type->is_bool) return make(parser, CXX_NAMED, "%s", *digits == '0' ? "false" : "true");
  if (type->kind == CXX_NUMBER) return make(parser, CXX_NAMED, "%s%.*s", sign, length, digits);
  return make(parser, CXX_NAMED, "(%s)%s%.*s", type->text, sign, length, digits);
}

/* The only expression that is read is one of the template's own parameters, as in array<float, N>. */
static const struct cxx_type *parse_expression(struct parser *parser) {
  const struct cxx_type *value = take(parser, "T") ? parse_template_parameter(parser) : NULL;
  return take(parser, "E") ? value : NULL;
}

/* After the I, or a pack's J. */
static const struct cxx_type *parse_arguments(struct parser *parser) {
  if (parser->depth >= MAX_DEPTH) return NULL;
  parser->depth++;
  const struct cxx_type *list = &empty_list;
  while (list && !take(parser, "E")) {
    const struct cxx_type *item;
    if (take(parser, "XadL_Z")) item = parse_entity(parser, "EE");
    else if (take(parser, "L_Z")) item = parse_entity(parser, "E");
    else if (take(parser, "X")) item = parse_expression(parser);
    else if (take(parser, "L")) item = parse_literal(parser);
    else item = take(parser, "J") ? parse_arguments(parser) : parse_type(parser);
    list = append(parser, list, item, false);
  }
  parser->depth--;
  return list;
}

kiln_status demangle(const char *symbol, enum data_model model, struct arena *arena, struct demangled *out) {
  *out = (struct demangled){0};
  struct parser parser = {.next = symbol, .model = model, .arena = arena};
  /* In relocatable code, a static kernel's symbol follows a prefix that names its file. */
  if (take(&parser, "__nv_static_") && strstr(parser.next, "__Z")) parser.next = strstr(parser.next, "__Z") + 1;
  const struct cxx_type *parameters, *name = take(&parser, "_Z") ? parse_symbol(&parser, &parameters) : NULL;
  if (name && *name->text) *out = (struct demangled){name->text, *parser.next ? NULL : parameters};
  free(parser.substitutions.items);
  return parser.out_of_memory ? FAIL_NO_MEMORY() : KILN_OK;
}
