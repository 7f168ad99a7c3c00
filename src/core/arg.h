/* What is inside a kiln_arg. */
#ifndef KILN_CORE_ARG_H
#define KILN_CORE_ARG_H

#include <kiln/api/launch.h>

#include "base/text.h"

enum arg_kind {
  ARG_NONE,   /* zeroed, or bytes at NULL */
  ARG_BUFFER, /* u[0] is the handle, and u[1] the offset */
  ARG_NULL,
  ARG_SHARED, /* u[0] bytes */
  ARG_BYTES,  /* in `value` itself if they fit, else at p */
  ARG_INT,
  ARG_UINT,
  ARG_FLOAT
};

static inline bool arg_is_number(const kiln_arg *arg) { return arg->kind >= ARG_INT && arg->kind <= ARG_FLOAT; }

/* Writes a number as that type, to `out`, which has room for 8 bytes. False if its value would be lost. */
bool arg_convert(const kiln_arg *arg, kiln_type type, void *out);

/* For messages, such as "the number 2.5". */
void arg_describe(const kiln_arg *arg, struct text *out);

#endif
