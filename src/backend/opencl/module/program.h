/* Questions to a program that has been built. */
#ifndef KILN_BACKEND_OPENCL_MODULE_PROGRAM_H
#define KILN_BACKEND_OPENCL_MODULE_PROGRAM_H

#include "backend/opencl/module/functions.h"

/* `source` is what the program was made of, with its #line directives. */
kiln_status append_build_log(cl_program program, cl_device_id device, const char *source, struct text *out);

/* Runs a kernel that writes `count` numbers. */
kiln_status run_size_probe(const struct native_module *module, const char *name, uint32_t *sizes, size_t count);

/* The names of the program's kernels, with semicolons between them. */
kiln_status read_kernel_names(const struct native_module *module, struct text *out);

/* Adds a kernel to `out`: as Kiln `parsed` it, or as the driver describes it if that is NULL or doesn't fit. */
kiln_status describe_kernel(const struct native_module *module, const char *name, const struct signature *parsed,
                            struct binary *out);

#endif
