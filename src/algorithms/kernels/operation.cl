/* The operation of a reduction or scan: the type `total`, and what makes and combines totals. */
#pragma once
#include "elements.cl"

/* Whether `a` is to replace `b` as the least or greatest. NaN never does. */
#if defined(OPERATION_MIN) || defined(OPERATION_ARGMIN)
#define BEATS(a, b) ((a) < (b))
#define WORST WORK_HIGHEST
#else
#define BEATS(a, b) ((a) > (b))
#define WORST WORK_LOWEST
#endif

#if defined(OPERATION_SUM)

typedef WORK total;
INLINE total identity(void) { return 0; }
INLINE total total_of(VARIABLES) { return map_element(x, Y, i, C); }
INLINE total combine(total a, total b) { return (WORK)((WORK_WRAPPING)a + (WORK_WRAPPING)b); }

#elif defined(OPERATION_MIN) || defined(OPERATION_MAX)

typedef WORK total;
INLINE total identity(void) { return WORST; }
INLINE total combine(total a, total b) { return BEATS(b, a) ? b : a; }
INLINE total total_of(VARIABLES) { return combine(identity(), map_element(x, Y, i, C)); }

#elif defined(OPERATION_ARGMIN) || defined(OPERATION_ARGMAX)

#define FINDS_INDEX
typedef struct {
  ulong index;
  WORK value;
} total;
INLINE total identity(void) {
  total none = {ULONG_MAX, WORST};
  return none;
}
INLINE total combine(total a, total b) {
  bool takes_b = BEATS(b.value, a.value) | (b.value == a.value & b.index < a.index);
  total best = {takes_b ? b.index : a.index, takes_b ? b.value : a.value};
  return best;
}
INLINE total total_of(VARIABLES) {
  total candidate = {i, map_element(x, Y, i, C)};
  return WORK_IS_FLOATING ? combine(identity(), candidate) : candidate;
}

#elif defined(OPERATION_COUNT) /* of the elements that a selection keeps */

typedef ulong total;
INLINE bool keeps(VARIABLES) {
  return 0 != (
#include "keep"
  );
}
INLINE total identity(void) { return 0; }
INLINE total total_of(VARIABLES) { return keeps(x, Y, i, C); }
INLINE total combine(total a, total b) { return a + b; }

#else

#define KEEPS_ORDER /* the user's operation needn't be commutative */
typedef WORK total;
INLINE total identity(void) {
  return (WORK)(
#include "identity"
  );
}
INLINE total total_of(VARIABLES) { return map_element(x, Y, i, C); }
INLINE total combine(const total a, const total b) {
  return (WORK)(
#include "combine"
  );
}

#endif
