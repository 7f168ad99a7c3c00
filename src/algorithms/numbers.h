/* The element types, as the kernels' source spells them. */
#ifndef KILN_ALGORITHMS_NUMBERS_H
#define KILN_ALGORITHMS_NUMBERS_H

#include "core/memory/type.h"

extern const struct spelling {
  const char *stored;           /* in memory */
  const char *number;           /* in expressions */
  const char *read, *write;     /* the functions from one to the other, or "" */
  const char *bits;             /* the unsigned type of the same size */
  const char *lowest, *highest; /* as numbers */
  const char *infinity_bits;    /* NULL for an integer */
} spellings[];

/* The type that holds an element while it is worked on. */
static inline kiln_type number_type(kiln_type type) { return type == KILN_F16 || type == KILN_BF16 ? KILN_F32 : type; }

#endif
