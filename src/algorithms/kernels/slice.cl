/* What scans and selections share: their output, and a warp's slice of a tile. */
#pragma once
#include "fold.cl"

typedef struct {
  ulong first; /* this thread's first element */
  uint rows;   /* a constant */
  uint room;   /* see elements.cl */
  bool whole;  /* the input doesn't end within the slice */
} extent;

INLINE extent slice_of(ulong tile_start, uint rows, ulong count) {
  ulong start = tile_start + warp_index() * rows * ROW, first = start + lane_index() * PACK;
  extent part = {first, rows, elements_from(first, count, rows * ROW), start + rows * ROW <= count};
  return part;
}

#define EACH_ROW(row, part) EACH(row, ROWS) if (row < (part).rows)

typedef struct {
  global TO_STORED *to;
  ulong room; /* in elements */
} output;

#define OUTPUT_PARAMETERS global uchar *to, ulong to_offset, ulong room, global uchar *kept, ulong kept_offset
#define OUTPUT {(global TO_STORED *)(to + to_offset), room}

/* A selection reports its full count, whatever there was room for. */
INLINE void write_kept(global uchar *kept, total all) {
#ifdef OPERATION_COUNT
  if (thread_index() == 0) *(global KEPT_STORED *)kept = all;
#endif
}
