/* Onesweep (Adinets and Merrill, 2022). One kernel counts the digits of all passes. Each pass then reads the keys only
 * once, since a tile learns where its keys go by decoupled look-back, with a chain for each digit.
 *
 * A pass is left out if all keys share its digit. The host can't know that, so it launches steps, and step s does the
 * s-th pass that is needed. */
typedef uint place;
#include "sort_short.cl"

/* It starts as zeros. */
typedef struct {
  uint next_tile[8]; /* for each step */
  uint is_needed[8]; /* for each pass */
  uint rest_of_cache_line[16];
  uint counts[8][DIGITS];
} sweep;

/* Each tile has a link for each digit, which holds `count << 2 | state`. A step leaves running counts in all links. The
 * next step has other numbers for its states, so that it sees them as empty. */
INLINE uint own_count_state(uint step) { return (2 * step + 1) % 4; }
INLINE uint running_count_state(uint step) { return (2 * step + 2) % 4; }

#define WINDOW 4 /* links that are read at once */

INLINE void count_key(local uint *counts, KEY key) {
  EACH(pass, PASSES) atomic_inc(&counts[(pass * DIGITS + digit_of(key, pass)) * COPIES]);
}

/* Each counter has COPIES copies in neighbouring banks, so that lanes seldom meet in one. */
KERNEL void count_all(SORT_PARAMETERS, global sweep *state, global uint *links, uint tiles, local uint *counts) {
  global const KEY *from = SOURCE_OF(0).keys;
  KEY first_key = from[0];
  for (uint i = get_global_id(0); i < tiles * DIGITS; i += get_global_size(0)) links[i] = 0;
  for (uint i = thread_index(); i < PASSES * DIGITS * COPIES; i += BLOCK) counts[i] = 0;
  block_barrier();

  local uint *own_counts = counts + thread_index() % COPIES;
  for (uint start = get_group_id(0) * COUNT_ROWS * BLOCK; start < count; start += get_global_size(0) * COUNT_ROWS) {
    uint first = start + thread_index();
    if (start + COUNT_ROWS * BLOCK <= count) {
      KEY loaded[COUNT_ROWS];
      EACH(row, COUNT_ROWS) loaded[row] = (from + first)[row * BLOCK];
      EACH(row, COUNT_ROWS) count_key(own_counts, loaded[row]);
    } else {
      for (uint i = first; i < count; i += BLOCK) count_key(own_counts, from[i]);
    }
  }
  block_barrier();

  for (uint i = thread_index(); i < PASSES * DIGITS; i += BLOCK) {
    uint pass = i / DIGITS, digit = i % DIGITS, sum = 0;
    EACH(copy, COPIES) sum += counts[i * COPIES + (i * COPIES / 32 + copy) % COPIES];
    if (sum) atomic_add(&state->counts[pass][digit], sum);
    if (sum && digit != digit_of(first_key, pass)) state->is_needed[pass] = 1;
  }
}

/* The place of a tile's first key of one digit. `links` is that digit's link in the first tile. */
INLINE place look_back(volatile global const uint *links, uint number, uint step) {
  place before = 0;
  for (int earlier = number - 1;;) {
    uint window[WINDOW];
    EACH(i, WINDOW) window[i] = links[max(earlier - (int)i, 0) * DIGITS];
    EACH(i, WINDOW) {
      if (window[i] % 4 == running_count_state(step)) return before + (window[i] >> 2);
      if (window[i] % 4 != own_count_state(step)) break;
      before += window[i] >> 2;
      earlier--;
    }
  }
}

INLINE void sweep_tile(records to, tile here, uint number, uint step, global sweep *state,
                       volatile global uint *links, local tile_memory *memory) {
  /* The first tile's running counts include all lower digits, so that every running count is a place. */
  place before = number == 0 ? sum_lower_digits(state->counts[here.pass][thread_index()], memory) : 0;
  uint digits[BATCHES], own = count_tile(digits, here, memory);
  links[number * DIGITS] = (before + own) << 2 | (number == 0 ? running_count_state(step) : own_count_state(step));
  uint start = rank_tile(digits, own, here, memory);
  if (number > 0) {
    before = look_back(links, number, step);
    links[number * DIGITS] = (before + own) << 2 | running_count_state(step);
  }
  move_tile(to, before - start, here, memory);
}

KERNEL void sweep_step(SORT_PARAMETERS, global sweep *state, global uint *links, uint step, uint rows,
                       local ulong *local_memory) {
  local tile_memory *memory = (local tile_memory *)local_memory;
  records from = SOURCE_OF(step), to = TARGET_OF(step);
  uint needed = 0, pass = 0;
  EACH(each, PASSES) if (state->is_needed[each] && needed++ == step) pass = each;
  if (step >= needed) {
    bool ended_in_spare = step == needed && step % 2;
#pragma unroll 4
    for (uint i = get_global_id(0); ended_in_spare && i < count; i += get_global_size(0)) copy_record(to, i, from, i);
    return;
  }

  for (;;) {
    reset_tile(memory);
    if (thread_index() == 0) memory->tile = take_tile(&state->next_tile[step]);
    block_barrier();
    uint number = memory->tile, start = number * rows * BLOCK;
    if (start >= count) return;
    prefetch_tile(from.keys, sizeof(KEY), number + TILES_AHEAD, rows * BLOCK, count);
    sweep_tile(to, tile_at(from, start, count, rows, pass), number, step, state, links + thread_index(), memory);
    if (get_global_size(0) * rows >= count) return; /* there is a block for each tile */
  }
}
