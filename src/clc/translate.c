#include "clc/translate.h"

#include "clc/analyze/analyze.h"
#include "clc/describe.h"
#include "clc/emit/emit.h"
#include "clc/parse/parse.h"

struct translator {
  struct tree tree;
  const char *expanded;
  struct arena *arena;
  struct translation translation;
};

static void run_steps(void *context) {
  struct translator *translator = context;
  struct tree *tree = &translator->tree;
  parse_program(tree, translator->expanded);
  analyze(tree);
  emit_program(tree, translator->arena, &translator->translation);
  translator->translation.signatures = describe_kernels(tree, translator->arena);
}

kiln_status translate(const struct translate_input *input, struct arena *arena, struct translation *out) {
  struct translator translator = {.tree.linkable = input->linkable, .expanded = input->expanded, .arena = arena};
  struct tree *tree = &translator.tree;
  if (input->options) {
    tree->option_flags = input->options->flags;
    tree->language_version = input->options->language_version;
  }
  kiln_status status = tree_run(tree, run_steps, &translator) == KILN_OK ? KILN_OK : tree_report(tree);
  if (status == KILN_OK) *out = translator.translation;
  arena_free(&tree->arena);
  return status;
}
