#include "clc/passes/passes.h"

#define PASS(name) \
  { #name, name }

static const struct {
  const char *name;
  void (*run)(struct tree *tree);
} passes[] = {
    /* These decide what is rounded when, and so must see every variant as the source has it. */
    PASS(hide_from_folding),
    PASS(forward_products),

    /* These keep the tree within OpenCL C, so each may use any analysis. A pass that makes kernels faster goes here. */
    PASS(drop_unsafe_restrict),
    PASS(add_entries),
    PASS(assume_arguments),
    PASS(merge_work_items),
    PASS(unroll_loops),
    PASS(place_data),
    PASS(specialize_calls),
    PASS(unroll_image_loops),

    /* These leave calls of helpers, which no analysis sees through. Each may make what a later one rewrites. */
    PASS(merge_neighbours),
    PASS(share_blocks),
    PASS(compile_in_images),
    PASS(lower_asm),
    PASS(lower_printf),
    PASS(lower_initializers),
    PASS(add_checked_twins),
    PASS(rejoin_lanes),
    PASS(lower_updates),
    PASS(lower_swizzles),

    /* From here on all arithmetic is in plain operators, and each access is a load or an assignment of a whole object.
     */
    PASS(fuse_products),
    PASS(hide_large_offsets),
    PASS(wrap_overflows),
    PASS(guard_divisions),
    PASS(hide_chars),
    PASS(lower_volatile),
    PASS(lower_packed),
    PASS(assign_by_lanes),
    PASS(add_to_addresses),

    /* These change what functions take and give. */
    PASS(disguise_parameters),
    PASS(pass_extents),
    PASS(restrict_pixels),
};

const char *pass_name(size_t index) { return index < COUNT_OF(passes) ? passes[index].name : NULL; }

void run_passes(struct tree *tree, const char *last) {
  bool verifies = tree->option_flags & OPTION_VERIFY_PASSES;
  if (verifies) verify_tree(tree, "the copy", false);
  for (size_t i = 0; i < COUNT_OF(passes); i++) {
    passes[i].run(tree);
    if (verifies) verify_tree(tree, passes[i].name, i + 1 == COUNT_OF(passes));
    if (last && strcmp(last, passes[i].name) == 0) return;
  }
}
