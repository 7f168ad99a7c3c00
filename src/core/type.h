/* Which element types may stand for each other. */
#ifndef KILN_CORE_TYPE_H
#define KILN_CORE_TYPE_H

#include <kiln/api/types.h>

#include "base/common.h"

/* INVALID_ARGUMENT for a number that is no kiln_type. */
kiln_status type_check(uint32_t type);

/* Whether memory of one type may be used as the other: the rule in <kiln/api/buffer.h>. */
bool types_fit(kiln_type a, kiln_type b);

/* The size of `count` elements, or OUT_OF_RANGE. */
kiln_status array_bytes(uint64_t count, size_t element_bytes, uint64_t *out);

#endif
