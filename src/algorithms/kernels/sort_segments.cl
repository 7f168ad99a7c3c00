/* Sorts each segment by itself. The host doesn't know their lengths, so it launches the kernels for all kinds:
 *
 *   tiny     many in each block; on a CPU, all that aren't long
 *   short    merged by a team of threads, as few as will do
 *   medium   by digits, in a tile of one block
 *   long     by digits and runs, as sort_runs.cl does for a whole input
 *
 * plan_segments marks the tiny ones, and lists the others and the runs of the long ones. */
#include "sort_pass.cl"

#include "clear.cl"
#include "offsets.cl"

#if BLOCK > 1
#include "sort_merge.cl"
#include "sort_tiny.cl"
#else
#define TILE ROWS
#endif

enum { MEDIUM = TEAM_SIZES, LISTS }; /* there is a list for each size of team, and then this one */

/* It starts as zeros. On a GPU it is followed by a bit for each element, set where a segment starts or ends. */
typedef struct {
  uint descends; /* then segments may overlap, and sorting them at once could write anywhere */
  uint has_tiny;
  uint listed[LISTS], runs;
  uint next_medium, next_count[8], next_move[9];
  uint rest_of_cache_line[11 - LISTS];
} plan;

/* An entry of a list has the segment's start above 16 bits of its length. */
#define LENGTH_BITS 16
INLINE ulong start_of(ulong listed) { return listed >> LENGTH_BITS; }
INLINE uint length_of(ulong listed) { return listed & ((1 << LENGTH_BITS) - 1); }

INLINE uint team_of(uint list) { return SMALLEST_TEAM << list; }
INLINE uint longest_in(uint list) { return list == MEDIUM ? TILE : team_of(list) * MOST_SHARE; }

/* The lists lie one after another, each with as much room as the host has worked out. */
typedef struct {
  ulong at[LISTS + 1];
} list_starts;

#define PLAN_PARAMETERS global plan *work, global ulong *lists, global run *runs

/* ---- Planning ---- */

INLINE void list_runs(PLAN_PARAMETERS, ulong start, ulong end, ulong longest_run, uint room) {
  uint parts = (end - start - 1) / longest_run + 1, first = atomic_add(&work->runs, parts);
  ulong length = (end - start - 1) / parts + 1;
#pragma unroll 1
  for (uint part = 0; part < parts && (ulong)first + part < room; part++) {
    ulong own_start = start + part * length;
    runs[first + part] = (run){own_start, min(own_start + length, end), start, first, first + parts};
  }
}

/* LISTS for a segment that is tiny or long. */
INLINE uint list_for(offset length) {
  if (length <= LONGEST_TINY || length > TILE) return LISTS;
  uint list = 0;
  EACH(each, MEDIUM) list += length > longest_in(each);
  return list;
}

/* A block counts its own segments first, since atomics on one global word take turns. */
INLINE void list_segments(PLAN_PARAMETERS, list_starts starts, const offset at[BOUNDARY_BATCH + 1],
                          local uint *counts, local ulong *places) {
  uint own_lists[BOUNDARY_BATCH], numbers[BOUNDARY_BATCH];
  EACH(j, BOUNDARY_BATCH) {
    own_lists[j] = list_for(at[j + 1] - at[j]);
    if (own_lists[j] < LISTS) numbers[j] = atomic_inc(&counts[own_lists[j]]);
  }
  block_barrier();
  EACH(list, LISTS) if (thread_index() == list * LANES && counts[list]) {
    ulong place = starts.at[list] + atomic_add(&work->listed[list], counts[list]);
    places[list] = place + counts[list] <= starts.at[list + 1] ? place : ULONG_MAX; /* only if offsets descend */
    counts[list] = 0;
  }
  block_barrier();
  EACH(j, BOUNDARY_BATCH) if (own_lists[j] < LISTS && places[own_lists[j]] != ULONG_MAX)
    lists[places[own_lists[j]] + numbers[j]] = (ulong)at[j] << LENGTH_BITS | (at[j + 1] - at[j]);
}

/* Sets the bits of the boundaries from `first` on. Neighbours' bits often share a word. */
INLINE void mark_heads(global uint *heads, const offset at[BOUNDARY_BATCH + 1], ulong first, ulong segments) {
  uint bits = 0;
  EACH(j, BOUNDARY_BATCH) {
    if (at[j + 1] != at[j] || first + j == segments) bits |= 1u << at[j] % 32;
    if (!bits || (j + 1 < BOUNDARY_BATCH && at[j + 1] / 32 == at[j] / 32)) continue;
    atomic_or(&heads[at[j] / 32], bits);
    bits = 0;
  }
}

/* A thread takes BOUNDARY_BATCH neighbouring boundaries. All of a block go round equally often. */
KERNEL void plan_segments(SORT_PARAMETERS, PLAN_PARAMETERS, OFFSETS_PARAMETERS, list_starts starts, uint runs_room,
                          ulong longest_run) {
  local uint counts[LISTS];
  local ulong places[LISTS];
  if (thread_index() < LISTS) counts[thread_index()] = 0;
  block_barrier();
  bool has_tiny = false;
  EACH_INDEX(batch, (segments / BOUNDARY_BATCH / BLOCK + 1) * BLOCK) {
    ulong first = batch * BOUNDARY_BATCH;
    offset at[BOUNDARY_BATCH + 1];
    EACH(j, BOUNDARY_BATCH + 1) at[j] = offset_of(BOUNDARIES, min(first + j, segments));
    EACH(j, BOUNDARY_BATCH) {
      offset length = at[j + 1] - at[j];
      if (at[j + 1] < at[j]) work->descends = 1;
      else if (length <= LONGEST_TINY) has_tiny |= length > 1;
      else if (length > TILE) list_runs(work, lists, runs, at[j], at[j + 1], longest_run, runs_room);
    }
    if (BLOCK == 1) continue;
    mark_heads((global uint *)(work + 1), at, first, segments);
    list_segments(work, lists, runs, starts, at, counts, places);
  }
  if (has_tiny && !work->has_tiny) work->has_tiny = 1;
}

/* Gives the whole block the number of its next item in a list. */
INLINE uint take_item(global uint *next_item, local uint *number) {
  barrier(CLK_LOCAL_MEM_FENCE);
  if (thread_index() == 0) *number = take_tile(next_item);
  barrier(CLK_LOCAL_MEM_FENCE);
  return *number;
}

/* For items that take long, and unequally so. */
#define EACH_ITEM(number, next_item, listed) \
  local uint taken;                          \
  const uint items = listed;                 \
  if (work->descends || !items) return;      \
  for (uint number = take_item(next_item, &taken); number < items; number = take_item(next_item, &taken))

/* ---- Sorting ---- */

#if BLOCK == 1

KERNEL void sort_tiny(SORT_PARAMETERS, PLAN_PARAMETERS, OFFSETS_PARAMETERS, local ulong *local_memory) {
  if (work->descends) return;
  EACH_INDEX(segment, segments) {
    ulong start = offset_of(BOUNDARIES, segment), length = offset_of(BOUNDARIES, segment + 1) - start;
    if (length <= LONGEST_TINY)
      sort_in_block(records_from(SOURCE_OF(0), start), records_from(TARGET_OF(0), start), length, local_memory);
  }
}

#else

KERNEL void sort_tiny(SORT_PARAMETERS, PLAN_PARAMETERS) {
  local window_memory memory;
  if (!work->has_tiny) return;
  ulong start = get_group_id(0) * WINDOW_OWNED;
  sort_window(records_from(SOURCE_OF(0), start), (global const uint *)(work + 1) + start / 32,
              elements_from(start, count, WINDOW), &memory);
}

/* Blocks take the items in the order of their `turn`. A team with no segment left sorts an empty one, since its block's
 * barriers need it. */
INLINE void sort_list(records all, global const ulong *listed, ulong items, uint team_size, uint turn,
                      local entry *entries) {
  uint teams = (uint)get_local_size(0) / team_size, own_team = thread_index() / team_size;
  team own = {thread_index() % team_size, team_size};
  entries += own_team * 2 * (team_size * MOST_SHARE + 1);
  ulong first = (ulong)turn * teams, step = get_num_groups(0) * teams;
  ulong next = first + own_team < items ? listed[first + own_team] : 0;
  for (; first < items; first += step) {
    ulong segment = next;
    next = first + step + own_team < items ? listed[first + step + own_team] : 0;
    sort_by_merging(own, records_from(all, start_of(segment)), length_of(segment), entries);
  }
}

/* Takes each list from `list` on whose teams fit in a block. A list starts at the block where the last one ended, so
 * that short lists are sorted side by side. */
kernel void sort_short(SORT_PARAMETERS, PLAN_PARAMETERS, list_starts starts, uint list, local entry *entries) {
  if (work->descends) return;
  uint blocks = get_num_groups(0), threads = get_local_size(0), turn = get_group_id(0);
#pragma unroll 1
  for (; team_of(list) <= threads; list++) {
    uint items = work->listed[list], teams = threads / team_of(list);
    if (!items) continue;
    sort_list(SOURCE_OF(0), lists + starts.at[list], items, team_of(list), turn, entries);
    uint blocks_used = (items - 1) / teams + 1;
    turn = (turn + blocks - blocks_used % blocks) % blocks;
  }
}

KERNEL void sort_medium(SORT_PARAMETERS, PLAN_PARAMETERS, ulong list_start, local ulong *local_memory) {
  EACH_ITEM(number, &work->next_medium, work->listed[MEDIUM]) {
    ulong segment = lists[list_start + number];
    sort_in_block(records_from(SOURCE_OF(0), start_of(segment)), length_of(segment), local_memory);
  }
}

#endif

KERNEL void count_long(SORT_PARAMETERS, PLAN_PARAMETERS, uint pass, global run_counts *counts) {
  local uint tally[DIGITS];
  EACH_ITEM(number, &work->next_count[pass], work->runs) {
    count_run(&counts[number], SOURCE_OF(pass).keys, runs[number], pass, tally);
  }
}

/* After an odd number of passes, one more only copies the keys back. */
KERNEL void move_long(SORT_PARAMETERS, PLAN_PARAMETERS, uint pass, global const run_counts *counts,
                      local ulong *local_memory) {
  EACH_ITEM(number, &work->next_move[pass], work->runs) {
    run here = runs[number];
    if (PASSES % 2 == 0 || pass < PASSES) {
      move_run(TARGET_OF(pass), SOURCE_OF(pass), counts, here, number, pass, local_memory);
      continue;
    }
    for (ulong i = here.start + thread_index(); i < here.end; i += BLOCK)
      copy_record(TARGET_OF(pass), i, SOURCE_OF(pass), i);
  }
}
