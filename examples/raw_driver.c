/* An ordinary program for the CUDA driver API and NVRTC, which needs no SDK to build:
 *
 *   cc raw_driver.c -lkiln
 *
 * It starts on a machine with no NVIDIA driver too, and says what is missing. */
#include <stdio.h>
#include <stdlib.h>

#include <kiln/cuda.h>
#include <kiln/nvrtc.h>

enum { COUNT = 1 << 16, BLOCK = 256 };

static const char source[] = "extern \"C\" __global__ void saxpy(float *y, const float *x, float a) {\n"
                             "  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;\n"
                             "  y[i] += a * x[i];\n"
                             "}\n";

static CUmodule compile_for(CUdevice device) {
  int major, minor;
  KILN_MUST(KILN_CU(cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device)));
  KILN_MUST(KILN_CU(cuDeviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device)));
  char target[64];
  snprintf(target, sizeof target, "--gpu-architecture=sm_%d%d", major, minor);

  nvrtcProgram program;
  size_t bytes;
  KILN_MUST(KILN_NVRTC(nvrtcCreateProgram(&program, source, "saxpy.cu", 0, NULL, NULL)));
  KILN_MUST(KILN_NVRTC(nvrtcCompileProgram(program, 1, (const char *[]){target})));
  KILN_MUST(KILN_NVRTC(nvrtcGetCUBINSize(program, &bytes)));
  char *cubin = malloc(bytes);
  if (!cubin) {
    perror("raw_driver");
    exit(1);
  }
  KILN_MUST(KILN_NVRTC(nvrtcGetCUBIN(program, cubin)));
  KILN_MUST(KILN_NVRTC(nvrtcDestroyProgram(&program)));

  CUmodule module;
  KILN_MUST(KILN_CU(cuModuleLoadData(&module, cubin)));
  free(cubin);
  return module;
}

/* Hands any failure to its caller. Destroying the context frees the device's memory. */
static kiln_status saxpy(CUmodule module, float *y, const float *x, float a) {
  size_t bytes = COUNT * sizeof *y;
  CUfunction kernel;
  CUdeviceptr device_x, device_y;
  KILN_TRY(KILN_CU(cuModuleGetFunction(&kernel, module, "saxpy")));
  KILN_TRY(KILN_CU(cuMemAlloc(&device_x, bytes)));
  KILN_TRY(KILN_CU(cuMemAlloc(&device_y, bytes)));
  KILN_TRY(KILN_CU(cuMemcpyHtoD(device_x, x, bytes)));
  KILN_TRY(KILN_CU(cuMemcpyHtoD(device_y, y, bytes)));

  void *arguments[] = {&device_y, &device_x, &a};
  KILN_TRY(KILN_CU(cuLaunchKernel(kernel, COUNT / BLOCK, 1, 1, BLOCK, 1, 1, 0, NULL, arguments, NULL)));
  return KILN_CU(cuMemcpyDtoH(y, device_y, bytes));
}

int main(void) {
  CUdevice device;
  CUcontext context;
  char name[256];
  KILN_MUST(KILN_CU(cuInit(0)));
  KILN_MUST(KILN_CU(cuDeviceGet(&device, 0)));
  KILN_MUST(KILN_CU(cuDeviceGetName(name, sizeof name, device)));
  KILN_MUST(KILN_CU(cuCtxCreate(&context, 0, device)));

  static float x[COUNT], y[COUNT];
  for (int i = 0; i < COUNT; i++) x[i] = y[i] = (float)i;
  KILN_MUST(saxpy(compile_for(device), y, x, 2));
  KILN_MUST(KILN_CU(cuCtxDestroy(context)));

  int right = 0;
  for (int i = 0; i < COUNT; i++) right += y[i] == 3 * x[i];
  printf("%s: %d of %d results are right\n", name, right, COUNT);
  return right != COUNT;
}
