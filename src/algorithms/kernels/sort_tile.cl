/* One pass of a radix sort over one tile, on a GPU. The block works out the tile's order in local memory, so that keys
 * of one digit are written side by side. Each warp takes `rows` rows of LANES keys, and thread d looks after digit d.
 *
 *   count_tile   reads the keys, and counts their digits
 *   rank_tile    puts them in order
 *   move_tile    writes keys and values, once the caller has said where each digit goes */
#pragma once
#include "digits.cl"

typedef ORDER_STORED place; /* an index in the whole output */

#define TILE (ROWS * BLOCK)
#ifndef MOVES_KEYS
#define MOVES_KEYS true /* or else only the values are moved, and the keys aren't staged */
#endif

/* BATCH rows are in flight together, and a tile has whole batches. */
#define BATCHES (ROWS / BATCH)
#define EACH_BATCH(batch, here) EACH(batch, BATCHES) if (batch * BATCH < (here).rows)

#define RANKS_BY_ATOMICS WAITS_FOR_BLOCKS /* it is known to pay on the same devices */

typedef struct {
  union {
    KEY keys[TILE];
    VALUE values[TILE];
  } stage;                       /* as they were read */
  place offsets[DIGITS];         /* from a key's position in the sorted tile to its place in the output */
  uint order[1 + TILE];          /* a 0, and then `digit << 16 | index in the stage` for each position */
  uint positions[WARPS][DIGITS]; /* each warp's count of each digit; later, the position of its next such key */
  uint warp_totals[WARPS];
  uint tile, is_lopsided, is_disordered;
  lane_memory lanes;
} tile_memory;

typedef char block_has_a_thread_for_each_digit[BLOCK == DIGITS ? 1 : -1];
typedef char host_gives_enough_local_memory[sizeof(tile_memory) <= LOCAL_BYTES ? 1 : -1];

typedef struct {
  records from; /* its first */
  uint size, rows, pass;
} tile;

INLINE tile tile_at(records from, ulong start, ulong end, uint rows, uint pass) {
  return (tile){records_from(from, start), elements_from(start, end, rows * BLOCK), rows, pass};
}

/* The fewest rows that hold so many keys. */
INLINE uint rows_for(uint size) { return (size + BATCH * BLOCK - 1) / (BATCH * BLOCK) * BATCH; }

INLINE void prefetch_records(records all, ulong start, ulong end, uint most) {
  prefetch_elements(all.keys, sizeof(KEY), start, end, most);
  if (HAS_VALUES) prefetch_elements(all.values, sizeof(VALUE), start, end, most);
}

INLINE uint index_in_tile(tile here, uint row) { return (warp_index() * here.rows + row) * LANES + lane_index(); }

/* The tile is padded with the highest digit, which leaves the padding at its end. */
#define PADDING_DIGIT (DIGITS - 1)
INLINE uint staged_digit(tile here, uint index, local tile_memory *memory) {
  if (index >= here.size) return PADDING_DIGIT;
  return digit_of(MOVES_KEYS ? memory->stage.keys[index] : here.from.keys[index], here.pass);
}

/* The sum of the counts of the digits below this thread's. */
INLINE uint sum_lower_digits(uint count, local tile_memory *memory) {
  uint sum = lane_running_sum(count, &memory->lanes);
  if (lane_index() == LANES - 1) memory->warp_totals[warp_index()] = sum;
  block_barrier();
  EACH(warp, WARPS - 1) if (warp < warp_index()) sum += memory->warp_totals[warp];
  return sum - count;
}

/* ---- Counting ---- */

/* A barrier must follow this before count_tile. */
INLINE void reset_tile(local tile_memory *memory) {
  EACH(warp, WARPS) memory->positions[warp][thread_index()] = 0;
  if (thread_index() == 0) memory->order[0] = memory->is_lopsided = 0;
}

/* Sets the digits of this thread's keys, a batch in each word. Gives the tile's count of this thread's digit. */
INLINE uint count_tile(uint digits[BATCHES], tile here, local tile_memory *memory) {
  uint first = index_in_tile(here, 0);
  int room = (int)here.size - (int)first;
  KEY keys[ROWS] = {0}; /* a row that might stay unset would keep its register through the whole kernel */
  EACH_BATCH(batch, here) EACH(i, BATCH) {
    int row = batch * BATCH + i;
    keys[row] = row * LANES < room ? (here.from.keys + first)[row * LANES] : 0;
  }
  EACH_BATCH(batch, here) EACH(i, BATCH) {
    uint row = batch * BATCH + i, digit = (int)row * LANES < room ? digit_of(keys[row], here.pass) : PADDING_DIGIT;
    if (MOVES_KEYS) (memory->stage.keys + first)[row * LANES] = keys[row];
    atomic_inc(&memory->positions[warp_index()][digit]);
    digits[batch] = i ? digits[batch] + (digit << 8 * i) : digit;
  }
  block_barrier();

  uint count = 0, padding = thread_index() == PADDING_DIGIT ? here.rows * BLOCK - here.size : 0;
  EACH(warp, WARPS) count += memory->positions[warp][thread_index()];
  if (count - padding > here.size / 3) memory->is_lopsided = 1;
  if (thread_index() == 0) memory->is_disordered = 0;
  return count;
}

/* ---- Ranking ---- */

/* Each key takes the next position for its digit. Lanes that share a digit get theirs in the order in which the
 * hardware serves them. That has been seen to be the lanes' own order, but nobody promises it, so move_tile checks. */
INLINE void rank_by_atomics(const uint digits[BATCHES], tile here, local tile_memory *memory) {
  uint first = index_in_tile(here, 0);
  EACH_BATCH(batch, here) {
    uint own[BATCH], positions[BATCH];
    EACH(i, BATCH) own[i] = digits[batch] >> 8 * i & 0xff;
    EACH(i, BATCH) positions[i] = atomic_inc(&memory->positions[warp_index()][own[i]]);
    EACH(i, BATCH) (memory->order + 1)[positions[i]] = (own[i] << 16) + first + (batch * BATCH + i) * LANES;
  }
}

/* The lanes that share a digit find each other, and the last of them takes positions for all. `batch` rows
 * are in flight together. */
INLINE void rank_by_matching(tile here, uint batch, local tile_memory *memory) {
#pragma unroll 1
  for (uint row = 0; row < here.rows; row += batch) {
    uint digits[BATCH], peers[BATCH];
    EACH(i, BATCH) if (i < batch) digits[i] = staged_digit(here, index_in_tile(here, row + i), memory);
    EACH(i, BATCH) if (i < batch) peers[i] = lane_match(digits[i], &memory->lanes);
    EACH(i, BATCH) if (i < batch) {
      uint last = 31 - clz(peers[i]), below = popcount(peers[i] & ((1u << lane_index()) - 1)), position = 0;
      if (lane_index() == last) position = atomic_add(&memory->positions[warp_index()][digits[i]], below + 1);
      position = lane_read(position, last, &memory->lanes) + below;
      memory->order[1 + position] = digits[i] << 16 | index_in_tile(here, row + i);
    }
  }
}

/* Gives the position of the first key of this thread's digit. */
INLINE uint rank_tile(const uint digits[BATCHES], uint count, tile here, local tile_memory *memory) {
  uint start = sum_lower_digits(count, memory), position = start;
  EACH(warp, WARPS) {
    uint in_warp = memory->positions[warp][thread_index()];
    memory->positions[warp][thread_index()] = position;
    position += in_warp;
  }
  block_barrier();
  /* Atomics on one address take turns, so they lose where one digit is common. */
  if (RANKS_BY_ATOMICS && !memory->is_lopsided) rank_by_atomics(digits, here, memory);
  else rank_by_matching(here, BATCH, memory);
  return start;
}

/* Gives back the positions that the keys took, and ranks them in the way that can't go wrong. */
INLINE void rank_again(tile here, local tile_memory *memory) {
#pragma unroll 1
  for (uint row = 0; row < here.rows; row++)
    atomic_dec(&memory->positions[warp_index()][staged_digit(here, index_in_tile(here, row), memory)]);
  block_barrier();
  rank_by_matching(here, 1, memory);
  block_barrier();
}

/* ---- Moving ---- */

enum part { KEYS, VALUES };

/* Writes the stage's keys or values in the tile's order. Gives whether this thread's entries of that order rise, as
 * they do if the ranking was stable. */
INLINE bool write_stage(records to, enum part part, tile here, local tile_memory *memory) {
  bool rises = true;
#pragma unroll 1
  for (uint first = thread_index(); first < here.rows * BLOCK; first += BATCH * BLOCK) {
    local const uint *order = memory->order + first;
    KEY keys[BATCH];
    VALUE values[BATCH];
    place places[BATCH];
    EACH(i, BATCH) {
      uint entry = order[i * BLOCK + 1], index = entry & 0xffff;
      rises &= order[i * BLOCK] <= entry;
      if (part == KEYS) keys[i] = memory->stage.keys[index];
      if (part == VALUES) values[i] = memory->stage.values[index];
      places[i] = memory->offsets[entry >> 16] + first + i * BLOCK;
    }
    EACH(i, BATCH) {
      if (first + i * BLOCK >= here.size) continue;
      if (part == KEYS) to.keys[places[i]] = keys[i];
      if (part == VALUES) to.values[places[i]] = values[i];
    }
  }
  return rises;
}

INLINE void stage_values(const VALUE values[ROWS], tile here, local tile_memory *memory) {
  EACH_BATCH(batch, here) EACH(i, BATCH) {
    uint row = batch * BATCH + i;
    (memory->stage.values + thread_index())[row * BLOCK] = values[row];
  }
}

/* `offset` leads from the positions of this thread's digit to their places in `to`, which may be the tile itself. */
INLINE void move_tile(records to, place offset, tile here, local tile_memory *memory) {
  memory->offsets[thread_index()] = offset;
  VALUE values[ROWS] = {0}; /* asked for now, so that they arrive while the keys move */
  int room = (int)here.size - (int)thread_index();
  if (HAS_VALUES) EACH_BATCH(batch, here) EACH(i, BATCH) {
    int row = batch * BATCH + i;
    values[row] = row * BLOCK < room ? (here.from.values + thread_index())[row * BLOCK] : 0;
  }
  if (!MOVES_KEYS) stage_values(values, here, memory);
  block_barrier();

  const enum part first = MOVES_KEYS ? KEYS : VALUES;
  if (!write_stage(to, first, here, memory) && RANKS_BY_ATOMICS) memory->is_disordered = 1;
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (RANKS_BY_ATOMICS && memory->is_disordered) {
    rank_again(here, memory);
    write_stage(to, first, here, memory);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  }
  if (!HAS_VALUES || !MOVES_KEYS) return;

  stage_values(values, here, memory);
  block_barrier();
  write_stage(to, VALUES, here, memory);
}

/* All passes, in place, of keys that fit one tile. */
INLINE void sort_in_block(records all, uint size, local ulong *local_memory) {
  local tile_memory *memory = (local tile_memory *)local_memory;
#pragma unroll 1
  for (uint pass = 0; pass < PASSES; pass++) {
    tile here = tile_at(all, 0, size, rows_for(size), pass);
    reset_tile(memory);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    uint digits[BATCHES], own = count_tile(digits, here, memory);
    rank_tile(digits, own, here, memory);
    move_tile(all, 0, here, memory);
  }
}
