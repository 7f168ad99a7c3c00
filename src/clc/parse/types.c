#include "clc/parse/types.h"

#include "clc/parse/parser.h"

#define BASIC_TYPE(KIND, opencl, cuda) [TYPE_##KIND] = {.kind = TYPE_##KIND, .name = (opencl), .code = PLAIN_CODE(cuda)}
const struct type basic_types[TYPE_OPAQUE] = {
    BASIC_TYPE(BOOL, "bool", "bool"),    BASIC_TYPE(CHAR, "char", "schar"),      BASIC_TYPE(UCHAR, "uchar", "uchar"),
    BASIC_TYPE(SHORT, "short", "short"), BASIC_TYPE(USHORT, "ushort", "ushort"), BASIC_TYPE(INT, "int", "int"),
    BASIC_TYPE(UINT, "uint", "uint"),    BASIC_TYPE(LONG, "long", "long"),       BASIC_TYPE(ULONG, "ulong", "ulong"),
    BASIC_TYPE(FLOAT, "float", "float"), BASIC_TYPE(DOUBLE, "double", "double"), BASIC_TYPE(HALF, "half", "half"),
    BASIC_TYPE(VOID, "void", "void"),    BASIC_TYPE(EVENT, "event_t", "ulong"),
};

static struct type *copy_type(struct parser *p, const struct type *type) {
  return memcpy(NEW(p, struct type), type, sizeof *type);
}

static struct type *derive(struct parser *p, enum type_kind kind, const struct type *target, uint64_t length) {
  if (target->depth >= TRANSLATE_MAX_NESTING)
    fail_limit(p, "a type has more than %d levels of pointers and arrays", TRANSLATE_MAX_NESTING);
  return copy_type(p, &(struct type){.kind = kind, .target = target, .length = length, .depth = target->depth + 1});
}

const struct type *vector_of(struct parser *p, const struct type *element, uint32_t lanes) {
  element = &basic_types[element->kind];
  if (lanes == 1) return element;
  const struct type **known = &p->vector_types[element->kind][lanes];
  if (*known) return *known;
  struct type *vector = derive(p, TYPE_VECTOR, element, lanes);
  vector->code = code_printf(p, "vec<%s, %u>", element->code->format, lanes);
  use_header(p, "vector.hpp");
  return *known = vector;
}

const struct type *pointer_to(struct parser *p, const struct type *target) {
  if (target->kind == TYPE_FUNCTION) fail(p, "OpenCL C has no pointers to functions");
  struct type *pointer = derive(p, TYPE_POINTER, target, 0);
  pointer->code = CODE(p, "$ *", target->code);
  return pointer;
}

const struct type *array_of(struct parser *p, const struct type *element, uint64_t length) {
  if (!p->signatures_only) {
    if (!is_complete(element) || !size_of(element))
      fail(p, "an array's elements can't be of type '%s'", type_name(p, element));
    if (length > MAX_OBJECT_BYTES / size_of(element)) fail(p, "the array is too large");
    if (size_of(element) % alignment_of(element)) fail(p, "an array's elements are smaller than their alignment");
  }
  struct type *array = derive(p, TYPE_ARRAY, element, length);
  array->qualifiers = element->qualifiers;
  array->code =
      length ? CODE(p, "array<$, $>", element->code, code_number(p, length)) : CODE(p, "open_array<$>", element->code);
  return array;
}

const struct type *opaque_type(struct parser *p, const char *name) {
  return copy_type(p, &(struct type){.kind = TYPE_OPAQUE, .name = name});
}

const struct type *qualified(struct parser *p, const struct type *type, uint32_t qualifiers) {
  uint32_t added = qualifiers & ~type->qualifiers;
  if (!added) return type;
  uint32_t spaces = (type->qualifiers | added) & (SHARED_SPACES | IN_PRIVATE);
  if (spaces & (spaces - 1)) fail(p, "a type can be in only one address space");
  if (type->kind == TYPE_ARRAY)
    return aligned_to(p, array_of(p, qualified(p, type->target, added), type->length), type->alignment);
  struct type *copy = copy_type(p, type);
  copy->bare = unqualified(type);
  copy->qualifiers |= added;
  if (added & IS_VOLATILE) copy->code = CODE(p, "$ volatile", type->code);
  return copy;
}

const struct type *aligned_to(struct parser *p, const struct type *type, uint32_t alignment) {
  if (!alignment) return type;
  struct type *copy = copy_type(p, type);
  copy->alignment = alignment;
  return copy;
}

const struct type *predefined_type(struct parser *p, const char *name, size_t length) {
  if (has_word("size_t uintptr_t", name, length)) return BASIC(ULONG);
  if (has_word("ptrdiff_t intptr_t", name, length)) return BASIC(LONG);
  if (has_word("cl_mem_fence_flags", name, length)) return BASIC(UINT);
  for (const struct type *type = basic_types; type < basic_types + TYPE_OPAQUE; type++) {
    size_t stem = strlen(type->name);
    if (length < stem || memcmp(name, type->name, stem) != 0) continue;
    if (length == stem) return type;
    const char *rest = name + stem;
    uint32_t lanes = read_lane_count(&rest);
    if (rest == name + length && type->kind >= TYPE_CHAR && type->kind <= TYPE_HALF) return vector_of(p, type, lanes);
  }
  return NULL;
}

const struct type *integer_of_size(uint64_t bytes, bool with_sign) {
  return &basic_types[TYPE_CHAR + 2 * __builtin_ctzll(bytes) + !with_sign];
}

const struct type *promoted(const struct type *number) {
  return number->kind < TYPE_INT ? BASIC(INT) : &basic_types[number->kind];
}

const struct type *common_type(const struct type *a, const struct type *b) {
  return promoted(a->kind > b->kind ? a : b);
}

const struct type *innermost_element(const struct type *type) {
  while (type->kind == TYPE_ARRAY) type = type->target;
  return type;
}

bool is_complete(const struct type *type) {
  if (type->kind == TYPE_RECORD) return type->record->is_complete;
  if (type->kind == TYPE_ARRAY) return type->length && is_complete(type->target);
  return type->kind != TYPE_VOID && type->kind != TYPE_FUNCTION && type->kind != TYPE_OPAQUE;
}

bool has_pointers(const struct type *type) {
  type = innermost_element(type);
  return is_pointer(type) || (type->kind == TYPE_RECORD && type->record->has_pointers);
}

bool same_type(const struct type *a, const struct type *b) {
  if (a->kind != b->kind || a->record != b->record) return false;
  if (a->length != b->length && (a->kind != TYPE_ARRAY || (a->length && b->length))) return false;
  if (a->kind == TYPE_FUNCTION && !same_parameters(a, b)) return false;
  if (is_pointer(a) && (a->target->qualifiers ^ b->target->qualifiers) & SHARED_SPACES) return false;
  return !a->target || same_type(a->target, b->target);
}

bool same_parameters(const struct type *a, const struct type *b) {
  if (a->length != b->length) return false;
  for (uint64_t i = 0; i < a->length; i++)
    if (!same_type(a->parameters[i].type, b->parameters[i].type)) return false;
  return true;
}

uint64_t size_of(const struct type *type) {
  switch (type->kind) {
  case TYPE_BOOL:
  case TYPE_CHAR:
  case TYPE_UCHAR:
  case TYPE_VOID: return 1;
  case TYPE_SHORT:
  case TYPE_USHORT:
  case TYPE_HALF: return 2;
  case TYPE_INT:
  case TYPE_UINT:
  case TYPE_FLOAT: return 4;
  case TYPE_VECTOR: return size_of(type->target) * (type->length == 3 ? 4 : type->length);
  case TYPE_ARRAY: return size_of(type->target) * type->length;
  case TYPE_RECORD: return type->record->bytes;
  default: return 8;
  }
}

uint32_t alignment_of(const struct type *type) {
  if (type->alignment) return type->alignment;
  if (type->kind == TYPE_ARRAY) return alignment_of(type->target);
  return type->kind == TYPE_RECORD ? type->record->alignment : (uint32_t)size_of(type);
}

static const char *qualifier_words(struct parser *p, uint32_t qualifiers) {
  const char *space = qualifiers & IN_GLOBAL     ? "global "
                      : qualifiers & IN_LOCAL    ? "local "
                      : qualifiers & IN_CONSTANT ? "constant "
                                                 : "";
  return STRING(p, "%s%s%s", space, qualifiers & IS_CONST ? "const " : "", qualifiers & IS_VOLATILE ? "volatile " : "");
}

const char *type_declaring(struct parser *p, const struct type *type, const char *name) {
  for (; type->target && !is_vector(type); type = type->target) {
    if (is_pointer(type)) name = STRING(p, "*%s%s", qualifier_words(p, type->qualifiers), name);
    else if (type->kind == TYPE_FUNCTION) name = STRING(p, "%s()", name);
    else name = STRING(p, *name == '*' ? "(%s)[%.0llu]" : "%s[%.0llu]", name, (unsigned long long)type->length);
  }
  const char *stem = lane_type(type)->name;
  if (type->record) stem = type->record->spelling ? type->record->spelling : type->name;
  unsigned lanes = is_vector(type) ? lane_count(type) : 0;
  return STRING(p, "%s%s%.0u%s%s", qualifier_words(p, type->qualifiers), stem, lanes, *name ? " " : "", name);
}

const char *type_name(struct parser *p, const struct type *type) { return type_declaring(p, type, ""); }
