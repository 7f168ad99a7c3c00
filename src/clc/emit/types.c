/* Types, and the definitions of structs and unions, which all move to program scope. */
#include "clc/emit/emitter.h"

static const char *record_keyword(const struct record *record) { return record->is_union ? "union" : "struct"; }

static void emit_record_name(struct emitter *e, const struct record *record) {
  emit_numbered_name(e, record->tag ? record->tag : record_keyword(record), record->id);
}

/* const is left out: the type rules check it, and C++ would ask for more than C does. */
void emit_type(struct emitter *e, const struct type *type) {
  switch (type->kind) {
  case TYPE_CHAR: emit(e, "schar"); break;
  case TYPE_LONG: emit(e, e->spells_for_linker ? "::ptrdiff_t" : "slong"); break;
  case TYPE_ULONG:
  case TYPE_EVENT: emit(e, e->spells_for_linker ? "::size_t" : "ulong"); break;
  case TYPE_SAMPLER: emit(e, "uint"); break;
  case TYPE_ATOMIC: emit_type(e, type->target); break;
  case TYPE_IMAGE:
    use_header(e, "image.hpp");
    emit(e, "%s", type->name);
    break;
  case TYPE_POINTER: emit(e, "%t *", type->target); break;
  case TYPE_RECORD: emit_record_name(e, type->record); break;
  case TYPE_VECTOR:
    use_header(e, "vector.hpp");
    emit(e, "vec<%t, %u>", type->target, lane_count(type));
    break;
  case TYPE_ARRAY:
    if (type->length) emit(e, "array<%t, %l>", type->target, type->length);
    else emit(e, "open_array<%t>", type->target);
    return; /* its qualifiers are its element's */
  default: emit(e, "%s", type->name); break;
  }
  if (type->qualifiers & IS_VOLATILE) emit(e, " volatile");
}

void emit_type_for_linker(struct emitter *e, const struct type *type) {
  e->spells_for_linker = true;
  emit_type(e, type);
  e->spells_for_linker = false;
}

void emit_member_name(struct emitter *e, const struct member *member) {
  emit_numbered_name(e, member->name ? member->name : "anonymous", member->id);
}

/* It states its alignment unless that is what C++ would choose. */
static void emit_member(struct emitter *e, const struct member *member) {
  const struct type *type = member->type;
  emit(e, " %t ", type);
  emit_member_name(e, member);
  if (member->is_packed) emit(e, " __attribute__((packed, aligned(%u)))", member->alignment);
  else if (member->alignment != alignment_of(type) || type->alignment || innermost_element(type)->alignment)
    emit(e, " __attribute__((aligned(%u)))", member->alignment);
  emit(e, ";");
}

static void emit_record(struct emitter *e, const struct record *record) {
  mark_line(e, record->position);
  emit(e, "%s alignas(%u) ", record_keyword(record), record->alignment);
  emit_record_name(e, record);
  emit(e, " {");
  for (const struct member *member = record->members; member; member = member->next) emit_member(e, member);
  emit(e, " }; static_assert(sizeof(");
  emit_record_name(e, record);
  uint64_t cuda_bytes = max_u64(record->bytes, record->alignment); /* an empty struct has a size in C++ */
  emit(e, ") == %l, \"the layout is OpenCL's\");", cuda_bytes);
}

void emit_records(struct emitter *e) {
  const struct tree *tree = e->tree;
  for (size_t i = 0; i < tree->records.count; i++) {
    emit(e, "\n%s ", record_keyword(tree->records.items[i]));
    emit_record_name(e, tree->records.items[i]);
    emit(e, ";");
  }
  for (size_t i = 0; i < tree->completed_records.count; i++) emit_record(e, tree->completed_records.items[i]);
}
