/* Swizzles and vector literals. */
#include "clc/parse/values.h"

/* Gives how many lanes `selector` names in a vector of `length`, or 0 if it isn't valid there. */
static uint32_t read_selector(const char *selector, uint32_t length, uint64_t *lanes) {
  uint32_t count = 0, half = (length + 1) / 2;
  if (has_word("lo hi even odd", selector, strlen(selector))) {
    uint32_t first = *selector == 'h' ? half : *selector == 'o', stride = strchr("eo", *selector) ? 2 : 1;
    for (; count < half; count++) *lanes |= (uint64_t)(first + count * stride) << 4 * count;
    return count;
  }
  bool by_number = (*selector | 32) == 's';
  const char *letters = by_number ? "0123456789abcdef" : strchr("xyzw", *selector) ? "xyzw" : "rgba";
  for (selector += by_number; *selector; selector++, count++) {
    const char *found = strchr(letters, by_number ? *selector | 32 : *selector);
    if (!found || found - letters >= length || count == 16) return 0;
    *lanes |= (uint64_t)(found - letters) << 4 * count;
  }
  return count == 1 || is_lane_count(count) ? count : 0;
}

code lane_list(struct parser *p, uint64_t lanes, uint32_t count) {
  code list = NULL;
  for (uint32_t i = 0; i < count; i++) code_list(p, &list, code_number(p, lane_at(lanes, i)));
  return list;
}

struct value swizzle(struct parser *p, struct value vector, const char *selector) {
  uint64_t chosen = 0;
  uint32_t length = lane_count(vector.type), count = read_selector(selector, length, &chosen);
  if (!count) fail(p, "'%s' has no lanes '%s'", type_name(p, unqualified(vector.type)), selector);

  struct value result = {
      .type = qualified(p, vector_of(p, vector.type->target, count), vector.type->qualifiers),
      .code = vector.code,
      .swizzled = vector.swizzled ? vector.swizzled : vector.type,
      .is_lvalue = vector.is_lvalue,
      .is_packed = vector.is_packed,
  };
  for (uint32_t i = 0; i < count; i++) {
    uint32_t lane = lane_at(chosen, i);
    if (vector.swizzled && lane == length) { /* .xyz.hi: the undefined fourth lane isn't any of the vector's */
      lane = 0;
      result.is_lvalue = false;
    }
    result.lanes |= (uint64_t)(vector.swizzled ? lane_at(vector.lanes, lane) : lane) << 4 * i;
  }
  if (count == 1) {
    result.code = CODE(p, "$.lane[$]", result.code, code_number(p, result.lanes));
    result.swizzled = NULL;
  }
  return result;
}

struct value vector_literal(struct parser *p, const struct type *type, struct values parts) {
  const struct type *element = type->target;
  code list = NULL;
  uint64_t lanes = 0;
  type = unqualified(type);
  for (size_t i = 0; i < parts.count; i++) {
    struct value part = convert(p, parts.items[i], vector_of(p, element, lane_count(parts.items[i].type)));
    if (parts.count == 1 && (lane_count(part.type) == 1 || part.type->length == type->length))
      return convert(p, (struct value){part.type, .code = CODE(p, "($)", part.code)}, type);
    code_list(p, &list, part.code);
    lanes += lane_count(part.type);
  }
  if (lanes != type->length) fail(p, "'%s' is given %llu lanes", type_name(p, type), (unsigned long long)lanes);
  if (lanes == parts.count) return (struct value){type, .code = CODE(p, "${{$}}", type->code, list)};
  return (struct value){type, .code = CODE(p, "joined<$, $>{$}.vector", element->code, code_number(p, lanes), list)};
}
