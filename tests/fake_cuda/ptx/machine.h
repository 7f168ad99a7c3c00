/* A running launch: its grid, the blocks that are resident, their warps, and each warp's lanes. */
#ifndef KILN_TESTS_PTX_MACHINE_H
#define KILN_TESTS_PTX_MACHINE_H

#include <setjmp.h>

#include "program.h"

typedef uint32_t lane_mask;
#define ALL_LANES UINT32_MAX
#define LANE_BIT(lane) ((lane_mask)1 << (lane))

#define FOR_LANES(lane, mask)                                                                                         \
  for (lane_mask lane##s_left = (mask), lane;                                                                         \
       lane##s_left && (lane = (unsigned)__builtin_ctz(lane##s_left), true); /* NOLINT(bugprone-macro-parentheses) */ \
       lane##s_left &= lane##s_left - 1)

/* Generic addresses from these on are local memory, shared memory, and the barrier of a cooperative grid. */
#define WINDOW_BYTES (1ULL << 32)
#define LOCAL_WINDOW (1ULL << 49)
#define SHARED_WINDOW (2ULL << 49)
#define WORKSPACE_ADDRESS (3ULL << 49)

/* 0 for a space whose addresses are generic as they stand. */
static inline uint64_t window_of(enum space space) {
  if (space == SPACE_SHARED) return SHARED_WINDOW;
  return space == SPACE_LOCAL || space == SPACE_PARAMETER ? LOCAL_WINDOW : 0;
}

/* From this bit on, a shared address holds 0 for the block's own memory, or 1 more than a rank in its cluster. */
enum { SHARED_RANK_SHIFT = 24 };

/* Gives a lane its result, once its partners have all come. */
typedef void collective_end(struct warp *warp, unsigned lane, lane_mask partners);

struct lane {
  const struct instruction *next; /* unless it is in the running group */
  size_t frame;                   /* its first row. A lane owns its place in every row, so frames needn't agree */
  char *stack;
  size_t stack_room;
  bool carry;
  unsigned party; /* lanes run together only if they are of one; see part_group */
  /* While it waits. */
  unsigned barrier;
  lane_mask partners;
  uint64_t offer;
  collective_end *finish;
  unsigned cluster_phase; /* in which it last arrived at the cluster's barrier */
};

struct warp {
  struct block *block;
  unsigned index;
  struct row *rows;
  size_t row_room;
  struct lane lanes[LANES];

  lane_mask alive;
  lane_mask at_barrier, at_collective; /* these wait, just past the instruction that made them */
  lane_mask after_earlier_grid;        /* these have waited for it, or needn't */
  lane_mask set_aside;                 /* these seem to spin, so others go first */
  unsigned last_party, running_party;
  unsigned polls; /* reads in this slice that may be waiting for another thread */

  /* The lanes that are running. They are at one instruction, in one frame. */
  lane_mask group;
  lane_mask active; /* those of them whose guard holds */
  size_t frame;
  const struct instruction *next;
};

enum { BLOCK_BARRIERS = 16, CLUSTER_BARRIER = BLOCK_BARRIERS };

struct barrier {
  unsigned arrived, expected; /* 0 expects all that are alive */
  unsigned votes;
};

struct block {
  struct grid *grid;
  struct cluster *cluster;
  unsigned id[3], rank, slot;
  unsigned threads_alive;
  char *shared;
  struct warp *warps;
  struct barrier barriers[BLOCK_BARRIERS];
};

/* Blocks start and end by clusters, which hold one block unless the launch says otherwise. */
struct cluster {
  struct block *blocks;
  unsigned id[3];
  unsigned threads_alive;
  unsigned arrived, phase; /* of its barrier */
};

enum { SPANS_REMEMBERED = 8 };

/* Each byte of shared or local memory that nothing has written yet. */
enum { POISON = 0xa5 };

struct grid {
  const struct ptx_launch *launch;
  unsigned clusters[3];
  unsigned block_threads, block_warps, cluster_blocks;
  size_t shared_bytes;
  struct cluster *resident;
  size_t resident_count;

  struct ptx_span spans[SPANS_REMEMBERED];
  unsigned spans_found;
  uint64_t workspace[8];

  enum ptx_fault fault;
  char *message;
  jmp_buf on_fault;
};

/* Ends the launch. The message gets the kernel, the thread and the instruction put before it. */
__attribute__((format(printf, 4, 5))) _Noreturn void raise_fault(struct warp *warp, unsigned lane, enum ptx_fault fault,
                                                                 const char *format, ...);
handler refuse_instruction;

/* ---- Operands ---- */

static inline uint64_t *row_in_frame(const struct warp *warp, size_t frame, const struct operand *operand) {
  return operand->fixed ? (uint64_t *)operand->fixed->lanes : warp->rows[frame + operand->row].lanes;
}

static inline uint64_t *row_of(const struct warp *warp, const struct operand *operand) {
  return row_in_frame(warp, warp->frame, operand);
}

/* The row of an operand by its place, or zeros if there are fewer. */
static inline const uint64_t *source_row(const struct warp *warp, const struct instruction *instruction, size_t place) {
  static const struct row zeros;
  return place < instruction->operand_count ? row_of(warp, &instruction->operands[place]) : zeros.lanes;
}

static inline bool is_true(const struct warp *warp, const struct operand *predicate, unsigned lane) {
  return (row_of(warp, predicate)[lane] & 1) != predicate->negated;
}

/* A member of a vector. A scalar is its own only one. */
static inline const struct operand *part_of(const struct operand *operand, size_t index) {
  return operand->parts ? &operand->parts[index] : operand;
}

/* ---- Warps ---- */

void warp_start(struct warp *warp);
bool warp_run_slice(struct warp *warp); /* false if none of its lanes could run */
void warp_free(struct warp *warp);

/* Takes lanes out of the running group, to go on at `next` when their turn comes. */
void leave_group(struct warp *warp, lane_mask lanes, const struct instruction *next);

/* For an atomic or volatile access. In a called function, ptxas lets the warp's other lanes go on meanwhile. The
 * running group then stays apart from them until an aligned instruction; neither a warp's barrier nor a shuffle joins
 * them.
 */
void part_group(struct warp *warp);

/* Makes room for the routine, and points the lane at its first instruction. */
void open_frame(struct warp *warp, unsigned lane, const struct routine *routine, size_t frame, size_t stack_top);

handler branch, branch_by_index, call_function, synchronise_warp;

/* The bytes of a call's argument, and the room for its result, which is NULL if the caller takes none. */
const char *call_argument(struct warp *warp, unsigned lane, const struct instruction *call, size_t index);
char *call_result(struct warp *warp, unsigned lane, const struct instruction *call);

static inline const struct instruction *awaited_by(const struct lane *lane) { return lane->next - 1; }

/* Each lets go those that now have nobody left to wait for. */
void finish_collectives(struct warp *warp);
void finish_barriers(struct block *block);

/* ---- Memory ---- */

/* Checks an access at a generic address, and gives the host's memory there. */
char *reach(struct warp *warp, unsigned lane, uint64_t address, size_t bytes);

#endif
