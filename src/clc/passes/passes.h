/* The passes, which rewrite a variant's tree until it says nothing that CUDA C++ would read otherwise than OpenCL C.
 * Each is one file with one entry, and fails as the tree does. passes.c has their order, and the reasons for it. */
#ifndef KILN_CLC_PASSES_PASSES_H
#define KILN_CLC_PASSES_PASSES_H

#include "clc/tree/tree.h"

/* Runs them in order, up to and with `last`, which is a pass's name or NULL. */
void run_passes(struct tree *tree, const char *last);
const char *pass_name(size_t index); /* NULL past the last */

/* Fails, naming `pass`, unless the tree is as nodes.h describes it. A finished one has only what C++ can say. */
void verify_tree(struct tree *tree, const char *pass, bool is_finished);

void hide_from_folding(struct tree *tree);
void forward_products(struct tree *tree);
void drop_unsafe_restrict(struct tree *tree);
void add_entries(struct tree *tree);
void assume_arguments(struct tree *tree);
void merge_work_items(struct tree *tree);
void unroll_loops(struct tree *tree);
void place_data(struct tree *tree);
void specialize_calls(struct tree *tree);
void unroll_image_loops(struct tree *tree);
void merge_neighbours(struct tree *tree);
void share_blocks(struct tree *tree);
void compile_in_images(struct tree *tree);
void lower_asm(struct tree *tree);
void lower_printf(struct tree *tree);
void lower_initializers(struct tree *tree);
void add_checked_twins(struct tree *tree);
void rejoin_lanes(struct tree *tree);
void lower_updates(struct tree *tree);
void lower_swizzles(struct tree *tree);
void fuse_products(struct tree *tree);
void hide_large_offsets(struct tree *tree);
void wrap_overflows(struct tree *tree);
void guard_divisions(struct tree *tree);
void hide_chars(struct tree *tree);
void lower_volatile(struct tree *tree);
void lower_packed(struct tree *tree);
void assign_by_lanes(struct tree *tree);
void add_to_addresses(struct tree *tree);
void disguise_parameters(struct tree *tree);
void pass_extents(struct tree *tree);
void restrict_pixels(struct tree *tree);

/* ---- What some passes tell others ---- */

/* The call of the user's body in an entry point. */
struct expression *call_in_entry(const struct function *entry);
/* For a variant that works out by itself which threads have a work-item. */
void let_every_thread_enter(struct tree *tree, const struct function *entry);

/* Whether lower_packed reads and writes this object byte by byte. */
bool moves_by_bytes(const struct expression *object);

#endif
