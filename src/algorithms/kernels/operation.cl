/* The operation of a reduction or scan. A `total` stands for any stretch of elements:
 *
 *   nothing          the total of no elements, which changes no other
 *   starting_total   what goes before the first element, once
 *   total_of         the total of one element
 *   combine          the total of two stretches that follow each other
 *   result_of        what is written for a total
 *
 * A reduction by key puts a total inside another struct. If it then ends in padding, NVIDIA's OpenCL can lose a part of
 * it in a copy, hence the members called `spare`. */
#pragma once
#include "elements.cl"

/* Whether `a` is better than `b` as the least or greatest, and whether it is as good. NaN is neither. */
#if defined(OPERATION_MIN) || defined(OPERATION_ARGMIN)
#define BEATS(a, b) ((a) < (b))
#define MATCHES(a, b) ((a) <= (b))
#define WORST WORK_HIGHEST
#else
#define BEATS(a, b) ((a) > (b))
#define MATCHES(a, b) ((a) >= (b))
#define WORST WORK_LOWEST
#endif

#if defined(OPERATION_SUM)

typedef WORK total;
INLINE total nothing(void) { return 0; }
INLINE total combine(input in, total a, total b) { return (WORK)((WORK_WRAPPING)a + (WORK_WRAPPING)b); }
INLINE total total_of(input in, VARIABLES) { return map_element(named, x, y, i); }

#elif defined(OPERATION_MIN) || defined(OPERATION_MAX)

typedef WORK total;
INLINE total nothing(void) { return WORST; }
INLINE total combine(input in, total a, total b) { return BEATS(b, a) ? b : a; }
INLINE total total_of(input in, VARIABLES) { return combine(in, nothing(), map_element(named, x, y, i)); }

#elif defined(OPERATION_ARGMIN) || defined(OPERATION_ARGMAX)

#define FINDS_INDEX
typedef struct {
  ulong index;
  WORK value;
#if HAS_KEYS && WORK_BYTES < 8
  WORK spare[8 / WORK_BYTES - 1];
#endif
} total;
#define TOTAL_BYTES (sizeof(ulong) + sizeof(WORK))

/* The host doesn't know the type of a `map`, so the ranks of its values are compared. False for a NaN among those. */
INLINE bool read_candidate(WORK *value, VARIABLES) {
#if KILN_RANKS_MAP
  ranked candidate = rank_element(named, x, y, i);
  *value = candidate.rank;
  return candidate.is_number;
#else
  *value = map_element(named, x, y, i);
  return true;
#endif
}

INLINE total nothing(void) { return (total){ULONG_MAX, WORST}; }
INLINE total combine(input in, total a, total b) {
  bool takes_b = BEATS(b.value, a.value) | (b.value == a.value & b.index < a.index);
  return (total){takes_b ? b.index : a.index, takes_b ? b.value : a.value};
}
INLINE total total_of(input in, VARIABLES) {
  WORK value;
  bool counts = read_candidate(&value, named, x, y, i) && MATCHES(value, WORST);
  return (total){counts ? i : ULONG_MAX, counts ? value : WORST};
}
INLINE TO_STORED result_of(total all) { return (TO_STORED)all.index; }

#elif defined(OPERATION_COUNT) /* of the elements that a selection keeps */

typedef ulong total;
INLINE total nothing(void) { return 0; }
INLINE total combine(input in, total a, total b) { return a + b; }
INLINE total total_of(input in, VARIABLES) { return keep_element(named, x, y, i); }

#else

/* The user's `identity` may be a starting value, so no value is known that leaves others as they are. */
#define KEEPS_ORDER /* nor need the operation be commutative */
typedef struct {
  WORK value;
  uint exists;
#if HAS_KEYS && WORK_BYTES == 8
  uint spare;
#endif
} total;
#define TOTAL_BYTES (sizeof(WORK) == 8 ? 12 : 8)

INLINE total as_total(WORK value) { return (total){value, true}; }
INLINE WORK value_of(total all) { return all.value; }
INLINE total nothing(void) { return (total){0, false}; }
INLINE total starting_total(input in) { return as_total(starting_value(in.named)); }
INLINE total combine(input in, total a, total b) {
  WORK value = a.exists ? a.value : b.value;
  if (a.exists && b.exists) value = combine_values(in.named, a.value, b.value);
  return (total){value, a.exists | b.exists};
}
INLINE total total_of(input in, VARIABLES) { return as_total(map_element(named, x, y, i)); }

#endif

#ifndef TOTAL_BYTES /* that is, a total is a plain number */
#define TOTAL_BYTES sizeof(total)
INLINE total as_total(WORK value) { return value; }
INLINE WORK value_of(total all) { return all; }
#endif

#ifndef KEEPS_ORDER
INLINE total starting_total(input in) { return nothing(); }
#endif

#ifndef FINDS_INDEX
INLINE TO_STORED result_of(total all) { return TO_WRITE(value_of(all)); }
#endif
