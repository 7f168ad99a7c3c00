/* Reads preprocessed OpenCL C into a tree. Both functions fail as the tree does. */
#ifndef KILN_CLC_PARSE_PARSE_H
#define KILN_CLC_PARSE_PARSE_H

#include "clc/tree/tree.h"

/* The tree points into `expanded`. */
void parse_program(struct tree *tree, const char *expanded);

/* Reads only what the kernels' signatures need, and passes over what it can't read. A kernel whose own declaration
 * can't be read is listed with no type. */
void parse_signatures(struct tree *tree, const char *expanded);

#endif
