/* What the vendors' result codes are called and what they mean, with or without their libraries. */
#ifndef KILN_BACKEND_LOADER_RESULTS_H
#define KILN_BACKEND_LOADER_RESULTS_H

#include <kiln/api/status.h>

#include "backend/loader/library.h"

const char *vendor_name(enum vendor_library library); /* "CUDA", "NVRTC" or "OpenCL" */
kiln_status result_status(enum vendor_library library, int code);

/* These give NULL for an unknown code. Their strings last as long as the process. */
const char *result_name(enum vendor_library library, int code);
const char *result_description(enum vendor_library library, int code);

#endif
