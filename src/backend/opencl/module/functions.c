#include "backend/opencl/module/functions.h"

const struct module_functions opencl_modules = {
    .toolchain = opencl_toolchain,
    .build = opencl_module_build,
    .load = opencl_module_load,
    .close = opencl_module_close,
    .kernel_open = opencl_kernel_open,
    .kernel_close = opencl_kernel_close,
};
