/* Loaded modules and their kernels. */
#ifndef KILN_CORE_MODULE_H
#define KILN_CORE_MODULE_H

#include "core/context.h"

struct module {
  struct object object;
  struct native_module native;
  struct uses uses;
};

/* It holds a reference to its module. */
struct kernel {
  struct object object;
  struct module *module;
  struct native_kernel native;
};

DEFINE_HOLD(module, OBJECT_MODULE)
DEFINE_HOLD(kernel, OBJECT_KERNEL)

#endif
