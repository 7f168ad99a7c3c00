/* Finds out what holds for a whole program, and notes it in the tree. Fails as the tree does. */
#ifndef KILN_CLC_ANALYZE_ANALYZE_H
#define KILN_CLC_ANALYZE_ANALYZE_H

#include "clc/tree/tree.h"

/* Fills in the fields of functions and variables that are analyze/'s. Checks that all that is used is defined. */
void analyze(struct tree *tree);

/* Whether a kernel never looks at its work-group, so that it can run in blocks of any size. */
bool takes_any_block(const struct function *kernel);

/* Whether a kernel's body is compiled once more for each common format of its images. For a large kernel that would
 * take long and gain little. */
bool is_copied_by_format(const struct tree *tree, const struct function *kernel);

/* Whether each thread of such a kernel can do the work of several rows; see TRAIT_REPEATS_DOWN_ROWS. */
bool repeats_down_rows(const struct tree *tree, const struct function *kernel);

/* Whether this mention of data may lead to a read at an address that differs among the threads of a warp. */
bool is_read_scattered(const struct expression *mention);

#endif
