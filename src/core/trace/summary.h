/* Time by kernel, kind of transfer and module. */
#ifndef KILN_CORE_TRACE_SUMMARY_H
#define KILN_CORE_TRACE_SUMMARY_H

#include "base/arena.h"
#include "base/array.h"
#include "core/trace/trace.h"

/* {0} is empty. */
struct summary {
  ARRAY(struct summary_row) rows;
  struct arena names;
};

void summary_add(struct summary *summary, const struct slice *slice);

/* To standard error, the longest first. */
void summary_print(struct summary *summary);

#endif
