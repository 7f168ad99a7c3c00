#include "algorithms/settings.h"

#include <inttypes.h>

#include "algorithms/expression.h"
#include "algorithms/numbers.h"

static void write_type(struct text *out, const char *role, kiln_type type) {
  const struct spelling *spelling = &spellings[type];
  text_printf(out, "#define HAS_%s %d\n", role, type != KILN_UNTYPED);
  text_printf(out, "#define %s_STORED %s\n", role, spelling->stored);
  text_printf(out, "#define %s_NUMBER %s\n", role, spelling->number);
  text_printf(out, "#define %s_READ %s\n", role, spelling->read);
  text_printf(out, "#define %s_WRITE %s\n", role, spelling->write);
  text_printf(out, "#define %s_BITS %s\n", role, spelling->bits);
  text_printf(out, "#define %s_HIGHEST %s\n", role, spelling->highest);
  text_printf(out, "#define %s_BYTES %d\n", role, type_facts[type].bytes);
  text_printf(out, "#define %s_IS_SIGNED %d\n", role, type_facts[type].is_signed);
  if (spelling->infinity_bits) text_printf(out, "#define %s_INFINITY %s\n", role, spelling->infinity_bits);
}

static void write_work_type(struct text *out, kiln_type type) {
  const struct spelling *spelling = &spellings[type];
  text_printf(out, "#define WORK %s\n", spelling->number);
  text_printf(out, "#define WORK_WRAPPING %s\n", type_is_integer(type) ? spelling->bits : spelling->number);
  text_printf(out, "#define WORK_LOWEST %s\n", spelling->lowest);
  text_printf(out, "#define WORK_HIGHEST %s\n", spelling->highest);
  write_setting(out, "WORK_BYTES", type_facts[type].bytes);
  write_setting(out, "WORK_IS_FLOATING", !type_is_integer(type));
}

void write_settings(const struct recipe *recipe, const struct style *style, struct text *out) {
  const struct choices *choices = &recipe->choices;
  struct style own = *style;
  own.block = block_of(recipe->source, style);
  style_write_settings(&own, out);
  write_type(out, "FROM", choices->from);
  write_type(out, "WITH", choices->with);
  write_type(out, "TO", choices->to);
  write_type(out, "KEPT", choices->kept);
  write_type(out, "KEYS", choices->keys);
  write_type(out, "OFFSETS", choices->offsets);
  write_type(out, "ORDER", choices->order);
  write_work_type(out, choices->work);
  write_setting(out, "DESCENDING", choices->descending);
  if (recipe->source->write_settings) recipe->source->write_settings(recipe, style, out);
}

/* An element that the call doesn't have gets another name, so that using it is an error. */
static void write_element(struct text *out, const char *macro, const char *name, kiln_type type) {
  text_printf(out, "#define %s const %s %s%s\n", macro, spellings[type].number, type ? "" : "kiln_lacks_", name);
}

static void write_name(struct text *out, struct name name, size_t position) {
  const char *type = spellings[name.type].number;
  if (name.type == KILN_F16) type = "half";
  if (name.type == KILN_BF16) type = "kiln_bfloat16";
  text_printf(out, " %s(%s", name.lanes ? "KILN_BUFFER" : "KILN_NUMBER", type);
  if (name.lanes > 1) text_printf(out, "%" PRIu32, name.lanes);
  text_printf(out, ", %s, %zu)", name.text, position);
}

void write_names(const struct recipe *recipe, struct reading reading, struct text *out) {
  const struct choices *choices = &recipe->choices;
  write_element(out, "KILN_X", "x", choices->from);
  write_element(out, "KILN_Y", "y", choices->with);
  text_printf(out, "#define KILN_WORK %s\n", spellings[choices->work].number);
  write_setting(out, "KILN_CONVERTS_ARGUMENTS", reading.converts_arguments);
  write_setting(out, "KILN_RANKS_MAP", finds_index(choices) && recipe->expressions[EXPRESSION_MAP]);
  for (size_t i = 0; i < EXPRESSIONS; i++)
    if (expression_text(recipe, i)) text_printf(out, "#define KILN_HAS_%s\n", expression_names[i]);

  text_puts(out, "#define KILN_NAMES(KILN_NUMBER, KILN_BUFFER)");
  for (size_t i = 0; i < recipe->name_count; i++) {
    struct name name = recipe->names[i];
    if (i == 0 && choices->has_constant) name.type = reading.constant_type;
    write_name(out, name, i);
  }
  text_putc(out, '\n');
}
