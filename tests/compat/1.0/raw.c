/* The raw headers: the vendors' names with their CUDA 12 signatures, and the checking macros. */
#include <kiln/cuda.h>
#include <kiln/nvrtc.h>
#include <kiln/opencl.h>

#include "check.h"

static kiln_status use_cuda(int *value) {
  CUdevice device;
  CUcontext context;
  CUdeviceptr memory;
  int done;
  KILN_TRY(KILN_CU(cuInit(0)));
  KILN_TRY(KILN_CU(cuDeviceGet(&device, 0)));
  KILN_TRY(KILN_CU(cuCtxCreate(&context, CU_CTX_SCHED_AUTO, device)));
  KILN_TRY(KILN_CU(cuMemAlloc(&memory, sizeof *value)));
  KILN_TRY(KILN_CU(cuMemsetD32(memory, 42, 1)));
  KILN_TRY(KILN_CU(cuMemcpyDtoH(value, memory, sizeof *value)));
  KILN_TRY(KILN_CU_QUERY(cuStreamQuery(NULL), &done));
  KILN_TRY(KILN_CU(cuMemFree(memory)));
  return KILN_CU(cuCtxDestroy(context));
}

static kiln_status use_opencl(int *value) {
  cl_platform_id platform;
  cl_device_id device;
  cl_int code, initial = 42;
  KILN_TRY(KILN_CL(clGetPlatformIDs(1, &platform, NULL)));
  KILN_TRY(KILN_CL(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL)));
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &code);
  KILN_TRY(KILN_CL(code));
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, &code);
  KILN_TRY(KILN_CL(code));
  cl_mem memory = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof initial, &initial, &code);
  KILN_TRY(KILN_CL(code));
  KILN_TRY(KILN_CL(clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, sizeof *value, value, 0, NULL, NULL)));
  KILN_TRY(KILN_CL(clReleaseMemObject(memory)));
  KILN_TRY(KILN_CL(clReleaseCommandQueue(queue)));
  return KILN_CL(clReleaseContext(context));
}

static void codes(void) {
  CHECK(CUDA_VERSION / 1000 == 12);
  SAME_TEXT(kiln_cu_error_name(1), "CUDA_ERROR_INVALID_VALUE");
  SAME_TEXT(kiln_cl_error_name(-30), "CL_INVALID_VALUE");
  SAME_TEXT(kiln_nvrtc_error_name(6), "NVRTC_ERROR_COMPILATION");
  REFUSED(OUT_OF_MEMORY, kiln_cu_status(CUDA_ERROR_OUT_OF_MEMORY, "a call", "user.c", 7));
  CHECK(kiln_error_native() == 2 && strstr(kiln_error_message(), "user.c:7"));
  REFUSED(COMPILE, kiln_nvrtc_status(NVRTC_ERROR_COMPILATION, NULL, NULL, 0));
  REFUSED(OUT_OF_MEMORY, kiln_cl_status(CL_OUT_OF_HOST_MEMORY, NULL, NULL, 0));

  int major = 0, minor = 0;
  kiln_version toolkit;
  CHECK(KILN_NVRTC(nvrtcVersion(&major, &minor)) == kiln_toolkit_version(&toolkit));
  CHECK(toolkit.major == (uint32_t)major && toolkit.minor == (uint32_t)minor);
}

int main(void) {
  codes();
  kiln_context gpu = open_device();
  int value = 0;
  KILN_MUST(strcmp(kiln_context_device(gpu)->platform->backend, "cuda") == 0 ? use_cuda(&value) : use_opencl(&value));
  CHECK(value == 42);
  return kiln_context_destroy(gpu);
}
