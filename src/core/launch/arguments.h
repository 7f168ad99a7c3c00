/* Checks a launch's arguments against the kernel's signature. */
#ifndef KILN_CORE_LAUNCH_ARGUMENTS_H
#define KILN_CORE_LAUNCH_ARGUMENTS_H

#include "core/handle/call.h"

/* The call holds each buffer from then on, and each is added to `uses`. `*shared_bytes` is what the `local` pointers
 * take together. */
kiln_status arguments_bind(struct call *call, const struct signature *signature, const kiln_arg *args, size_t count,
                           struct argument *out, struct uses *uses, uint64_t *shared_bytes);

#endif
