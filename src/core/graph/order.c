#include "core/graph/order.h"

#include <stdlib.h>
#include <string.h>

#include "core/memory/position.h"
#include "core/queue/use.h"

/* Beyond this many in one space, ranges are merged. That can only add waits, and keeps the work linear. */
enum { MOST_RANGES = 256 };

/* For each branch, the latest command that is meant, as an index plus 1. */
struct frontier {
  uint32_t of[GRAPH_BRANCHES];
};

/* A use of memory. One with no block ends a command, and then `writes` says that the command stays in order. */
struct access {
  const struct block *block;
  uint64_t offset, bytes;
  bool writes;
};

struct placed_command {
  struct frontier done; /* once it has finished, itself included */
  uint32_t depth;       /* how many commands run one after another up to it */
};

struct accessed_range {
  uint64_t start, end;
  struct frontier written, read;
  uint32_t next; /* in the same space, as an index plus 1 */
};

/* See memory/position.h. */
struct space {
  const void *key;
  uint32_t first_range, range_count; /* the first as an index plus 1; 0 if the entry is free */
};

static void frontier_include(struct frontier *frontier, const struct frontier *other) {
  for (int branch = 0; branch < GRAPH_BRANCHES; branch++)
    if (frontier->of[branch] < other->of[branch]) frontier->of[branch] = other->of[branch];
}

/* ---- What has been read and written ---- */

static struct space *find_space(struct order *order, const void *key) {
  size_t mask = order->spaces.count - 1, index = (uintptr_t)key * 0x9e3779b97f4a7c15u >> 32 & mask;
  while (order->spaces.items[index].first_range && order->spaces.items[index].key != key) index = (index + 1) & mask;
  order->spaces.items[index].key = key;
  return &order->spaces.items[index];
}

static struct accessed_range *range_at(struct order *order, uint32_t number) {
  return number ? &order->ranges.items[number - 1] : NULL;
}

static void add_conflicts(struct order *order, const struct access *access, struct frontier *needed) {
  struct position start = block_position(access->block, access->offset);
  struct accessed_range *range = range_at(order, find_space(order, start.space)->first_range);
  for (; range; range = range_at(order, range->next)) {
    if (range->start >= start.at + access->bytes || start.at >= range->end) continue;
    frontier_include(needed, &range->written);
    if (access->writes) frontier_include(needed, &range->read);
  }
}

static uint64_t distance(uint64_t a, uint64_t b) { return a > b ? a - b : b - a; }

/* A range that holds the access's bytes. There is room for a new one. */
static struct accessed_range *range_for(struct order *order, const struct access *access) {
  struct position start = block_position(access->block, access->offset);
  uint64_t end = start.at + access->bytes;
  struct space *space = find_space(order, start.space);
  struct accessed_range *nearest = range_at(order, space->first_range);
  for (struct accessed_range *range = nearest; range; range = range_at(order, range->next)) {
    if (range->start == start.at && range->end == end) return range;
    if (distance(range->start, start.at) < distance(nearest->start, start.at)) nearest = range;
  }
  if (nearest && space->range_count == MOST_RANGES) {
    nearest->start = min_u64(nearest->start, start.at);
    nearest->end = max_u64(nearest->end, end);
    return nearest;
  }
  /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): room was reserved */
  order->ranges.items[order->ranges.count++] = (struct accessed_range){start.at, end, .next = space->first_range};
  space->first_range = (uint32_t)order->ranges.count;
  space->range_count++;
  return range_at(order, space->first_range);
}

/* ---- Dealing out the commands ---- */

static bool stays_in_order(const struct command *command) {
  switch (command->kind) {
  case COMMAND_LAUNCH: return !command->launch.isolated || command->launch.cooperative;
  case COMMAND_COPY:
  case COMMAND_FILL: return false;
  case COMMAND_NATIVE: break;
  }
  return true;
}

/* All that has finished once the commands in `needed` have. */
static struct frontier implied_by(const struct order *order, const struct frontier *needed) {
  struct frontier implied = {{0}};
  for (int branch = 0; branch < GRAPH_BRANCHES; branch++)
    if (needed->of[branch]) frontier_include(&implied, &order->placed.items[needed->of[branch] - 1].done);
  return implied;
}

/* Best is a branch whose end the command has to wait for anyway, then a new one, and last the one that ends soonest. */
static int pick_branch(const struct order *order, const struct frontier *ends, const struct frontier *needed) {
  struct frontier implied = implied_by(order, needed);
  int awaited = -1, shortest = 0;
  uint32_t shortest_depth = UINT32_MAX;
  for (int branch = 0; branch < GRAPH_BRANCHES; branch++) {
    uint32_t end = ends->of[branch], depth = end ? order->placed.items[end - 1].depth : 0;
    if (end && implied.of[branch] == end && (awaited < 0 || end > ends->of[awaited])) awaited = branch;
    if (depth < shortest_depth) {
      shortest = branch;
      shortest_depth = depth;
    }
  }
  return awaited >= 0 ? awaited : shortest;
}

static bool is_implied_by_another(const struct order *order, const struct frontier *needed, int branch) {
  for (int other = 0; other < GRAPH_BRANCHES; other++)
    if (other != branch && needed->of[other] &&
        order->placed.items[needed->of[other] - 1].done.of[branch] >= needed->of[branch])
      return true;
  return false;
}

/* Puts the next command at the end of a branch, and gives that branch. */
static int place(struct order *order, struct frontier *ends, struct frontier needed) {
  int chosen = pick_branch(order, ends, &needed);
  needed.of[chosen] = ends->of[chosen];
  struct placed_command placed = {implied_by(order, &needed), 1};
  struct predecessors predecessors = {0};
  for (int branch = 0; branch < GRAPH_BRANCHES; branch++) {
    if (!needed.of[branch] || is_implied_by_another(order, &needed, branch)) continue;
    uint32_t index = predecessors.indices[predecessors.count++] = needed.of[branch] - 1;
    placed.depth = (uint32_t)max_u64(placed.depth, order->placed.items[index].depth + 1);
  }
  placed.done.of[chosen] = ends->of[chosen] = (uint32_t)order->placed.count + 1;
  order->placed.items[order->placed.count++] = placed;
  order->predecessors.items[order->predecessors.count++] = predecessors;
  return chosen;
}

/* Overwrites the next of the last recording's accesses, and gives whether that changed it. */
static bool replace_access(struct order *order, size_t old_count, struct access access) {
  size_t index = order->accesses.count++;
  struct access *old = &order->accesses.items[index];
  bool same = index < old_count && old->block == access.block && old->offset == access.offset &&
              old->bytes == access.bytes && old->writes == access.writes;
  *old = access;
  return !same;
}

/* Most recordings differ from the last only in their numbers, and then the last result still holds. */
static kiln_status list_accesses(struct order *order, const struct command *commands, size_t count, bool *changed) {
  size_t old_count = order->accesses.count;
  order->accesses.count = 0;
  *changed = order->predecessors.count != count;
  for (const struct command *command = commands; command < commands + count; command++) {
    KILN_TRY(ARRAY_RESERVE(order->accesses, command->uses.count + 1));
    EACH_USE (use, command->uses)
      if (use->block)
        *changed |= replace_access(order, old_count, (struct access){use->block, use->offset, use->bytes, use->writes});
    *changed |= replace_access(order, old_count, (struct access){.writes = stays_in_order(command)});
  }
  return KILN_OK;
}

static kiln_status start_over(struct order *order, size_t count) {
  size_t use_count = order->accesses.count - count, table_size = 16;
  while (table_size <= 2 * use_count) table_size *= 2;
  order->predecessors.count = order->placed.count = order->ranges.count = order->spaces.count = 0;
  KILN_TRY(ARRAY_RESERVE(order->predecessors, count));
  KILN_TRY(ARRAY_RESERVE(order->placed, count));
  KILN_TRY(ARRAY_RESERVE(order->ranges, use_count));
  KILN_TRY(ARRAY_RESERVE(order->spaces, table_size));
  order->spaces.count = table_size;
  memset(order->spaces.items, 0, table_size * sizeof *order->spaces.items);
  return KILN_OK;
}

kiln_status order_work_out(struct order *order, const struct command *commands, size_t count) {
  bool changed;
  KILN_TRY(list_accesses(order, commands, count, &changed));
  if (!changed) return KILN_OK;

  KILN_TRY(start_over(order, count));
  struct frontier ends = {{0}}, barrier = {{0}};
  for (const struct access *first = order->accesses.items, *end; order->placed.count < count; first = end + 1) {
    struct frontier needed = barrier;
    for (end = first; end->block; end++) add_conflicts(order, end, &needed);
    bool is_barrier = end->writes;
    int branch = place(order, &ends, is_barrier ? ends : needed);
    if (is_barrier) barrier = ends;
    for (const struct access *access = first; access < end; access++) {
      struct accessed_range *range = range_for(order, access);
      (access->writes ? &range->written : &range->read)->of[branch] = ends.of[branch];
    }
  }
  return KILN_OK;
}

void order_free(struct order *order) {
  free(order->predecessors.items);
  free(order->accesses.items);
  free(order->placed.items);
  free(order->ranges.items);
  free(order->spaces.items);
}
