#include "clc/analyze/analyze.h"

#include "clc/analyze/passes.h"

void analyze(struct tree *tree) {
  struct flow_graph calls = {.tree = tree};
  find_calls(&calls);
  find_variation(tree);
  find_accesses(&calls);
  tune_loops(tree);
}

bool takes_any_block(const struct function *kernel) {
  for (uint64_t i = 0; i < kernel->type->length; i++)
    if (is_local_pointer(kernel->type->parameters[i].type)) return false;
  return !kernel->uses_work_group && !kernel->required_block[0];
}

bool is_copied_by_format(const struct tree *tree, const struct function *kernel) {
  enum { MOST_NODES = 1000 };
  bool has_images = false;
  for (uint64_t i = 0; i < kernel->type->length; i++) has_images |= is_image(kernel->parameters[i]->type);
  return has_images && !tree->linkable && kernel->cost.nodes <= MOST_NODES;
}

bool repeats_down_rows(const struct tree *tree, const struct function *kernel) {
  return is_copied_by_format(tree, kernel) && takes_any_block(kernel) && !kernel->uses_offset;
}

bool is_read_scattered(const struct expression *mention) { return flow_has(mention->origin, IS_READ_SCATTERED); }
