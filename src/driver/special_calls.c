/* The few raw calls that do more than forward. Most of them are what a program uses to say that it has no driver. */
#include "driver/driver.h"
#include "driver/forward.h"
#include "driver/results.h"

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
cl_int kiln_clGetPlatformIDs(cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms) {
  FORWARD_TARGET(target, LIBRARY_OPENCL, "clGetPlatformIDs", 1000);
  if (target) return ((cl_int(*)(cl_uint, cl_platform_id *, cl_uint *))target)(num_entries, platforms, num_platforms);
  if (num_platforms) *num_platforms = 0;
  return forward_missing_code(LIBRARY_OPENCL);
}

void kiln_clSVMFree(cl_context context, void *svm_pointer) {
  FORWARD_TARGET(target, LIBRARY_OPENCL, "clSVMFree", 2000);
  if (target) ((void (*)(cl_context, void *))target)(context, svm_pointer);
}
