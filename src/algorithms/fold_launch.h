/* A reduction, scan or selection that has been checked, and how it is launched. They share their kernels' parts. */
#ifndef KILN_ALGORITHMS_FOLD_LAUNCH_H
#define KILN_ALGORITHMS_FOLD_LAUNCH_H

#include <kiln/api/algorithms.h>

#include "algorithms/operand.h"
#include "algorithms/programs.h"

/* For choices.operation, after the kiln_operations. */
enum { OPERATION_COMBINE = KILN_ARGMAX + 1, OPERATION_COUNT };

static inline bool finds_index(const struct choices *choices) {
  return choices->operation == KILN_ARGMIN || choices->operation == KILN_ARGMAX;
}

extern const struct source reduce_source, scan_source, select_source;

struct fold {
  kiln_stream stream;
  struct operand from, with, to, kept;
  uint64_t constant_bits; /* as one element of `from` */
  bool in_place;
  struct recipe recipe; /* fold_launch fills in the types */
};

kiln_status fold_launch(struct context *context, struct fold *fold);

#endif
