/* Calls of built-in functions: finds the overload, and the header that defines it. */
#include "clc/builtin_table.h"
#include "clc/parse/values.h"

/* C++ would pick overloads and templates by its own idea of a type, in which a < b is a bool. */
static code exactly(struct parser *p, struct value value, const struct type *type) {
  value = convert(p, value, type);
  return is_number(type) ? cast(p, value, type).code : value.code;
}

static const struct type *word_type(struct parser *p, const char *word, size_t length, const struct type *general,
                                    const struct value *passed) {
  if (word[length - 1] == '*') return pointer_to(p, word_type(p, word, length - 1, general, NULL));
  if (length > 1) {
    const struct type *named = has_word("memory_order memory_scope", word, length) ? BASIC(UINT) : NULL;
    if (!named) named = predefined_type(p, word, length);
    if (!named) fail(p, "the type '%.*s' isn't supported on CUDA", (int)length, word);
    return named;
  }
  const struct type *element = lane_type(general);
  uint64_t bytes = size_of(element);
  uint32_t lanes = lane_count(general);
  switch (*word) {
  case 'e': return element;
  case 'u': return vector_of(p, integer_of_size(bytes, false), lanes);
  case 's': return vector_of(p, integer_of_size(bytes, true), lanes);
  case 'c': return vector_of(p, integer_of_size(bytes, !passed || is_signed(lane_type(passed->type))), lanes);
  case 'w': return vector_of(p, integer_of_size(2 * bytes, is_signed(element)), lanes);
  case 'i': return vector_of(p, BASIC(INT), lanes);
  case 'r': return vector_of(p, bytes == 4 ? BASIC(FLOAT) : BASIC(DOUBLE), lanes);
  case 't': return lanes == 1 ? BASIC(INT) : vector_of(p, integer_of_size(bytes, true), lanes);
  default: return general;
  }
}

static const struct type *form_of(struct parser *p, const char *shape, const struct type *general,
                                  struct values arguments) {
  struct parameter *parameters = allocate(p, arguments.count, sizeof *parameters);
  const char *word = shape;
  for (size_t i = 0; i < arguments.count; i++) {
    word += strcspn(word, " ") + 1;
    parameters[i].type = word_type(p, word, strcspn(word, " "), general, &arguments.items[i]);
  }
  struct type *form = NEW(p, struct type);
  *form = (struct type){.kind = TYPE_FUNCTION,
                        .target = word_type(p, shape, strcspn(shape, " "), general, NULL),
                        .length = arguments.count,
                        .parameters = parameters};
  return form;
}

static uint32_t widest(struct values arguments) {
  uint64_t lanes = 1;
  for (size_t i = 0; i < arguments.count; i++) {
    const struct type *type = arguments.items[i].type;
    lanes = max_u64(lanes, lane_count(is_pointer(type) ? type->target : type));
  }
  return (uint32_t)lanes;
}

static bool has_form(const struct builtin *row, const char *name, uint32_t lanes, size_t argument_count) {
  size_t parameter_count = 0;
  for (const char *at = row->shape; *at; at++) parameter_count += *at == ' ';
  if (parameter_count != argument_count || (strcmp(name, "cross") == 0 && lanes < 3)) return false;
  return !row->elements || lanes <= (row->flags & SCALARS_ONLY ? 1u : row->flags & UP_TO_4_LANES ? 4u : 16u);
}

static code by_lane(struct parser *p, const char *name, const struct type *result) {
  if (add_to_set(p, &p->by_lane_names, name, strlen(name)))
    code_append(p, &p->by_lane, code_printf(p, "BY_LANE(%s)\n", name));
  return CODE(p, "$_by_lane<$>", code_printf(p, "%s", name), result->code);
}

struct value call_builtin_form(struct parser *p, const struct builtin_forms *forms, size_t index,
                               struct values arguments) {
  const char *name = forms->name;
  const struct builtin *row = forms->rows[index];
  const struct type *form = forms->types[index];
  use_header(p, row->header);
  p->function->uses_work_group |= (row->flags & USES_WORK_GROUP) != 0;
  p->function->synchronizes |= (row->flags & SYNCHRONIZES) != 0;
  code list = NULL;
  for (size_t i = 0; i < arguments.count; i++)
    code_list(p, &list, exactly(p, arguments.items[i], form->parameters[i].type));
  if (row->flags & NEEDS_EXTENT) code_list(p, &list, code_printf(p, "extent"));

  const struct type *result = form->target;
  if (row->flags & BY_LANE && is_vector(result))
    return (struct value){result,
                          .code = CODE(p, row->shape[0] == 't' ? "(-$($))" : "$($)", by_lane(p, name, result), list)};
  /* The stride applies to whichever side is global. */
  if (strcmp(name, "async_work_group_strided_copy") == 0)
    name = arguments.items[0].type->target->qualifiers & IN_LOCAL ? "async_gather" : "async_scatter";
  return (struct value){result, .code = CODE(p, "$($)", code_printf(p, "%s", name), list)};
}

struct builtin_forms find_builtin_forms(struct parser *p, const char *name, struct values arguments) {
  if (strncmp(name, "atom_", 5) == 0) name = STRING(p, "atomic_%s", name + 5);
  struct builtin_forms forms = {.name = name};
  size_t length = strlen(name);
  uint32_t lanes = widest(arguments);
  for (const struct builtin *row = builtins; row->names; row++) {
    if (!has_word(row->names, name, length)) continue;
    forms.is_builtin = true;
    forms.width_matters |= (row->flags & WIDTH_MATTERS) != 0;
    for (int element = 0; element < ELEMENT_COUNT && has_form(row, name, lanes, arguments.count); element++) {
      if (element == ELEMENT_HALF || !(row->elements ? row->elements >> element & 1 : element == 0)) continue;
      int kind = TYPE_CHAR + element - (element > ELEMENT_HALF);
      forms.types[forms.count] = form_of(p, row->shape, vector_of(p, &basic_types[kind], lanes), arguments);
      forms.rows[forms.count++] = row;
    }
  }
  return forms;
}

/* ---- The families whose names carry a type, a length or a rounding mode ---- */

static bool skip(const char **text, const char *prefix) {
  size_t length = strlen(prefix);
  if (strncmp(*text, prefix, length) != 0) return false;
  *text += length;
  return true;
}

static const char *read_rounding(const char **text, const char *otherwise) {
  return skip(text, "_rte")   ? "to_nearest_even"
         : skip(text, "_rtz") ? "toward_zero"
         : skip(text, "_rtp") ? "up"
         : skip(text, "_rtn") ? "down"
                              : otherwise;
}

static const char *truth(bool value) { return value ? "true" : "false"; }
static bool holds_numbers(const struct type *type) { return is_number(lane_type(type)) && type->kind != TYPE_BOOL; }

static struct value only_argument(struct parser *p, const char *name, struct values arguments) {
  if (arguments.count != 1) fail_no_overload(p, name, arguments);
  struct value value = arguments.items[0];
  return is_number(value.type) ? cast(p, value, value.type->kind == TYPE_BOOL ? BASIC(INT) : value.type) : value;
}

static bool call_as(struct parser *p, const char *name, struct values arguments, struct value *out) {
  const char *rest = name;
  const struct type *to = skip(&rest, "as_") ? predefined_type(p, rest, strlen(rest)) : NULL;
  if (!to || !holds_numbers(to)) return false;
  struct value from = only_argument(p, name, arguments);
  if (!holds_numbers(from.type) || size_of(from.type) != size_of(to))
    fail(p, "'%s' needs a value of %u bytes, not '%s'", name, (unsigned)size_of(to), type_name(p, from.type));
  struct constant constant = fold_reinterpretation(from.constant, from.type, to);
  *out = constant.is_known ? known_value(p, to, constant)
                           : (struct value){to, .code = CODE(p, "bit_cast<$>($)", to->code, from.code)};
  return true;
}

static bool call_convert(struct parser *p, const char *name, struct values arguments, struct value *out) {
  const char *rest = name;
  const struct type *to = skip(&rest, "convert_") ? predefined_type(p, rest, strcspn(rest, "_")) : NULL;
  if (!to || !holds_numbers(to)) return false;
  rest += strcspn(rest, "_");
  bool to_integer = is_integer(lane_type(to)), saturates = to_integer && skip(&rest, "_sat");
  const char *rounding = read_rounding(&rest, to_integer ? "toward_zero" : "to_nearest_even");
  if (*rest) return false;
  struct value from = only_argument(p, name, arguments);
  if (!holds_numbers(from.type) || lane_count(from.type) != lane_count(to)) fail_no_overload(p, name, arguments);
  use_header(p, "convert.hpp");
  code function =
      code_printf(p, "convert<%s, %s, rounding::%s>", lane_type(to)->code->format, truth(saturates), rounding);
  *out = (struct value){to, .code = CODE(p, "$($)", function, from.code)};
  return true;
}

/* vloadn, vstoren, and their _half and a_half forms */
static bool call_load_or_store(struct parser *p, const char *name, struct values arguments, struct value *out) {
  const char *rest = name;
  bool stores = skip(&rest, "vstore");
  if (!stores && !skip(&rest, "vload")) return false;
  bool aligned = skip(&rest, "a_half"), halves = aligned || skip(&rest, "_half");
  uint32_t lanes = read_lane_count(&rest);
  const char *rounding = stores && halves ? read_rounding(&rest, "to_nearest_even") : NULL;
  if (*rest || (lanes == 1 && !halves)) return false;

  if (arguments.count != 2u + stores || !is_pointer(arguments.items[stores + 1].type))
    fail_no_overload(p, name, arguments);
  struct value pointer = arguments.items[stores + 1];
  const struct type *stored = pointer.type->target, *data = stores ? lane_type(arguments.items[0].type) : NULL;
  if (stored->kind == TYPE_VOID) stored = halves ? BASIC(HALF) : data ? data : stored;
  if (halves ? stored->kind != TYPE_HALF : is_vector(stored) || !holds_numbers(stored))
    fail_no_overload(p, name, arguments);
  const struct type *element = !halves ? stored : data && data->kind == TYPE_DOUBLE ? data : BASIC(FLOAT);
  const struct type *vector = vector_of(p, element, lanes);

  use_header(p, halves ? "half.hpp" : "vload.hpp");
  code function = !halves  ? code_printf(p, stores ? "vstore" : "vload<%u>", lanes)
                  : stores ? code_printf(p, "vstore_half<%s, rounding::%s>", truth(aligned), rounding)
                           : code_printf(p, "vload_half<%u, %s>", lanes, truth(aligned));
  code list = stores ? exactly(p, arguments.items[0], vector) : NULL;
  code_list(p, &list, exactly(p, arguments.items[stores], BASIC(ULONG)));
  code_list(p, &list, exactly(p, pointer, pointer_to(p, unqualified(stored))));
  *out = (struct value){stores ? BASIC(VOID) : vector, .code = CODE(p, "$($)", function, list)};
  return true;
}

static bool call_shuffle(struct parser *p, const char *name, struct values arguments, struct value *out) {
  if (!has_word("shuffle shuffle2", name, strlen(name))) return false;
  size_t sources = strchr(name, '2') ? 2 : 1;
  if (arguments.count != sources + 1) fail_no_overload(p, name, arguments);
  const struct type *source = arguments.items[0].type, *mask = arguments.items[sources].type;
  if (!is_vector(source) || !is_vector(mask) || source->length == 3 || mask->length == 3 ||
      mask->target != integer_of_size(size_of(source->target), false))
    fail_no_overload(p, name, arguments);
  use_header(p, "shuffle.hpp");
  code list = NULL;
  for (size_t i = 0; i <= sources; i++)
    code_list(p, &list, exactly(p, arguments.items[i], i < sources ? source : mask));
  *out = (struct value){vector_of(p, source->target, lane_count(mask)),
                        .code = CODE(p, "$($)", code_printf(p, "%s", name), list)};
  return true;
}

struct value call_builtin(struct parser *p, const char *name, struct values arguments) {
  struct value result;
  if (call_as(p, name, arguments, &result) || call_convert(p, name, arguments, &result) ||
      call_load_or_store(p, name, arguments, &result) || call_shuffle(p, name, arguments, &result))
    return result;
  struct builtin_forms forms = find_builtin_forms(p, name, arguments);
  if (forms.is_builtin) {
    size_t best = choose_overload(p, name, forms.types, forms.count, arguments, !forms.width_matters);
    return call_builtin_form(p, &forms, best, arguments);
  }
  if (strcmp(name, "printf") == 0) return call_printf(p, arguments);
  if (strcmp(name, "__builtin_expect") == 0 && arguments.count == 2) return cast(p, arguments.items[0], BASIC(LONG));
  const char *rest = name;
  if (skip(&rest, "read_image") || skip(&rest, "write_image") || skip(&rest, "get_image_"))
    fail(p, "images and samplers ('%s') aren't supported on CUDA; use a buffer, or an OpenCL device", name);
  fail(p, "'%s' hasn't been declared, and isn't a built-in function of OpenCL C 1.2", name);
}
