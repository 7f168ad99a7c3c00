/* What a device's compiler offers a source, and what tells that compiler from any other. */
#include "backend/opencl/module/functions.h"
#include "os/process.h"

kiln_status opencl_toolchain(const struct device *device, struct toolchain *out) {
  const kiln_device *record = &device->record;
  for (const char *const *name = record->extensions; *name; name++) text_printf(&out->extensions, "%s ", *name);
  KILN_TRY(text_status(&out->extensions));
  const char *doing = "asking about the device's compiler";
  cl_bool has_images;
  char driver[256] = "", version[256] = "";
  KILN_TRY(opencl_check(clGetDeviceInfo(device->handle, CL_DEVICE_IMAGE_SUPPORT, sizeof has_images, &has_images, NULL),
                        doing));
  KILN_TRY(opencl_check(clGetDeviceInfo(device->handle, CL_DRIVER_VERSION, sizeof driver - 1, driver, NULL), doing));
  KILN_TRY(opencl_check(clGetDeviceInfo(device->handle, CL_DEVICE_VERSION, sizeof version - 1, version, NULL), doing));

  static const char *const image_macros[] = {"__IMAGE_SUPPORT__", NULL};
  out->dialect = (struct preprocess_target){.extensions = text_string(&out->extensions),
                                            .opencl_version = 100 * record->major + 10 * record->minor,
                                            .macros = has_images ? image_macros : NULL,
                                            .for_opencl_compiler = true};
  text_printf(&out->identity, "opencl\n%s\n%s\n%s\n%s\n%s\n%s\n", record->platform->name, record->platform->version,
              record->name, driver, version, text_string(&out->extensions));
  /* Through these, drivers take further options for every build. */
  static const char *const variables[] = {"POCL_EXTRA_BUILD_FLAGS", "AMD_OCL_BUILD_OPTIONS",
                                          "AMD_OCL_BUILD_OPTIONS_APPEND", "OCLGRIND_BUILD_OPTIONS"};
  for (size_t i = 0; i < COUNT_OF(variables); i++)
    if (process_variable(variables[i]))
      text_printf(&out->identity, "%s=%s\n", variables[i], process_variable(variables[i]));
  return text_status(&out->identity);
}
