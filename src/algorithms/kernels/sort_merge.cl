/* A merge sort of one segment in local memory, by a team of threads. All teams of a block must go through it together.
 *
 * Each thread has a share of neighbouring places. It first sorts its own. Runs are then merged in pairs, where a thread
 * finds by a binary search which entries fall into its share (Odeh and others, 2012), and merges just those. */
#pragma once
#include "digits.cl"

/* Once it is sorted, its room holds the key or the value that is on its way. */
typedef union __attribute__((aligned(ENTRY_BYTES))) {
  struct {
    KEY rank;
    uint place;
  } sorting;
  KEY key;
  VALUE value;
} entry;

typedef struct {
  uint thread, size; /* the size is a power of two */
} team;

#define LOADS 5 /* in flight at once */

/* A thread's places for loading, with its first again in place of those past the end. */
#define EACH_LOADING(first, own, length) for (uint first = own.thread; first < (length); first += LOADS * own.size)
INLINE uint loading_place(team own, uint first, uint i, uint length) {
  uint place = first + i * own.size;
  return place < length ? place : first;
}

INLINE void stage_ranks(team own, local KEY *ranks, global const KEY *keys, uint length) {
  EACH_LOADING(first, own, length) {
    KEY loaded[LOADS];
    EACH(i, LOADS) loaded[i] = keys[loading_place(own, first, i, length)];
    EACH(i, LOADS) ranks[loading_place(own, first, i, length)] = ordered(loaded[i]);
  }
}

/* Compares each pair once. Of the two, the one that goes later moves up by one. */
INLINE void sort_share(local entry *to, local const KEY *ranks, uint start, uint end) {
  KEY own[MOST_SHARE];
  uint places[MOST_SHARE];
  EACH(later, MOST_SHARE) {
    if (start + later >= end) break;
    own[later] = ranks[start + later];
    places[later] = start;
    EACH(earlier, later) {
      if (own[later] < own[earlier]) places[earlier]++;
      else places[later]++;
    }
  }
  EACH(i, MOST_SHARE) if (start + i < end) to[places[i]] = (entry){{own[i], start + i}};
}

/* Writes the places from `start` to `end` of the merge of two runs, which start at `left` and `middle`. An entry past
 * the last can be read. */
INLINE void merge_share(local entry *to, local const entry *from, uint start, uint end, uint left, uint middle,
                        uint right_end) {
  uint both = start + middle; /* the sum of the two runs' next places */
  uint low = max(left, both - min(both, right_end)), high = min(start, middle);
#pragma unroll 1
  while (low < high) {
    uint tried = (low + high) / 2;
    if (from[tried].sorting.rank <= from[both - 1 - tried].sorting.rank) low = tried + 1;
    else high = tried;
  }

  uint next_left = low, next_right = both - low;
  entry of_left = from[next_left], of_right = from[next_right];
#pragma unroll 1
  for (uint place = start; place < end; place++) {
    bool takes_left = next_left < middle & (next_right >= right_end | of_left.sorting.rank <= of_right.sorting.rank);
    to[place] = takes_left ? of_left : of_right;
    if (takes_left) of_left = from[++next_left];
    else of_right = from[++next_right];
  }
}

/* All are read before any is written. */
INLINE void move_sorted(team own, records all, local entry *sorted, local entry *spare, uint length) {
  EACH_LOADING(first, own, length) {
    KEY keys[LOADS];
    VALUE values[LOADS];
    EACH(i, LOADS) {
      uint source = sorted[loading_place(own, first, i, length)].sorting.place;
      keys[i] = all.keys[source];
      if (HAS_VALUES) values[i] = all.values[source];
    }
    EACH(i, LOADS) {
      sorted[loading_place(own, first, i, length)].key = keys[i];
      if (HAS_VALUES) spare[loading_place(own, first, i, length)].value = values[i];
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  for (uint place = own.thread; place < length; place += own.size) {
    all.keys[place] = sorted[place].key;
    if (HAS_VALUES) all.values[place] = spare[place].value;
  }
}

/* Local memory holds two arrays of length + 1 entries, so that reading past one never races with writing the other. */
INLINE void sort_by_merging(team own, records all, uint length, local entry *entries) {
  uint thread = own.thread, share = (length + own.size - 1) >> popcount(own.size - 1);
  share |= 1; /* so that the threads' shares start in different banks */
  uint start = thread * share, end = min(start + share, length);
  local entry *from = entries, *to = entries + length + 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  stage_ranks(own, (local KEY *)to, all.keys, length);
  barrier(CLK_LOCAL_MEM_FENCE);
  sort_share(from, (local const KEY *)to, start, end);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint threads = 1; threads < own.size; threads *= 2) {
    uint left = (thread & -(2 * threads)) * share, middle = min(left + threads * share, length);
    if (start < end) merge_share(to, from, start, end, left, middle, min(middle + threads * share, length));
    barrier(CLK_LOCAL_MEM_FENCE);
    local entry *merged = to;
    to = from;
    from = merged;
  }
  move_sorted(own, all, from, to, length);
}
