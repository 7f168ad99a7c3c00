/* Defines the exported functions behind the raw headers. Each finds its symbol on first use, and from then on is
 * one jump. */
#ifndef KILN_BACKEND_LOADER_FORWARD_H
#define KILN_BACKEND_LOADER_FORWARD_H

#include <stdatomic.h>

#include "backend/loader/library.h"

/* Fills `slot` with the symbol. If it is missing, sets the last error and gives NULL. `since` is the version that
 * brought it, as 1000 * major + 10 * minor. */
__attribute__((cold)) any_function forward_resolve(_Atomic any_function *slot, enum vendor_library library,
                                                   const char *symbol, int since);

/* What a call returns when forward_resolve has failed. */
__attribute__((cold)) int forward_missing_code(enum vendor_library library);
__attribute__((cold)) void *forward_missing_pointer(int32_t *code /* may be NULL */);

/* NOLINTBEGIN(bugprone-macro-parentheses) */

/* The slot starts at a function that resolves it. With no test in the exported function, the compiler has no reason to
 * move the arguments; the load is relaxed for that reason too, and orders no more than the linker's own lazy binding
 * does. `missing` is the result if the symbol isn't there. */
#define FORWARD_OR(missing, library, type, function, symbol, since, parameters, arguments)              \
  static __attribute__((cold)) type first_##function parameters;                                        \
  static _Atomic any_function slot_##function = (any_function)first_##function;                         \
  static type first_##function parameters {                                                             \
    any_function target_ = forward_resolve(&slot_##function, library, symbol, since);                   \
    return target_ ? ((type(*) parameters)target_)arguments : (type)(missing);                          \
  }                                                                                                     \
  type function parameters {                                                                            \
    return ((type(*) parameters)atomic_load_explicit(&slot_##function, memory_order_relaxed))arguments; \
  }

#define FORWARD(library, type, name, ...) \
  FORWARD_OR(forward_missing_code(LIBRARY_##library), LIBRARY_##library, type, kiln_##name, #name, __VA_ARGS__)

/* For the OpenCL calls that return an object, and their code through a parameter. */
#define FORWARD_POINTER(type, name, since, parameters, arguments, code) \
  FORWARD_OR(forward_missing_pointer(code), LIBRARY_OPENCL, type, kiln_##name, #name, since, parameters, arguments)

/* NOLINTEND(bugprone-macro-parentheses) */

#endif
