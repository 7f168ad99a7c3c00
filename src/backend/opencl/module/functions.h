/* The OpenCL back end's part of struct module_functions, which says what each function does. */
#ifndef KILN_BACKEND_OPENCL_MODULE_FUNCTIONS_H
#define KILN_BACKEND_OPENCL_MODULE_FUNCTIONS_H

#include "backend/module.h"
#include "backend/opencl/functions.h"

kiln_status opencl_toolchain(const struct device *device, struct toolchain *out);
kiln_status opencl_module_build(struct native_module *module, const struct build *build, struct binary *out);
kiln_status opencl_module_load(struct native_module *module, const struct build *build, const struct binary *binary);
void opencl_module_close(struct native_module *module);
kiln_status opencl_kernel_open(struct native_module *module, struct native_kernel *kernel);
void opencl_kernel_close(struct native_kernel *kernel);

#endif
