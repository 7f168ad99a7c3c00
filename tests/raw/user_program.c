/* A user's program in the common part of C and C++. headers.py builds it in many ways, and runs it with no driver. */
#include <stdio.h>
#include <string.h>

#ifdef VENDOR_FIRST
#include "vendor_headers.h"
#endif

#include <kiln/cuda.h>
#include <kiln/nvrtc.h>
#include <kiln/opencl.h>

#ifdef VENDOR_AFTER
#include "vendor_headers.h"
#endif

static kiln_status use_cuda(void) {
  CUcontext context;
  CUdeviceptr memory;
  int done;
#ifdef KILN_CUDA_13
  KILN_TRY(KILN_CU(cuCtxCreate(&context, NULL, 0, 0)));
#else
  KILN_TRY(KILN_CU(cuCtxCreate(&context, 0, 0)));
#endif
  KILN_MUST(KILN_CU(cuCtxCreate_v2(&context, 0, 0)));
  KILN_MUST(KILN_CU(cuProfilerStart()));
  KILN_MUST(KILN_CU(cuMemAlloc(&memory, 4)));
  KILN_MUST(KILN_CU(cuMemsetD8Async(memory, 0, 4, CU_STREAM_LEGACY)));
  return KILN_CU_QUERY(cuStreamQuery(NULL), &done);
}

static int failed_with(kiln_status status, const char *text) {
  puts(kiln_error_message());
  return status != KILN_OK && strstr(kiln_error_message(), text);
}

int main(void) {
#ifdef __cplusplus
  std::string name;
  KILN_MUST(KILN_NVRTC(nvrtcGetTypeName<const char *>(&name)));
  if (name != "char const*") return 1;
#endif
  int major, minor;
  return !(failed_with(use_cuda(), "cuCtxCreate(&context") &&
           failed_with(KILN_NVRTC(nvrtcVersion(&major, &minor)), "nvrtcVersion(&major, &minor)") &&
           failed_with(KILN_CL(clFinish(NULL)), "clFinish(NULL)"));
}
