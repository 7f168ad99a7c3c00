#include "opcode.h"

#include <fenv.h>

#include "machine.h"

struct named_value {
  const char *name;
  int value;
};

static bool look_up(const struct named_value *table, struct word word, int *out) {
  for (; table->name; table++) {
    if (!word_is(word, table->name)) continue;
    *out = table->value;
    return true;
  }
  return false;
}

/* pred, or a letter or two for the kind, the bits, and perhaps x2. */
bool type_named(struct word word, struct type *out) {
  static const struct named_value kinds[] = {{"b", TYPE_BITS},  {"u", TYPE_UNSIGNED}, {"s", TYPE_SIGNED},
                                             {"f", TYPE_FLOAT}, {"bf", TYPE_BFLOAT},  {NULL, 0}};
  static const struct named_value widths[] = {{"8", 8}, {"16", 16}, {"32", 32}, {"64", 64}, {"128", 128}, {NULL, 0}};
  if (word_is(word, "pred")) {
    *out = (struct type){1, TYPE_PREDICATE, false};
    return true;
  }
  size_t letters = word.start[0] == 'b' && word.start[1] == 'f' ? 2 : 1;
  if (word.length <= letters) return false;
  bool is_pair = word.length > letters + 2 && memcmp(word.start + word.length - 2, "x2", 2) == 0;
  struct word width = {word.start + letters, word.length - letters - (is_pair ? 2 : 0)};
  int kind, bits;
  if (!look_up(kinds, (struct word){word.start, letters}, &kind) || !look_up(widths, width, &bits)) return false;
  *out = (struct type){(uint8_t)bits, (uint8_t)kind, is_pair};
  return true;
}

bool space_named(struct word word, uint8_t *out) {
  static const struct named_value spaces[] = {{"global", SPACE_GLOBAL},          {"const", SPACE_CONSTANT},
                                              {"shared", SPACE_SHARED},          {"shared::cta", SPACE_SHARED},
                                              {"shared::cluster", SPACE_SHARED}, {"local", SPACE_LOCAL},
                                              {"param", SPACE_PARAMETER},        {"param::entry", SPACE_PARAMETER},
                                              {"param::func", SPACE_PARAMETER},  {NULL, 0}};
  int space;
  if (!look_up(spaces, word, &space)) return false;
  *out = (uint8_t)space;
  return true;
}

/* Caching, scope and ordering change nothing where one thread runs at a time. */
static bool is_hint(struct word word) {
  static const char *const hints[] = {
      "sync", "m8n8",  "trans", "nc",   "ca",  "cg",           "cs",         "lu",       "cv",
      "wb",   "wt",    "cta",   "gpu",  "sys", "weak",         "release",    "acq_rel",  "sc",
      "gl",   "noftz", "async", "L1",   "L2",  "commit_group", "wait_group", "wait_all", "launch_dependents",
      "mmio", "proxy", "alias", "fence"};
  for (size_t i = 0; i < sizeof hints / sizeof *hints; i++)
    if (word_is(word, hints[i])) return true;
  return strncmp(word.start, "L1::", 4) == 0 || strncmp(word.start, "L2::", 4) == 0;
}

static bool read_comparison(struct word word, struct opcode *out) {
  static const struct named_value comparisons[] = {{"eq", EQUAL},
                                                   {"ne", LESS | GREATER},
                                                   {"lt", LESS},
                                                   {"le", LESS | EQUAL},
                                                   {"gt", GREATER},
                                                   {"ge", GREATER | EQUAL},
                                                   {"lo", LESS},
                                                   {"ls", LESS | EQUAL},
                                                   {"hi", GREATER},
                                                   {"hs", GREATER | EQUAL},
                                                   {"equ", EQUAL | UNORDERED},
                                                   {"neu", LESS | GREATER | UNORDERED},
                                                   {"ltu", LESS | UNORDERED},
                                                   {"leu", LESS | EQUAL | UNORDERED},
                                                   {"gtu", GREATER | UNORDERED},
                                                   {"geu", GREATER | EQUAL | UNORDERED},
                                                   {"num", LESS | EQUAL | GREATER},
                                                   {"nan", UNORDERED},
                                                   {NULL, 0}};
  int relations;
  if (!look_up(comparisons, word, &relations)) return false;
  out->relations = (uint8_t)relations;
  return true;
}

/* rn, rz, rm or rp, with an i after it to round to an integer. */
static bool read_rounding(struct word word, struct opcode *out) {
  static const struct named_value modes[] = {
      {"rn", FE_TONEAREST}, {"rz", FE_TOWARDZERO}, {"rm", FE_DOWNWARD}, {"rp", FE_UPWARD}, {NULL, 0}};
  bool to_integer = word.length == 3 && word.start[2] == 'i';
  if (!look_up(modes, (struct word){word.start, word.length - to_integer}, &out->rounding)) return false;
  out->rounds_to_integer = to_integer;
  return true;
}

static bool read_geometry(struct word word, struct opcode *out) {
  static const struct named_value geometries[] = {{"1d", 1}, {"2d", 2}, {"3d", 3}, {"a1d", 1}, {"a2d", 2}, {NULL, 0}};
  int axes;
  if (!look_up(geometries, word, &axes)) return false;
  out->axes = (uint8_t)axes;
  out->is_layered = word.start[0] == 'a';
  return true;
}

static bool read_modifier(struct word word, struct opcode *out) {
#define AS_NAMED_VALUE(name) {#name, MODIFIER_##name},
  static const struct named_value modifiers[] = {PTX_MODIFIERS(AS_NAMED_VALUE){NULL, 0}};
  _Static_assert(MODIFIER_COUNT <= 64, "each has a bit");
  int modifier;
  if (!look_up(modifiers, word, &modifier)) return false;
  out->modifiers |= 1ULL << modifier;
  return true;
}

static bool read_word(struct word word, struct opcode *out) {
  static const struct named_value vectors[] = {{"v2", 2}, {"v4", 4}, {"v8", 8}, {NULL, 0}};
  struct type type;
  uint8_t space;
  int elements;
  if (type_named(word, &type)) {
    if (!out->type.bits) out->type = type;
    else if (!out->second_type.bits) out->second_type = type;
  } else if (space_named(word, &space)) {
    if (out->space == SPACE_GENERIC) out->space = space;
  } else if (look_up(vectors, word, &elements)) {
    out->elements = (uint8_t)elements;
  } else {
    bool is_comparison = read_comparison(word, out); /* lo and hi are modifiers too */
    return read_modifier(word, out) || is_comparison || read_rounding(word, out) || read_geometry(word, out) ||
           is_hint(word);
  }
  return true;
}

static handler *find_handler(struct word name, struct type type) {
  const struct named_handler *const families[] = {is_floating(type) ? floating_handlers : integer_handlers,
                                                  move_handlers,
                                                  memory_handlers,
                                                  compare_handlers,
                                                  control_handlers,
                                                  bit_handlers,
                                                  convert_handlers,
                                                  collective_handlers,
                                                  barrier_handlers,
                                                  texture_handlers};
  for (size_t i = 0; i < sizeof families / sizeof *families; i++)
    for (const struct named_handler *each = families[i]; each->name; each++)
      if (word_is(name, each->name)) return each->run;
  return refuse_instruction;
}

static struct word up_to_dot(const char *start, const char *end) {
  const char *dot = memchr(start, '.', (size_t)(end - start));
  return (struct word){start, (size_t)((dot ? dot : end) - start)};
}

handler *opcode_read(struct word name, struct opcode *out) {
  *out = (struct opcode){.elements = 1, .rounding = FE_TONEAREST};
  const char *end = name.start + name.length;
  struct word stem = up_to_dot(name.start, end);
  for (struct word word = stem; word.start + word.length < end;) {
    word = up_to_dot(word.start + word.length + 1, end);
    if (!read_word(word, out)) return refuse_instruction;
  }
  if (out->type.bits == 128) { /* such a register is held as two */
    out->type.bits = 64;
    out->elements = 2;
  }
  return find_handler(stem, out->type);
}
