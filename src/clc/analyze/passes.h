/* The passes of the analysis, in the order in which they run. None cares about the order of statements, or tells one
 * call of a function from another. All but the first look only at used functions. */
#ifndef KILN_CLC_ANALYZE_PASSES_H
#define KILN_CLC_ANALYZE_PASSES_H

#include "clc/analyze/flow.h"

/* On a function's `calls`. */
enum {
  IS_USED = 1,
  LOOKS_AT_GROUP = 2,
  LOOKS_AT_SUB_GROUP = 4,
  MAY_SYNCHRONIZE = 8,
  REACHES_MORE = 16,   /* it may touch memory that it wasn't passed */
  MAKES_POINTERS = 32, /* it may have a pointer whose origin is unknown, and which may thus point anywhere */
  LOOKS_AT_OFFSET = 64,
};
void find_calls(struct flow_graph *calls);

/* On a `variation`, which stands for a value or, in an object's expression, for its address. */
enum {
  MAY_VARY = 1,
  FEEDS_IMMEDIATE = 2,
  INDEXES_PRIVATE = 4,
};
void find_variation(struct tree *tree);

/* On an `origin`, which stands for what a pointer points into or, in an object's expression, for what holds it. */
enum {
  IS_WRITTEN = 1,
  IS_READ_SCATTERED = 2, /* at an address that differs by thread */
  IS_COMPARED = 4,       /* so it matters which copy of the data it is */
  ESCAPES = IS_WRITTEN | IS_READ_SCATTERED | IS_COMPARED,
};
void find_accesses(struct flow_graph *calls);

/* Adds the unrolling that NVRTC would miss, and works out each function's cost. */
void tune_loops(struct tree *tree);

#endif
