/* A directed graph whose nodes carry marks. Each analysis joins nodes as it walks the tree, and then spreads its marks
 * along the edges or against them, in time that is in proportion to the graph's size.
 *
 * NULL may stand for any node: it is one that never has a mark. */
#ifndef KILN_CLC_ANALYZE_FLOW_H
#define KILN_CLC_ANALYZE_FLOW_H

#include "clc/tree/tree.h"

enum flow_direction { FLOW_FORWARD, FLOW_BACKWARD };

struct flow {
  uint32_t marks;
  struct flow_edge *edges[2]; /* by direction */
  struct flow *older, *next_to_visit;
};

struct flow_graph {
  struct tree *tree;
  struct flow *newest;
};

struct flow *flow_new(struct flow_graph *graph, uint32_t marks);
/* The node in `slot`, which is made if there is none yet. */
struct flow *flow_in(struct flow_graph *graph, struct flow **slot);

void flow_connect(struct flow_graph *graph, struct flow *from, struct flow *to);
/* A node that both flow into. */
struct flow *flow_join(struct flow_graph *graph, struct flow *a, struct flow *b);

static inline void flow_mark(struct flow *node, uint32_t marks) {
  if (node) node->marks |= marks;
}
static inline bool flow_has(const struct flow *node, uint32_t marks) { return node && node->marks & marks; }

void flow_spread(struct flow_graph *graph, uint32_t marks, enum flow_direction direction);

#endif
