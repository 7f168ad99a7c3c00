/* Onesweep (Adinets and Merrill, 2022). One kernel counts the digits of all passes. Each pass then reads the keys only
 * once, since a tile learns where its keys go by decoupled look-back, with a chain for each digit.
 *
 * A pass is left out if all keys share its digit. The host can't know that, so it launches steps, and step s does the
 * s-th pass that is needed. */
#define MOVES_KEYS (PASSES > 1) /* see write_counted_keys */
#include "sort_tile.cl"

#include "clear.cl"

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
  /* Any sooner, and they would hold up the count that later tiles wait for. */
  if (HAS_VALUES) prefetch_elements(here.from.values, sizeof(VALUE), 0, here.size, here.size);
  uint start = rank_tile(digits, own, here, memory);
  if (number > 0) {
    before = look_back(links, number, step);
    links[number * DIGITS] = (before + own) << 2 | running_count_state(step);
  }
  move_tile(to, before - start, here, memory);
}

/* ---- The last step, where the passes have ended in the spare buffers ---- */

#define COPY_LOADS 8 /* in flight at once */
#define COPIED_TOGETHER (COPY_LOADS * BLOCK)

INLINE void copy_wide(global uint4 *to, global const uint4 *from, uint count) {
#pragma unroll 1
  for (uint start = get_group_id(0) * COPIED_TOGETHER; start < count; start += get_global_size(0) * COPY_LOADS) {
    uint4 loaded[COPY_LOADS];
    EACH(row, COPY_LOADS) loaded[row] = (from + start + thread_index())[row * BLOCK];
    EACH(row, COPY_LOADS) (to + start + thread_index())[row * BLOCK] = loaded[row];
  }
}

/* Copies whole rounds of wide loads and stores, if it can, and gives how many elements that is. */
INLINE uint copy_aligned(global void *to, global const void *from, uint count, uint element_bytes) {
  if (((size_t)to | (size_t)from) % sizeof(uint4)) return 0;
  uint in_each = sizeof(uint4) / element_bytes, wide = count / in_each / COPIED_TOGETHER * COPIED_TOGETHER;
  copy_wide((global uint4 *)to, (global const uint4 *)from, wide);
  return wide * in_each;
}

/* A view that isn't aligned goes element by element. */
#define DEFINE_COPY(name, type)                                                                  \
  INLINE void name(global type *to, global const type *from, uint count) {     \
    uint first = copy_aligned(to, from, count, sizeof(type)) + get_global_id(0);                 \
    _Pragma("unroll 1") for (; first < count; first += 4 * (uint)get_global_size(0)) {           \
      type loaded[4];                                                                            \
      EACH(i, 4) loaded[i] = from[min(first + i * (uint)get_global_size(0), count - 1)];         \
      EACH(i, 4) to[min(first + i * (uint)get_global_size(0), count - 1)] = loaded[i];           \
    }                                                                                            \
  }
DEFINE_COPY(copy_keys, KEY)
DEFINE_COPY(copy_values, VALUE)

/* Keys of one byte are never moved, since their counts say what belongs where. */
INLINE void write_counted_keys(global KEY *keys, uint count, global const sweep *state, local tile_memory *memory) {
  uint own = state->counts[0][thread_index()];
  memory->offsets[thread_index()] = sum_lower_digits(own, memory) + own;
  block_barrier();
  uint share = (count / get_num_groups(0) / CACHE_LINE + 1) * CACHE_LINE;
  uint next = get_group_id(0) * share + thread_index(), end = min((uint)(get_group_id(0) + 1) * share, count);
  for (uint digit = 0; digit < DIGITS && next < end; digit++) {
    KEY key = digit ^ ordered(0); /* an integer's rank only flips bits */
    for (uint digit_end = min(memory->offsets[digit], end); next < digit_end; next += BLOCK) keys[next] = key;
  }
}

INLINE void finish_sort(records to, records from, uint count, global const sweep *state, local tile_memory *memory) {
  if (PASSES == 1) write_counted_keys(to.keys, count, state, memory);
  else copy_keys(to.keys, from.keys, count);
  if (HAS_VALUES) copy_values(to.values, from.values, count);
}

KERNEL void sweep_step(SORT_PARAMETERS, global sweep *state, global uint *links, uint step, uint rows,
                       local ulong *local_memory) {
  local tile_memory *memory = (local tile_memory *)local_memory;
  records from = SOURCE_OF(step), to = TARGET_OF(step);
  uint needed = 0, pass = 0;
  EACH(each, PASSES) if (state->is_needed[each] && needed++ == step) pass = each;
  if (step >= needed) {
    if (step == needed && step % 2) finish_sort(to, from, count, state, memory);
    return;
  }

  for (;;) {
    reset_tile(memory);
    if (thread_index() == 0) memory->tile = take_tile(&state->next_tile[step]);
    block_barrier();
    uint number = memory->tile, start = number * rows * BLOCK;
    if (start >= count) return;
    prefetch_tile(from.keys, sizeof(KEY), number + TILES_AHEAD / 2, rows * BLOCK, count);
    sweep_tile(to, tile_at(from, start, count, rows, pass), number, step, state, links + thread_index(), memory);
    if (get_global_size(0) * rows >= count) return; /* there is a block for each tile */
  }
}
