/* Questions to a program that has been built. */
#ifndef KILN_OPENCL_MODULE_PROGRAM_H
#define KILN_OPENCL_MODULE_PROGRAM_H

#include "opencl/check.h"

/* Runs a kernel that writes `count` numbers. */
kiln_status run_size_probe(const struct native_module *module, const char *name, uint32_t *sizes, size_t count);

/* Adds the program's kernels to `out`: as `parsed`, a sorted image, has them, and else as the driver describes them. */
kiln_status list_kernels(const struct native_module *module, const struct image *parsed, struct image *out);

#endif
