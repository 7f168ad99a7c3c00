/* Turns the rows of the table of built-ins into function types. */
#include "clc/typing/calls.h"

static const enum type_kind element_kinds[ELEMENT_COUNT] = {
    [ELEMENT_CHAR] = TYPE_CHAR,     [ELEMENT_UCHAR] = TYPE_UCHAR,   [ELEMENT_SHORT] = TYPE_SHORT,
    [ELEMENT_USHORT] = TYPE_USHORT, [ELEMENT_INT] = TYPE_INT,       [ELEMENT_UINT] = TYPE_UINT,
    [ELEMENT_LONG] = TYPE_LONG,     [ELEMENT_ULONG] = TYPE_ULONG,   [ELEMENT_HALF] = TYPE_HALF,
    [ELEMENT_FLOAT] = TYPE_FLOAT,   [ELEMENT_DOUBLE] = TYPE_DOUBLE,
};

/* `passed` is the argument's type, or `general` for the result. */
static const struct type *letter_type(struct tree *tree, char letter, const struct type *general,
                                      const struct type *passed) {
  const struct type *element = lane_type(general);
  uint64_t bytes = size_of(element);
  uint32_t lanes = lane_count(general);
  switch (letter) {
  case 'e': return element;
  case 'u': return vector_of(tree, integer_of_size(bytes, false), lanes);
  case 's': return vector_of(tree, integer_of_size(bytes, true), lanes);
  case 'c': return vector_of(tree, integer_of_size(bytes, is_signed(lane_type(passed))), lanes);
  case 'w': return vector_of(tree, integer_of_size(2 * bytes, is_signed(element)), lanes);
  case 'i': return vector_of(tree, BASIC(INT), lanes);
  case 'r': return vector_of(tree, bytes == 2 ? BASIC(HALF) : bytes == 4 ? BASIC(FLOAT) : BASIC(DOUBLE), lanes);
  case 'a': return atomic_of(tree, element);
  case 't': return lanes == 1 ? BASIC(INT) : vector_of(tree, integer_of_size(bytes, true), lanes);
  default: return general;
  }
}

/* Reads one word of a shape. */
static const struct type *read_type(struct tree *tree, const char **shape, const struct type *general,
                                    const struct type *passed) {
  const char *word = *shape;
  size_t length = strcspn(word, " *");
  const struct type *type =
      length == 1 ? letter_type(tree, *word, general, passed) : predefined_type(tree, word, length);
  if (!type) fail(tree, "Kiln doesn't know the type '%.*s', which this built-in needs", (int)length, word);
  if (is_image(type) && is_image(passed)) type = with_access(tree, type, passed->access); /* checked later */
  *shape += length + strspn(word + length, " *");
  return word[length] == '*' ? pointer_to(tree, type) : type;
}

static const struct type *form_of(struct tree *tree, const char *shape, const struct type *general,
                                  struct arguments arguments) {
  const struct type *result = read_type(tree, &shape, general, general);
  struct parameter *parameters = allocate(tree, arguments.count, sizeof *parameters);
  for (size_t i = 0; i < arguments.count; i++)
    parameters[i].type = read_type(tree, &shape, general, arguments.items[i]->type);
  return function_type(tree, result, parameters, arguments.count);
}

static size_t parameter_count(const char *shape) {
  size_t count = 0;
  for (; *shape; shape++) count += *shape == ' ';
  return count;
}

static uint32_t widest(struct arguments arguments) {
  uint64_t lanes = 1;
  for (size_t i = 0; i < arguments.count; i++) {
    const struct type *type = arguments.items[i]->type;
    lanes = max_u64(lanes, lane_count(is_pointer(type) ? type->target : type));
  }
  return (uint32_t)lanes;
}

static bool has_lanes(const struct builtin *row, const char *name, uint32_t lanes) {
  if (strcmp(name, "cross") == 0 && lanes < 3) return false;
  return lanes <= (row->flags & SCALARS_ONLY ? 1u : row->flags & UP_TO_4_LANES ? 4u : 16u);
}

/* The extensions of OpenCL C 1.0 spell atomic_add as atom_add. */
static const char *table_name(struct tree *tree, const char *name) {
  return skip_prefix(&name, "atom_") ? new_string(tree, "atomic_%s", name) : name;
}

bool add_builtin_forms(struct tree *tree, const char *name, struct arguments arguments, struct candidates *candidates) {
  name = table_name(tree, name);
  uint32_t lanes = widest(arguments);
  bool is_builtin = false;
  for (const struct builtin *row = builtins; row->names; row++) {
    if (!strstr(row->names, name) || !is_one_of(name, row->names)) continue;
    is_builtin = true;
    if (parameter_count(row->shape) != arguments.count) continue;
    if (!row->elements)
      APPEND(tree, *candidates, (struct candidate){form_of(tree, row->shape, BASIC(INT), arguments), .row = row});
    for (int element = 0; element < ELEMENT_COUNT && has_lanes(row, name, lanes); element++) {
      if (!(row->elements >> element & 1)) continue;
      const struct type *general = vector_of(tree, &basic_types[element_kinds[element]], lanes);
      APPEND(tree, *candidates, (struct candidate){form_of(tree, row->shape, general, arguments), .row = row});
    }
  }
  return is_builtin;
}

struct expression *builtin_node(struct tree *tree, struct builtin_call call, const struct type *result,
                                struct arguments arguments) {
  struct expression *node = new_expression(tree, EXPRESSION_BUILTIN, result, arguments.items, arguments.count);
  node->builtin = memcpy(NEW(tree, struct builtin_call), &call, sizeof call);
  return node;
}

static void check_image_access(struct tree *tree, const char *name, uint32_t flags, const struct type *image) {
  const char *rest = name;
  uint32_t needed = flags & WRITES_FIRST ? MAY_WRITE : skip_prefix(&rest, "read_") ? MAY_READ : 0;
  if (needed & ~image->access)
    fail(tree, "'%s' needs an image that is %s or read_write", name, needed == MAY_WRITE ? "write_only" : "read_only");
}

struct expression *call_builtin_form(struct tree *tree, const char *name, const struct candidate *form,
                                     struct arguments arguments) {
  const struct builtin *row = form->row;
  struct builtin_call call = {.name = table_name(tree, name),
                              .header = row->header,
                              .flags = row->flags,
                              .gives_truth = strncmp(row->shape, "t ", 2) == 0};
  if (arguments.count && is_image(arguments.items[0]->type))
    check_image_access(tree, name, row->flags, arguments.items[0]->type);
  /* The stride applies to whichever side is global. */
  if (strcmp(name, "async_work_group_strided_copy") == 0)
    call.name = is_local_pointer(arguments.items[0]->type) ? "async_gather" : "async_scatter";
  for (size_t i = 0; i < arguments.count; i++)
    arguments.items[i] = convert(tree, arguments.items[i], form->type->parameters[i].type);
  return builtin_node(tree, call, form->type->target, arguments);
}
