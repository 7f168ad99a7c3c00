/* printf. CUDA's knows nothing of vectors or of the hh and hl modifiers, so the format is rewritten lane by lane. */
#include "clc/parse/values.h"

enum { MAX_CUDA_ARGUMENTS = 32 };

struct conversion {
  int flags_length; /* with the width and precision */
  uint32_t lanes;
  uint32_t integer_bytes; /* that a length modifier asks for; 0 if there is none */
  char letter;
};

/* The calls made so far, and the one being put together. */
struct calls {
  code finished, format, arguments;
  uint32_t argument_count;
};

static struct conversion read_conversion(struct parser *p, const char **format) {
  const char *start = *format, *next = start + strspn(start, "-+ #0");
  next += strspn(next, "0123456789");
  if (*next == '.') next += 1 + strspn(next + 1, "0123456789");
  struct conversion conversion = {.flags_length = (int)(next - start), .lanes = 1};
  bool says_vector = *next == 'v';
  if (says_vector) next++, conversion.lanes = read_lane_count(&next);

  size_t length = strspn(next, "hlz");
  conversion.integer_bytes = has_word("hh", next, length)       ? 1
                             : has_word("h", next, length)      ? 2
                             : has_word("hl", next, length)     ? 4
                             : has_word("l ll z", next, length) ? 8
                                                                : 0;
  conversion.letter = next[length];
  if (!conversion.letter || !strchr(says_vector ? "diouxXfFeEgGaA" : "diouxXfFeEgGaAcsp", conversion.letter) ||
      (length && !conversion.integer_bytes) || (says_vector && conversion.lanes == 1))
    fail(p, "printf: '%%%.*s' isn't a conversion of OpenCL C", (int)(next + length + 1 - start), start);
  *format = next + length + 1;
  return conversion;
}

static void finish_call(struct parser *p, struct calls *calls) {
  code call = CODE(p, "::printf(\"\" $$) < 0", calls->format, calls->arguments);
  *calls = (struct calls){.finished = calls->finished ? CODE(p, "$ || $", calls->finished, call) : call};
}

static void add_text(struct parser *p, struct calls *calls, const char *text, size_t length) {
  if (length) code_append(p, &calls->format, CODE(p, " $", quoted_code(p, text, length)));
}

static void add_lane(struct parser *p, struct calls *calls, const char *flags, struct conversion conversion,
                     struct value lane) {
  char letter = conversion.letter;
  bool wants_pointer = strchr("sp", letter), wants_integer = strchr("diouxXc", letter);
  if (!(wants_pointer ? is_pointer(lane.type) : wants_integer ? is_integer(lane.type) : is_real(lane.type)))
    fail(p, "printf: %%%c can't print '%s'", letter, type_name(p, lane.type));

  const char *modifier = "";
  if (wants_integer) {
    uint64_t bytes = conversion.integer_bytes ? conversion.integer_bytes
                     : conversion.lanes > 1   ? size_of(lane.type)
                                              : 4;
    lane = cast(p, lane, integer_of_size(bytes, strchr("dic", letter)));
    if (bytes == 8 && letter != 'c') modifier = "ll";
  }
  if (calls->argument_count == MAX_CUDA_ARGUMENTS) finish_call(p, calls);
  const char *text = STRING(p, "%%%.*s%s%c", conversion.flags_length, flags, modifier, letter == 'F' ? 'f' : letter);
  add_text(p, calls, text, strlen(text));
  code_append(p, &calls->arguments, CODE(p, ", $", lane.code));
  calls->argument_count++;
}

struct value call_printf(struct parser *p, struct values arguments) {
  if (!arguments.count || !arguments.items[0].string) fail(p, "printf's format must be a string literal");
  code steps = NULL;
  for (size_t i = 1; i < arguments.count; i++) { /* each is evaluated once, whether or not it is printed */
    struct value copy = temporary(p, arguments.items[i].type);
    code_list(p, &steps, assign(p, copy, arguments.items[i]).code);
    arguments.items[i] = copy;
  }

  struct calls calls = {0};
  size_t used = 1;
  for (const char *format = arguments.items[0].string; *format;) {
    size_t plain = strncmp(format, "%%", 2) == 0 ? 2 : strcspn(format, "%");
    add_text(p, &calls, format, plain);
    format += plain;
    if (plain) continue;

    const char *flags = ++format;
    struct conversion conversion = read_conversion(p, &format);
    if (used == arguments.count) fail(p, "printf's format asks for more than its %zu values", used - 1);
    struct value value = arguments.items[used++];
    if (lane_count(value.type) != conversion.lanes)
      fail(p, "printf: '%%%.*s' can't print '%s'", (int)(format - flags), flags, type_name(p, value.type));
    for (uint32_t i = 0; i < conversion.lanes; i++) {
      add_text(p, &calls, ",", i > 0);
      add_lane(p, &calls, flags, conversion,
               is_vector(value.type) ? subscript(p, value, integer_value(p, BASIC(INT), i)) : value);
    }
  }
  finish_call(p, &calls);
  code_list(p, &steps, CODE(p, "-($)", calls.finished));
  return (struct value){BASIC(INT), .code = CODE(p, "($)", steps)};
}
