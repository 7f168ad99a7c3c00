/* Compilers recurse deeply. Linux gives a thread 8 MiB of stack, and Windows only one. */
#ifndef KILN_OS_DEEP_STACK_H
#define KILN_OS_DEEP_STACK_H

#include "base/common.h"

/* Returns when the function has. That may be on another thread, so it can't leave a last error. False, with no call
 * made, if there is no memory for the stack. */
bool call_on_deep_stack(void (*function)(void *argument), void *argument);

#endif
