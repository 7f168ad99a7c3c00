/* Initialisers. C lets them leave out braces, jump about by designators and narrow; C++ is given every brace, in order,
 * with each value converted. */
#include "clc/parse/values.h"

/* Elements that designators skip have to be written out. */
enum { MAX_GAPS = 1 << 22 };

/* An object, or a part of one. It has a value, or parts, or neither and is zero. */
struct part {
  const struct type *type;
  struct part *whole;
  code code;
  ARRAY(struct part *) parts;
  uint64_t next;   /* the part that a value without a designator goes to */
  uint64_t chosen; /* the one that was given a value last */
};

static bool is_aggregate(const struct type *type) { return type->kind == TYPE_ARRAY || type->kind == TYPE_RECORD; }
static bool is_union(const struct type *type) { return type->record && type->record->is_union; }

static uint64_t part_count(const struct type *type) {
  return type->record ? type->record->member_count : type->length ? type->length : UINT64_MAX;
}

static struct part *take_next(struct parser *p, struct part *whole) {
  const struct type *type = whole->type;
  uint64_t index = whole->next;
  if (index >= part_count(type)) fail(p, "there are too many values for '%s'", type_name(p, type));
  if (whole->code) fail(p, "overriding a part of a value given earlier in the same initialiser can't be translated");
  uint64_t gap = index > whole->parts.count && !is_union(type) ? index - whole->parts.count : 0;
  p->initializer_gaps += min_u64(gap, MAX_GAPS + 1);
  if (p->initializer_gaps > MAX_GAPS) fail_limit(p, "designators skip more than %d elements", MAX_GAPS);

  /* A union holds only the member that was named last. */
  uint64_t slot = is_union(type) ? 0 : index;
  MAKE_ROOM(p, whole->parts, slot);
  struct part **part = &whole->parts.items[slot];
  if (!*part || (is_union(type) && whole->chosen != index)) {
    *part = NEW(p, struct part);
    (*part)->type = type->record ? type->record->by_index[index]->type : type->target;
    (*part)->whole = whole;
  }
  whole->parts.count = max_u64(whole->parts.count, slot + 1);
  whole->chosen = index;
  whole->next = is_union(type) ? UINT64_MAX : index + 1;
  (*part)->next = 0;
  return *part;
}

static void clear(struct part *part) { *part = (struct part){.type = part->type, .whole = part->whole}; }

static bool is_string_for(const struct type *type, const struct value *value) {
  return value->string && !value->is_lvalue && value->type->kind == TYPE_ARRAY && type->kind == TYPE_ARRAY &&
         is_integer(type->target) && size_of(type->target) == 1;
}

static void set_value(struct parser *p, struct part *part, struct value value) {
  clear(part);
  if (!is_string_for(part->type, &value)) {
    part->code = convert(p, value, part->type).code;
    return;
  }
  uint64_t length = value.type->length - (value.type->length - 1 == part->type->length); /* the NUL may not fit */
  for (uint64_t i = 0; i < length; i++)
    take_next(p, part)->code = integer_value(p, part->type->target, value.string[i]).code;
}

static struct part *parse_designators(struct parser *p, struct part *part) {
  while (at_any(p, ". [")) {
    if (part->type->kind != (at(p, ".") ? TYPE_RECORD : TYPE_ARRAY))
      fail_at(p, here(p), "this designator doesn't suit '%s'", type_name(p, part->type));
    if (take(p, "[")) {
      part->next = parse_integer_constant(p).constant.bits;
      expect(p, "]");
      part = take_next(p, part);
      continue;
    }
    advance(p);
    const struct name *name = expect_name(p);
    const struct member *member;
    do {
      member = find_member(p, part->type, name);
      part->next = (member->inside ? member->inside : member)->index;
      part = take_next(p, part);
    } while (member->inside);
  }
  expect(p, "=");
  return part;
}

/* The braces around a vector's lanes or a scalar. */
static struct value parse_braced_value(struct parser *p, const struct type *type) {
  struct values values = {0};
  nest(p);
  expect(p, "{");
  while (!at(p, "}")) {
    struct value value = at(p, "{") ? parse_braced_value(p, lane_type(type)) : rvalue(p, parse_assignment(p));
    MAKE_ROOM(p, values, values.count);
    values.items[values.count++] = value;
    if (!take(p, ",")) break;
  }
  expect(p, "}");
  unnest(p);

  if (!values.count) return convert(p, integer_value(p, BASIC(INT), 0), type);
  if (!is_vector(type) && values.count > 1) fail(p, "there are too many values for '%s'", type_name(p, type));
  const struct value *first = &values.items[0];
  if (is_vector(type) && values.count == 1 && !is_vector(first->type) && (!first->constant.is_known || is_true(first)))
    fail(p, "'%s' is given 1 lane; write (%s)(x) to fill them all", type_name(p, type),
         type_name(p, unqualified(type)));
  return is_vector(type) ? vector_literal(p, type, values) : convert(p, *first, type);
}

static void parse_braces(struct parser *p, struct part *braced) {
  clear(braced);
  if (!is_aggregate(braced->type)) {
    braced->code = parse_braced_value(p, braced->type).code;
    return;
  }
  nest(p);
  expect(p, "{");
  for (struct part *open = braced; !at(p, "}");) {
    bool is_first = !braced->parts.count && !at_any(p, ". [");
    while (open != braced && open->next >= part_count(open->type)) open = open->whole;
    struct part *part = at_any(p, ". [") ? parse_designators(p, braced) : take_next(p, open);
    if (at(p, "{")) {
      parse_braces(p, part);
      open = part->whole;
    } else {
      struct value value = parse_assignment(p);
      if (is_first && is_string_for(braced->type, &value)) part = braced;
      while (is_aggregate(part->type) && !is_string_for(part->type, &value) &&
             !(part->type->record && part->type->record == value.type->record))
        part = take_next(p, part);
      set_value(p, part, value);
      open = part == braced ? braced : part->whole;
    }
    if (!take(p, ",")) break;
  }
  expect(p, "}");
  unnest(p);
}

static code part_code(struct parser *p, const struct part *part) {
  static const struct code zero = {.format = "{}"};
  if (!part || !part->parts.count) return part && part->code ? part->code : &zero;
  code list = NULL;
  for (size_t i = 0; i < part->parts.count; i++) code_list(p, &list, part_code(p, part->parts.items[i]));
  if (!is_union(part->type) || part->chosen == 0) return CODE(p, "{$}", list);
  p->needs_designators = true;
  return CODE(p, "{.$ = $}", part->type->record->by_index[part->chosen]->code, list);
}

struct value parse_initializer(struct parser *p, const struct type *type) {
  if (type->kind != TYPE_ARRAY && !is_complete(type)) fail(p, "'%s' can't be given a value", type_name(p, type));
  if (!is_aggregate(type)) return at(p, "{") ? parse_braced_value(p, type) : convert(p, parse_assignment(p), type);

  struct part *whole = NEW(p, struct part);
  whole->type = type;
  struct value unbraced = {0};
  if (at(p, "{")) parse_braces(p, whole);
  else set_value(p, whole, unbraced = parse_assignment(p));

  code text = part_code(p, whole);
  if (type->record)
    return (struct value){unqualified(type), .code = whole->code ? text : CODE(p, "$$", unqualified(type)->code, text)};
  if (!type->length && !whole->parts.count) fail(p, "an array needs at least one element");
  return (struct value){type->length ? type : array_of(p, type->target, whole->parts.count), text,
                        .string = unbraced.string};
}

static const struct type *without_qualifiers(struct parser *p, const struct type *type) {
  return type->kind == TYPE_ARRAY ? array_of(p, without_qualifiers(p, type->target), type->length) : unqualified(type);
}

code initialize(struct parser *p, code variable, struct value initializer) {
  code type = without_qualifiers(p, initializer.type)->code;
  code plain = CODE(p, "const_cast<$ &>($)", type, variable);
  if (initializer.type->kind != TYPE_ARRAY) return CODE(p, "$ = $", plain, initializer.code);
  return CODE(p, "copy_array<$>($, $)", type, plain, initializer.code);
}
