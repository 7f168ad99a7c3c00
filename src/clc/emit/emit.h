/* Writes an analysed tree as CUDA C++, with all that the two languages would do differently made explicit. */
#ifndef KILN_CLC_EMIT_EMIT_H
#define KILN_CLC_EMIT_EMIT_H

#include "clc/tree/tree.h"

/* Sets `out`'s source and options, which live in `arena`. Fails as the tree does, for what CUDA can't do. */
void emit_program(struct tree *tree, struct arena *arena, struct translation *out);

/* The name of a kernel's entry point. */
const char *entry_symbol(struct tree *tree, const struct function *kernel);

#endif
