/* A copy of a kernel's body in which each node runs at most once, so that a pass can change it for that one occasion.
 */
#ifndef KILN_CLC_PASSES_STRAIGHTEN_H
#define KILN_CLC_PASSES_STRAIGHTEN_H

#include "clc/tree/tree.h"

struct straight_copy {
  struct function *body;
  ARRAY(struct function *) functions; /* a copy for each call, and last the body. The tree doesn't list them */
  uint32_t size;                      /* in nodes, where a slow built-in counts as many */
  uint32_t slow_builtins;
  /* Some loop was too long to write out, or its rounds aren't known. The copy has only its first round, and so shows
   * what the kernel is like, but doesn't do the same. */
  bool is_sketch;
};

/* NULL if even a sketch would be too large. */
const struct straight_copy *straighten(struct tree *tree, const struct function *body);

/* Only gives each call a callee of its own, and leaves the loops as they are. NULL if that would be too large. */
const struct straight_copy *separate_calls(struct tree *tree, const struct function *body);

#endif
