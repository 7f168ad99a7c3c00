/* A platform's or a device's properties, by their numbers. */
#include <inttypes.h>
#include <string.h>

#include "backend/opencl/functions.h"

static cl_int ask(const struct platform *platform, const struct device *device, uint32_t number, size_t bytes,
                  void *value, size_t *needed) {
  if (device) return clGetDeviceInfo(device->handle, number, bytes, value, needed);
  return clGetPlatformInfo(platform ? platform->handle : NULL, number, bytes, value, needed);
}

static kiln_status read_bytes(const struct platform *platform, const struct device *device, uint32_t number,
                              struct text *out) {
  size_t bytes = 0;
  cl_int code = ask(platform, device, number, 0, NULL, &bytes);
  if (code == CL_INVALID_VALUE)
    return FAIL_NATIVE(KILN_ERROR_NOT_FOUND, code, "the OpenCL %s has no property %#" PRIx32,
                       device ? "device" : "platform", number);
  KILN_TRY(opencl_check(code, "reading a property"));
  char *value = text_extend(out, bytes);
  if (!value) return FAIL_NO_MEMORY();
  return bytes ? opencl_check(ask(platform, device, number, bytes, value, NULL), "reading a property") : KILN_OK;
}

static bool is_core_string(uint32_t number) {
  return (number >= CL_PLATFORM_PROFILE && number <= CL_PLATFORM_EXTENSIONS) ||
         (number >= CL_DEVICE_NAME && number <= CL_DEVICE_EXTENSIONS) || number == CL_DEVICE_OPENCL_C_VERSION ||
         number == CL_DEVICE_BUILT_IN_KERNELS || number == CL_DEVICE_IL_VERSION ||
         number == CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED;
}

kiln_status opencl_string(const struct platform *platform, const struct device *device, uint32_t number,
                          struct text *out) {
  KILN_TRY(read_bytes(platform, device, number, out));
  /* OpenCL doesn't tell a property's type, so a vendor's own is judged by its looks. */
  size_t length = strlen(text_string(out));
  if (!is_core_string(number) && length + 1 < out->length)
    return FAIL(KILN_ERROR_INVALID_ARGUMENT, "property %#" PRIx32 " is no string; see kiln_device_attribute", number);
  text_truncate(out, length);
  return KILN_OK;
}

kiln_status opencl_attribute(const struct device *device, uint32_t number, size_t index, int64_t *out) {
  CLEANUP(text_free) struct text value = {0};
  KILN_TRY(read_bytes(NULL, device, number, &value));
  size_t width = value.length % sizeof(cl_ulong) ? sizeof(cl_uint) : sizeof(cl_ulong);
  if (is_core_string(number) || value.length % width)
    return FAIL(KILN_ERROR_INVALID_ARGUMENT, "property %#" PRIx32 " is no number; see kiln_device_string", number);
  if (index >= value.length / width)
    return FAIL(KILN_ERROR_OUT_OF_RANGE, "property %#" PRIx32 " has %zu elements, so no index %zu", number,
                value.length / width, index);
  *out = 0;
  memcpy(out, value.data + index * width, width);
  return KILN_OK;
}
