/* Kernels as a launch sees them. */
#ifndef KILN_CLC_DESCRIBE_H
#define KILN_CLC_DESCRIBE_H

#include "clc/tree/tree.h"

/* The signatures of all kernels that have a body, in `arena`. Fails as the tree does. */
struct signatures describe_kernels(struct tree *tree, struct arena *arena);

/* Adds what only an analysed tree knows: what the kernel may write and reach, and the sizes of structs there. */
void describe_accesses(const struct function *kernel, struct signature *signature);

/* Whether code at the end of the program could ask for the size of this type. */
static inline bool can_probe(const struct type *type) {
  return type->record && type->record->is_started && type->record->spelling;
}

#endif
