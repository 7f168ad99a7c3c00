/* Questions to a program that has been built. */
#ifndef KILN_BACKEND_OPENCL_MODULE_PROGRAM_H
#define KILN_BACKEND_OPENCL_MODULE_PROGRAM_H

#include "backend/opencl/module/functions.h"

/* `source` is what the program was made of, with its #line directives. */
kiln_status append_build_log(cl_program program, cl_device_id device, const char *source, struct text *out);

/* Runs a kernel that writes `count` numbers. */
kiln_status run_size_probe(const struct native_module *module, const char *name, uint32_t *sizes, size_t count);

/* Adds the program's kernels to `out`: as `parsed`, a sorted binary, has them, and else as the driver describes them.
 */
kiln_status list_kernels(const struct native_module *module, const struct binary *parsed, struct binary *out);

#endif
