/* What each function may do, in its own body or in what it calls. */
#ifndef KILN_CLC_ANALYZE_CALLS_H
#define KILN_CLC_ANALYZE_CALLS_H

#include "clc/analyze/flow.h"

enum function_fact {
  IS_USED = 1 << 0,   /* a kernel or an exported function reaches it */
  IS_CALLED = 1 << 1, /* by any function */
  LOOKS_AT_GROUP = 1 << 2,
  LOOKS_AT_SUB_GROUP = 1 << 3,
  LOOKS_AT_OFFSET = 1 << 4,
  MAY_SYNCHRONIZE = 1 << 5, /* by a barrier, a fence or an atomic */
  HAS_ASM = 1 << 6,
  HAS_LOOP = 1 << 7,
  USES_VOLATILE = 1 << 8, /* in memory that work-items share */
  LOOKS_AT_GLOBAL_SIZE = 1 << 9,
  USES_ACTIVE_LANES = 1 << 10, /* in a shuffle, a vote or the like */
  UPDATES_ATOMICALLY = 1 << 11,
  MAY_TAKE_LOCK = 1 << 12, /* by an atomic, which then doesn't count as an update */

  /* find_accesses adds these. */
  REACHES_MORE = 1 << 13,   /* it may touch memory that it wasn't passed */
  MAKES_POINTERS = 1 << 14, /* it may have a pointer whose origin is unknown, and which may thus point anywhere */
};

/* Its edges lead from a caller to what it calls. */
struct calls {
  struct flow_graph graph;
};

struct calls *find_calls(struct tree *tree);

/* Whether any of these facts holds. */
static inline bool function_has(const struct calls *calls, const struct function *function, uint32_t facts) {
  return flow_has(FLOW_OF(&calls->graph, function), facts);
}

/* The same of one statement. */
bool statement_has(const struct calls *calls, struct statement *statement, uint32_t facts);

/* Whether a kernel never looks at its work-group, so that it can run in blocks of any size. */
bool takes_any_block(const struct calls *calls, const struct function *kernel);

/* Whether any thread may do any of its work-items. It sees them as global offsets, so it must be unable to tell those
 * from its place in the grid. */
bool can_move_work_items(const struct calls *calls, const struct function *kernel);

#endif
