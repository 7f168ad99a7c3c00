/* Which of a graph's commands may run side by side.
 *
 * A command waits for each earlier one that writes memory which it uses, or reads memory which it writes. One that may
 * reach unknown memory stays in order with all. The commands are dealt out to at most GRAPH_BRANCHES branches, each of
 * which runs in order, so all that must come before a command can be told by one number for each branch. */
#ifndef KILN_CORE_GRAPH_ORDER_H
#define KILN_CORE_GRAPH_ORDER_H

#include "backend/command.h"
#include "base/array.h"

/* {0} is empty. It keeps its memory from one recording to the next. */
struct order {
  ARRAY(struct predecessors) predecessors; /* the result, for each command */

  ARRAY(struct access) accesses; /* all that the result depends on */
  ARRAY(struct placed_command) placed;
  ARRAY(struct accessed_range) ranges;
  ARRAY(struct space) spaces; /* a hash table */
};

/* The commands' blocks are settled, and those of the last call are still alive. */
kiln_status order_work_out(struct order *order, const struct command *commands, size_t count);
void order_free(struct order *order);

#endif
