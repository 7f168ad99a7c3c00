/* An OpenCL loader that lists a broken platform before the real loader's, or none at all. $FAILING_OPENCL is "empty",
 * or the call that the broken platform fails. Calls not defined here are found in the real loader, which this links. */
#include <dlfcn.h>
#include <string.h>

#include <kiln/api/compiler.h>
#include <kiln/generated/opencl_types.h>

#pragma GCC diagnostic ignored "-Wmissing-prototypes"

enum { NO_PLATFORM = -1001, MOST_PLATFORMS = 16 };

#define BROKEN ((cl_platform_id)1)
#define REAL(name) (__extension__(__typeof__(name) *) dlsym(dlopen("libOpenCL.so.1", RTLD_LAZY), #name))

static int failing(const char *what) {
  const char *chosen = getenv("FAILING_OPENCL");
  return chosen && strcmp(chosen, what) == 0;
}

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id *out, cl_uint *count) {
  if (failing("empty")) return NO_PLATFORM;
  cl_platform_id all[MOST_PLATFORMS + 1] = {BROKEN};
  cl_uint real_count = 0;
  REAL(clGetPlatformIDs)(MOST_PLATFORMS, all + 1, &real_count);
  for (cl_uint i = 0; i < room && i <= real_count && i <= MOST_PLATFORMS; i++) out[i] = all[i];
  if (count) *count = real_count + 1;
  return CL_SUCCESS;
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info what, size_t room, void *out, size_t *bytes) {
  if (platform != BROKEN) return REAL(clGetPlatformInfo)(platform, what, room, out, bytes);
  static const char answer[] = "OpenCL 1.2 broken";
  if (failing("clGetPlatformInfo") || (out && room < sizeof answer)) return CL_INVALID_VALUE;
  if (out) memcpy(out, answer, sizeof answer);
  if (bytes) *bytes = sizeof answer;
  return CL_SUCCESS;
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *out, cl_uint *count) {
  return platform == BROKEN ? CL_OUT_OF_HOST_MEMORY : REAL(clGetDeviceIDs)(platform, type, room, out, count);
}
