/* Structs, unions and enums. Structs and unions move to program scope, and an enum becomes its integer type. */
#include "clc/parse/values.h"

const struct member *find_member(struct parser *p, const struct type *record, const struct name *name) {
  if (!is_complete(record)) fail(p, "'%s' hasn't been defined", type_name(p, record));
  const struct member **member = dictionary_find(&record->record->by_name, name->text, strlen(name->text));
  if (!member) fail(p, "'%s' has no member '%s'", type_name(p, unqualified(record)), name->text);
  return *member;
}

/* Makes `member` known by its name or, if it is anonymous, by those of its own members. */
static void add_names(struct parser *p, struct record *record, struct member *member, const struct member *inside) {
  if (!member->name) {
    for (struct member *inner = member->type->record->members; inner; inner = inner->next)
      add_names(p, record, inner, inside ? inside : member);
    return;
  }
  if (inside) {
    member = memcpy(NEW(p, struct member), member, sizeof *member);
    member->inside = inside;
  }
  const struct member **slot = enter(p, &record->by_name, member->name->text, strlen(member->name->text), sizeof *slot);
  if (*slot) fail(p, "there are two members called '%s'", member->name->text);
  *slot = member;
}

static struct member *new_member(struct parser *p, struct record *record, const struct declaration *declaration) {
  const struct type *type = declaration->type, *element = innermost_element(type);
  if (at(p, ":")) fail(p, "OpenCL C has no bit-fields");
  if (!is_complete(type)) fail(p, "a member can't be of type '%s', whose size isn't known", type_name(p, type));
  if (!size_of(type)) fail(p, "a member can't be an empty struct, which C++ would give a byte");
  uint32_t depth = type->depth + 1 + (element->record ? element->record->depth : 0);
  if (depth > TRANSLATE_MAX_NESTING) fail_limit(p, "structs are nested more than %d deep", TRANSLATE_MAX_NESTING);

  struct member *member = NEW(p, struct member);
  *member = (struct member){
      .name = declaration->name,
      .type = type,
      .code = unique_name(p, declaration->name ? declaration->name->text : "anonymous"),
      .index = record->member_count++,
      .alignment = declaration->attributes.alignment,
      .is_packed = declaration->attributes.packed,
  };
  record->depth = (uint32_t)max_u64(record->depth, depth);
  record->has_pointers |= has_pointers(type);
  add_names(p, record, member, NULL);
  return member;
}

static void parse_members(struct parser *p, struct record *record) {
  struct member **end = &record->members;
  expect(p, "{");
  while (!take(p, "}")) {
    if (take(p, ";") || take_static_assert(p)) continue;
    bool starts_with_tag = at_any(p, "struct union");
    struct declaration specifiers = parse_specifiers(p);
    do {
      struct declaration declaration = parse_declarator(p, &specifiers);
      const struct type *type = declaration.type;
      bool anonymous = starts_with_tag && type->record && !strchr(type->name, ' ');
      if (!declaration.name && !anonymous && !at(p, ":")) continue;
      *end = new_member(p, record, &declaration);
      end = &(*end)->next;
    } while (take(p, ","));
    if (!at(p, "}")) expect(p, ";");
  }
}

/* Gives the members' code. Each states its alignment unless that is what C++ would choose. */
static code lay_out(struct parser *p, struct record *record, const struct attributes *attributes, uint32_t packing) {
  code members = NULL;
  record->by_index = allocate(p, record->member_count, sizeof *record->by_index);
  record->alignment = (uint32_t)max_u64(attributes->alignment, 1);
  for (struct member *member = record->members; member; member = member->next) {
    const struct type *type = member->type;
    uint32_t natural = alignment_of(type);
    uint64_t alignment = max_u64(member->alignment, member->is_packed || attributes->packed ? 1 : natural);
    if (packing) alignment = min_u64(alignment, packing);
    member->is_packed = alignment < natural;

    uint64_t offset = record->is_union ? 0 : round_up(record->bytes, alignment);
    record->bytes = max_u64(record->bytes, offset + size_of(type));
    if (record->bytes > MAX_OBJECT_BYTES) fail(p, "the struct is too large");
    record->alignment = (uint32_t)max_u64(record->alignment, alignment);
    record->by_index[member->index] = member;
    member->offset = offset;

    bool plain = alignment == natural && !type->alignment && !innermost_element(type)->alignment;
    const char *format = plain               ? " $ $;"
                         : member->is_packed ? " $ $ __attribute__((packed, aligned($)));"
                                             : " $ $ __attribute__((aligned($)));";
    code_append(p, &members, CODE(p, format, type->code, member->code, code_number(p, alignment)));
  }
  record->bytes = round_up(record->bytes, record->alignment);
  record->is_complete = true;
  return members;
}

static void define_record(struct parser *p, const struct type *type, struct attributes *attributes) {
  struct record *record = type->record;
  if (record->is_started) fail(p, "'%s' is already defined", type->name);
  record->is_started = true;
  if (p->signatures_only) {
    skip_brackets(p);
    return;
  }
  struct position position = here(p);
  uint32_t packing = p->cursor.packing & 0xff;
  parse_members(p, record);
  parse_attributes(p, attributes);
  code members = lay_out(p, record, attributes, packing);
  uint64_t cuda_bytes = max_u64(record->bytes, record->alignment); /* an empty struct has a size in C++ */
  code_append(p, &p->program,
              CODE(p, "$$ alignas($) $ {$ }; static_assert(sizeof($) == $, \"the layout is OpenCL's\");",
                   line_mark_apart(p, position), code_printf(p, record->is_union ? "union" : "struct"),
                   code_number(p, record->alignment), type->code, members, type->code, code_number(p, cuda_bytes)));
}

static const struct type *declare_record(struct parser *p, const char *keyword, struct name *tag) {
  struct type *type = NEW(p, struct type);
  *type = (struct type){
      .kind = TYPE_RECORD,
      .name = tag ? STRING(p, "%s %s", keyword, tag->text) : keyword,
      .record = NEW(p, struct record),
      .code = unique_name(p, tag ? tag->text : keyword),
  };
  type->record->is_union = strcmp(keyword, "union") == 0;
  if (tag) bind_symbol(p, &tag->tag, (struct symbol){.kind = SYMBOL_TYPE, .type = type});
  code_append(p, &p->program, code_printf(p, "\n%s %s;", keyword, type->code->format));
  return type;
}

/* As clang and gcc choose: unsigned unless a value is negative, and at least an int unless packed. */
static const struct type *enum_type(int64_t lowest, uint64_t highest, bool packed) {
  uint64_t bytes = packed ? 1 : 4, magnitudes = highest | (lowest < 0 ? ~(uint64_t)lowest : 0);
  while (bytes < 8 && magnitudes >> (8 * bytes - (lowest < 0))) bytes *= 2;
  return integer_of_size(bytes, lowest < 0);
}

static const struct type *define_enum(struct parser *p, struct name *tag, struct attributes *attributes) {
  int64_t lowest = 0;
  uint64_t highest = 0, next = 0;
  bool next_is_signed = true;
  const struct symbol *before = p->newest_symbol;
  expect(p, "{");
  do {
    struct name *name = expect_name(p);
    parse_attributes(p, &(struct attributes){0});
    if (take(p, "=")) {
      struct value value = parse_integer_constant(p);
      next = value.constant.bits;
      next_is_signed = is_signed(value.type);
    }
    bool negative = next_is_signed && (int64_t)next < 0;
    if (!negative) highest = max_u64(highest, next);
    else if ((int64_t)next < lowest) lowest = (int64_t)next;
    bool fits_int = negative ? (int64_t)next >= INT32_MIN : next <= INT32_MAX;
    const struct type *type = fits_int ? BASIC(INT) : enum_type(negative ? (int64_t)next : 0, negative ? 0 : next, 0);
    declare(p, name, (struct symbol){.kind = SYMBOL_ENUMERATOR, .type = type, .constant = {true, .bits = next++}});
  } while (take(p, ",") && !at(p, "}"));
  expect(p, "}");
  parse_attributes(p, attributes);

  const struct type *type = enum_type(lowest, highest, attributes->packed);
  for (struct symbol *symbol = p->newest_symbol; symbol != before; symbol = symbol->older)
    if (symbol->kind == SYMBOL_ENUMERATOR && symbol->type != BASIC(INT)) symbol->type = type;
  if (tag) bind_symbol(p, &tag->tag, (struct symbol){.kind = SYMBOL_TYPE, .type = type});
  return type;
}

const struct type *parse_tagged_type(struct parser *p) {
  const char *keyword = p->name->text;
  bool is_enum = at(p, "enum"), is_union = at(p, "union");
  struct attributes attributes = {0};
  advance(p);
  parse_attributes(p, &attributes);
  struct name *tag = at(p, "{") ? NULL : expect_name(p);

  const struct symbol *known = !tag ? NULL : at_any(p, "{ ;") ? in_this_scope(p, tag->tag) : tag->tag;
  const struct type *type = known ? known->type : NULL;
  if (type && (type->record ? is_enum || type->record->is_union != is_union : !is_enum))
    fail(p, "'%s' was declared as another kind of type", tag->text);

  if (!is_enum) {
    if (!type) type = declare_record(p, keyword, tag);
    if (tag && !p->in_parameters && !type->record->spelling) type->record->spelling = type->name;
    if (at(p, "{")) define_record(p, type, &attributes);
    return type;
  }
  if (!tag || at(p, "{")) return define_enum(p, tag, &attributes);
  if (!type && !p->signatures_only) fail(p, "'enum %s' hasn't been defined", tag->text);
  return type ? type : opaque_type(p, STRING(p, "enum %s", tag->text));
}
