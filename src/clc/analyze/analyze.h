/* Finds out what holds for a whole program, and notes it in the tree. Fails as the tree does. */
#ifndef KILN_CLC_ANALYZE_ANALYZE_H
#define KILN_CLC_ANALYZE_ANALYZE_H

#include "clc/tree/tree.h"

/* Which functions are used, and what each may do. Checks that all that is used is defined. */
void analyze_calls(struct tree *tree);

/* Whether a kernel never looks at its work-group, so that it can run in blocks of any size. */
bool takes_any_block(const struct function *kernel);

#endif
