/* Defines the exported functions behind the raw headers. Each finds its symbol on first use, and from then on is a
 * load, a test and a jump. */
#ifndef KILN_DRIVER_FORWARD_H
#define KILN_DRIVER_FORWARD_H

#include <stdatomic.h>

#include "driver/library.h"

/* Fills `slot` with the symbol. If it is missing, sets the last error and gives NULL. `since` is the version that
 * brought it, as 1000 * major + 10 * minor. */
__attribute__((cold)) any_function forward_resolve(_Atomic any_function *slot, enum vendor_library library,
                                                   const char *symbol, int since);

/* What a call returns when forward_resolve has failed. */
__attribute__((cold)) int forward_missing_code(enum vendor_library library);
__attribute__((cold)) void *forward_missing_pointer(int32_t *code /* may be NULL */);

/* Declares `target` as the symbol, or NULL. */
#define FORWARD_TARGET(target, library, symbol, since)                     \
  static _Atomic any_function slot;                                        \
  any_function target = atomic_load_explicit(&slot, memory_order_acquire); \
  if (!(target)) (target) = forward_resolve(&slot, library, symbol, since)

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define FORWARD(library, type, name, since, parameters, arguments)                                           \
  type kiln_##name parameters {                                                                              \
    FORWARD_TARGET(target_, LIBRARY_##library, #name, since);                                                \
    return target_ ? ((type(*) parameters)target_)arguments : (type)forward_missing_code(LIBRARY_##library); \
  }

/* For the OpenCL calls that return an object, and their code through a parameter. */
#define FORWARD_POINTER(type, name, since, parameters, arguments, code)                      \
  type kiln_##name parameters {                                                              \
    FORWARD_TARGET(target_, LIBRARY_OPENCL, #name, since);                                   \
    return target_ ? ((type(*) parameters)target_)arguments : forward_missing_pointer(code); \
  }
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
