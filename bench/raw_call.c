/* What a raw call costs through Kiln, beside the same call through a pointer from dlsym, which is as direct as a call
 * into a shared library gets. The calls are cheap ones, and launches, which have the most arguments and which
 * the driver refuses for their null handles. */
#include <dlfcn.h>
#include <stdio.h>
#include <time.h>

#include <kiln/cuda.h>
#include <kiln/nvrtc.h>
#include <kiln/opencl.h>

enum { CALLS = 1000, ROUNDS = 500 };

static double nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return 1e9 * (double)now.tv_sec + (double)now.tv_nsec;
}

/* From the copy that Kiln has loaded. */
static void *find_symbol(const char *library, const char *name) {
  void *handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
  return handle ? dlsym(handle, name) : NULL;
}

#define KEEP_FASTEST(fastest, call)                \
  do {                                             \
    double start = nanoseconds();                  \
    for (int i = 0; i < CALLS; i++) (call);        \
    double each = (nanoseconds() - start) / CALLS; \
    if (each < (fastest)) (fastest) = each;        \
  } while (0)

/* The two take turns, and each keeps its fastest round: the one that nothing interrupted. */
#define COMPARE(library, name, ...)                                                        \
  do {                                                                                     \
    __typeof__(name) *pointer;                                                             \
    *(void **)&pointer = find_symbol(library, #name);                                      \
    double direct = 1e9, kiln = 1e9;                                                       \
    for (int round = 0; pointer && round < ROUNDS; round++) {                              \
      KEEP_FASTEST(direct, pointer(__VA_ARGS__));                                          \
      KEEP_FASTEST(kiln, name(__VA_ARGS__));                                               \
    }                                                                                      \
    if (pointer) printf("%-24s %9.2f %9.2f %+9.2f\n", #name, direct, kiln, kiln - direct); \
    else printf("skipped: %s is not loaded\n", library);                                   \
  } while (0)

static int succeeds(kiln_status status) {
  if (status != KILN_OK) printf("skipped: %s\n", kiln_error_message());
  return status == KILN_OK;
}

int main(void) {
  printf("%-24s %9s %9s %9s\n", "ns per call", "direct", "Kiln", "extra");
  int major, minor;
  if (succeeds(KILN_CU(cuInit(0)))) {
    CUcontext context;
    COMPARE("libcuda.so.1", cuCtxGetCurrent, &context);
    COMPARE("libcuda.so.1", cuDriverGetVersion, &major);
    /* Refusing this takes the driver a microsecond, so expect some 5 ns of noise either way. */
    COMPARE("libcuda.so.1", cuLaunchKernel, NULL, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL);
  }
  if (succeeds(KILN_NVRTC(nvrtcVersion(&major, &minor)))) {
    char library[32];
    snprintf(library, sizeof library, "libnvrtc.so.%d%s", major, major == 11 ? ".2" : "");
    COMPARE(library, nvrtcVersion, &major, &minor);
  }
  cl_uint count;
  if (succeeds(KILN_CL(clGetPlatformIDs(0, NULL, &count)))) {
    COMPARE("libOpenCL.so.1", clEnqueueNDRangeKernel, NULL, NULL, 1, NULL, NULL, NULL, 0, NULL, NULL);
  }
  return 0;
}
