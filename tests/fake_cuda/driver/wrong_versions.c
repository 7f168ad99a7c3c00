/* A real driver has these symbols too. A loader that binds plain names as they are spelled would reach them. */
#include <stdio.h>

#include "internal.h"

void abort_on_wrong_version(const char *symbol) {
  fprintf(stderr, "fake CUDA: %s was called, which is the wrong version of that call\n", symbol);
  abort();
}

WRONG_VERSION(cuCtxCreate)
WRONG_VERSION(cuCtxCreate_v3)
WRONG_VERSION(cuCtxDestroy)
WRONG_VERSION(cuCtxPopCurrent)
WRONG_VERSION(cuCtxPushCurrent)
WRONG_VERSION(cuDevicePrimaryCtxRelease)
WRONG_VERSION(cuDeviceTotalMem)
WRONG_VERSION(cuEventDestroy)
WRONG_VERSION(cuLinkAddData)
WRONG_VERSION(cuLinkCreate)
WRONG_VERSION(cuMemAlloc)
WRONG_VERSION(cuMemAllocHost)
WRONG_VERSION(cuMemFree)
WRONG_VERSION(cuMemGetAddressRange)
WRONG_VERSION(cuMemGetInfo)
WRONG_VERSION(cuMemHostGetDevicePointer)
WRONG_VERSION(cuMemHostRegister)
WRONG_VERSION(cuMemcpy2DAsync)
WRONG_VERSION(cuMemcpy3DAsync)
WRONG_VERSION(cuMemcpyDtoD)
WRONG_VERSION(cuMemcpyDtoDAsync)
WRONG_VERSION(cuMemcpyDtoH)
WRONG_VERSION(cuMemcpyDtoHAsync)
WRONG_VERSION(cuMemcpyHtoD)
WRONG_VERSION(cuMemcpyHtoDAsync)
WRONG_VERSION(cuMemsetD8)
WRONG_VERSION(cuMemsetD16)
WRONG_VERSION(cuMemsetD32)
WRONG_VERSION(cuModuleGetGlobal)
WRONG_VERSION(cuStreamDestroy)
