/* The built-in functions and constants of OpenCL C, and the header in builtins/ that defines each function for CUDA.
 * A name that the user has declared comes first, so adding a row can't break a source that compiled before. */
#ifndef KILN_CLC_BUILTIN_TABLE_H
#define KILN_CLC_BUILTIN_TABLE_H

#include "base/common.h"

enum builtin_element {
  ELEMENT_CHAR,
  ELEMENT_UCHAR,
  ELEMENT_SHORT,
  ELEMENT_USHORT,
  ELEMENT_INT,
  ELEMENT_UINT,
  ELEMENT_LONG,
  ELEMENT_ULONG,
  ELEMENT_HALF,
  ELEMENT_FLOAT,
  ELEMENT_DOUBLE,
  ELEMENT_COUNT,
};

enum builtin_flag {
  BY_LANE = 1 << 0,             /* the header defines it for scalars only */
  SCALARS_ONLY = 1 << 1,        /* it has no vector forms */
  UP_TO_4_LANES = 1 << 2,       /* it has none for 8 and 16 */
  NEEDS_EXTENT = 1 << 3,        /* the launch's extent is its last argument */
  USES_WORK_GROUP = 1 << 4,     /* a kernel that calls it must run in the blocks that were asked for */
  WIDTH_MATTERS = 1 << 5,       /* promoting its arguments would change its result */
  SYNCHRONIZES = 1 << 6,        /* after it, a work-item may see what another one wrote */
  WRITES_FIRST = 1 << 7,        /* it writes through its first pointer or image */
  WRITES_LAST = 1 << 8,         /* it writes through its last pointer */
  DIFFERS_BY_THREAD = 1 << 9,   /* the same arguments may give different results within a sub-group */
  SHOWS_OFFSET = 1 << 10,       /* it tells the global offset from the place in the grid */
  FLOAT_PIXELS = 1 << 11,       /* it takes its image's pixels as floats or halves */
  INTEGER_PIXELS = 1 << 12,     /* and this as integers */
  AMONG_ACTIVE_LANES = 1 << 13, /* its definition takes their mask as a last argument, which may be left out */
  AMONG_ALL_LANES = 1 << 14,    /* it waits for the whole sub-group */
  IS_ATOMIC = 1 << 15,

  /* What an atomic stores, where that isn't plain arithmetic. */
  REPLACES = 1 << 16,  /* its operand */
  COMPARES = 1 << 17,  /* its second operand, if it finds its first */
  SETS_FLAG = 1 << 18, /* true or false */
  SETS_BITS = 1 << 19, /* bits that its operand picks are set or cleared */
};

/* A row stands for one overload for each of its element types, at each vector length. A row with no element types
 * stands for just one.
 *
 * `shape` has a word for the result and then one for each parameter. A word that ends in * is a pointer into any
 * address space. The word is the name of a type, or one of these letters:
 *   g  the element type, at the vector length      e  the element type alone
 *   u  unsigned integers of the same size          s  signed integers of the same size
 *   c  u, or s if that is what was passed          w  integers of twice the size
 *   r  floating point of the same size             i  int, at the vector length
 *   t  a truth: int for a scalar, else a mask      a  the atomic type of the element */
struct builtin {
  const char *names;
  const char *shape;
  uint32_t elements; /* a bit for each enum builtin_element */
  uint32_t flags;
  const char *header;
};

extern const struct builtin builtins[]; /* ends with NULL names */

/* A call with half among its types needs this header too. */
#define HALF_FUNCTIONS_HEADER "fp16_functions.hpp"

struct builtin_constant {
  const char *name;
  const char *type;
  double value; /* to be rounded to the type */
};

extern const struct builtin_constant builtin_constants[]; /* ends with a NULL name */

#endif
