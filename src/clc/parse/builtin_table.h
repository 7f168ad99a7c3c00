/* The overloaded built-in functions of OpenCL C 1.2. */
#ifndef KILN_CLC_PARSE_BUILTIN_TABLE_H
#define KILN_CLC_PARSE_BUILTIN_TABLE_H

#include "base/common.h"

enum builtin_flag {
  BY_LANE = 1,          /* the header defines it for scalars only */
  SCALARS_ONLY = 2,     /* it has no vector forms */
  UP_TO_4_LANES = 4,    /* it has none for 8 and 16 */
  NEEDS_EXTENT = 8,     /* the launch's extent is its last argument */
  USES_WORK_GROUP = 16, /* a kernel that calls it must run in the blocks that were asked for */
  WIDTH_MATTERS = 32    /* promoting its arguments would change its result */
};

/* A row stands for one overload for each of its element types, at each vector length. `shape` has a letter for the
 * result and then one for each parameter. A capital is a pointer to what the small letter means.
 *   g  the element type, at the vector length      e  the element type alone
 *   u  unsigned integers of the same size          w  integers of twice the size
 *   c  u, or signed if that is what was passed     r  floating point of the same size
 *   i  int, at the vector length                   t  a truth: int for a scalar, else a mask
 *   n  int     d  uint     z  size_t     v  void     x  event_t */
struct builtin {
  const char *names;
  const char *shape;
  uint32_t elements; /* a bit for each enum type_kind */
  uint32_t flags;
  const char *header;
};

extern const struct builtin builtins[]; /* ends with NULL names */

#endif
