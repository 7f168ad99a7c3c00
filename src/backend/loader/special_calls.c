/* The few raw calls that do more than forward. Most of them are what a program uses to say that it has no driver. */
#include "backend/loader/forward.h"
#include "backend/loader/loader.h"
#include "backend/loader/results.h"

static CUresult give_string(const char *string, const char **out) {
  if (out) *out = string;
  return out && string ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult kiln_cuGetErrorName(CUresult error, const char **pStr) {
  return give_string(result_name(LIBRARY_CUDA, error), pStr);
}

CUresult kiln_cuGetErrorString(CUresult error, const char **pStr) {
  library_load(LIBRARY_CUDA); /* so that the words don't depend on what was called before */
  return give_string(result_description(LIBRARY_CUDA, error), pStr);
}

/* NVRTC's own strings are the codes' names too. */
const char *kiln_nvrtcGetErrorString(nvrtcResult result) { return kiln_nvrtc_error_name(result); }

/* No loader looks like a loader with no platform, which sets the count as well. */
static cl_int no_platforms(cl_uint *count) {
  if (count) *count = 0;
  return forward_missing_code(LIBRARY_OPENCL);
}

FORWARD_OR(no_platforms(num_platforms), LIBRARY_OPENCL, cl_int, kiln_clGetPlatformIDs, "clGetPlatformIDs", 1000,
           (cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms),
           (num_entries, platforms, num_platforms))

/* The one call that returns nothing. */
void kiln_clSVMFree(cl_context context, void *svm_pointer) {
  static _Atomic any_function slot;
  any_function target = atomic_load(&slot);
  if (!target) target = forward_resolve(&slot, LIBRARY_OPENCL, "clSVMFree", 2000);
  if (target) ((void (*)(cl_context, void *))target)(context, svm_pointer);
}
