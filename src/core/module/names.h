/* Finding kernels and globals by the names that users write. */
#ifndef KILN_CORE_MODULE_NAMES_H
#define KILN_CORE_MODULE_NAMES_H

#include "core/module/module.h"

/* The index of a kernel in the module's binary. NOT_FOUND lists what exists. */
kiln_status names_find_kernel(const struct module *module, const char *name, size_t *index);

/* The symbol of a global; `name` itself if the binary lists no such global, for the driver to judge. */
const char *names_global_symbol(const struct module *module, const char *name);

/* NOT_FOUND, listing the globals that exist. */
kiln_status names_fail_global(const struct module *module, const char *name);

#endif
