/* What each function may do, in its own body or in what it calls. */
#ifndef KILN_CLC_ANALYZE_CALLS_H
#define KILN_CLC_ANALYZE_CALLS_H

#include "clc/analyze/flow.h"

enum function_fact {
  IS_USED = 1 << 0,   /* a kernel or an exported function reaches it */
  IS_CALLED = 1 << 1, /* by any function but an entry point */
  LOOKS_AT_GROUP = 1 << 2,
  LOOKS_AT_SUB_GROUP = 1 << 3,
  LOOKS_AT_OFFSET = 1 << 4,
  MAY_SYNCHRONIZE = 1 << 5, /* by a barrier, a fence or an atomic */
  HAS_ASM = 1 << 6,
  HAS_LOOP = 1 << 7,
  USES_VOLATILE = 1 << 8, /* in memory that work-items share */
  LOOKS_AT_GLOBAL_SIZE = 1 << 9,
  USES_ACTIVE_LANES = 1 << 10, /* in a shuffle, a vote or the like */
  MEETS_OTHERS = 1 << 11,      /* at a barrier, or another call that waits for a whole group */
  ENTERS_OTHER_FILE = 1 << 12, /* by calling a function that is linked in */

  /* find_accesses adds these. */
  REACHES_MORE = 1 << 13,   /* it may touch memory that it wasn't passed */
  MAKES_POINTERS = 1 << 14, /* it may have a pointer whose origin is unknown, and which may thus point anywhere */

  /* find_atomic_loops adds these. */
  IS_DISCARDED = 1 << 15, /* of an expression whose value isn't used */
  POLLS = 1 << 16,        /* it reads what only another work-item could change, or tries for a lock */
  PROBES = 1 << 17,       /* the same, at a place that may be another each time */
  ADVANCES = 1 << 18,     /* it uses the result of any other atomic */
  RELEASES = 1 << 19,     /* it stores a constant atomically, or through a volatile pointer */
  WAITS = 1 << 20,        /* it has a loop that only polls */
  RETRIES = 1 << 21,      /* it has any other loop with one of those reads */
  MAY_WAIT = 1 << 22,     /* which might yet go round and change nothing, as a semaphore's does */
};

/* Its edges lead from a caller to what it calls. */
struct calls {
  struct flow_graph graph;
};

struct calls *find_calls(struct tree *tree);
void find_atomic_loops(struct tree *tree, struct calls *calls);

/* Whether any of these facts holds. */
static inline bool function_has(const struct calls *calls, const struct function *function, uint32_t facts) {
  return flow_has(FLOW_OF(&calls->graph, function), facts);
}

/* Those that hold of one statement. */
uint32_t facts_within(const struct calls *calls, struct statement *statement);

/* Whether a kernel never looks at its work-group, so that it can run in blocks of any size. */
bool takes_any_block(const struct calls *calls, const struct function *kernel);

/* Whether any thread may do any of its work-items. It sees them as global offsets, so it must be unable to tell those
 * from its place in the grid. */
bool can_move_work_items(const struct calls *calls, const struct function *kernel);

#endif
