/* Finds CUDA devices and describes them. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "backend/cuda/functions.h"
#include "base/error.h"
#include "clc/features.h"
#include "os/process.h"

enum { OLDEST_DRIVER = 11040 };

static kiln_version version_of(int number) { return (kiln_version){number / 1000, number % 1000 / 10, 0}; }

/* Reads many attributes, and keeps the first failure. */
struct reader {
  CUdevice device;
  CUresult result;
};

static uint32_t read_attribute(struct reader *reader, CUdevice_attribute attribute) {
  int value = 0;
  if (reader->result == CUDA_SUCCESS) reader->result = cuDeviceGetAttribute(&value, attribute, reader->device);
  return (uint32_t)value;
}

static uint64_t read_features(struct reader *reader, const struct device *device) {
  uint64_t features = KILN_FEATURE_HOST_BUFFER_ARGUMENTS | KILN_FEATURE_MODULE_GLOBALS | KILN_FEATURE_OCCUPANCY |
                      KILN_FEATURE_CACHE_PREFERENCE | KILN_FEATURE_LINKING | KILN_FEATURE_IMAGES;
  if (device->compiles) features |= KILN_FEATURE_CUDA_SOURCE;
  /* Without concurrent access, the host can't touch any managed memory while any kernel runs. */
  if (read_attribute(reader, CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS)) features |= KILN_FEATURE_MANAGED_MEMORY;
  if (read_attribute(reader, CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH)) features |= KILN_FEATURE_COOPERATIVE_LAUNCH;
  if (read_attribute(reader, CU_DEVICE_ATTRIBUTE_STREAM_PRIORITIES_SUPPORTED)) features |= KILN_FEATURE_STREAM_PRIORITY;
  if (device->record.major >= 9 && library_has(LIBRARY_CUDA, "cuLaunchKernelEx") &&
      library_has(LIBRARY_CUDA, "cuGraphAddDependencies_v2"))
    features |= KILN_FEATURE_EARLY_LAUNCH;
  return features;
}

static kiln_status read_limits(struct device *device) {
  struct reader reader = {cuda_device(device), CUDA_SUCCESS};
  kiln_device *record = &device->record;
  record->major = read_attribute(&reader, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
  record->minor = read_attribute(&reader, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  record->compute_units = read_attribute(&reader, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
  record->max_block_threads = read_attribute(&reader, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  record->warp_size = read_attribute(&reader, CU_DEVICE_ATTRIBUTE_WARP_SIZE);
  record->max_shared_bytes = max_u64(read_attribute(&reader, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK),
                                     read_attribute(&reader, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN));
  record->offset_alignment = record->major >= 10 ? 32 : 16; /* the widest load, which faults if it is misaligned */
  record->features = read_features(&reader, device);
  for (int axis = 0; axis < 3; axis++) {
    device->max_block[axis] = read_attribute(&reader, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X + axis);
    device->max_blocks[axis] = read_attribute(&reader, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X + axis);
  }
  device->max_pitch = read_attribute(&reader, CU_DEVICE_ATTRIBUTE_MAX_PITCH);
  device->handles_are_addresses = true;
  device->shares_host_memory = read_attribute(&reader, CU_DEVICE_ATTRIBUTE_INTEGRATED);
  device->under_checker = process_variable("NV_SANITIZER_INJECTION_PORT_BASE"); /* compute-sanitizer sets it */
  device->reads_pageable = read_attribute(&reader, CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS_USES_HOST_PAGE_TABLES);
  return cuda_check(reader.result, "reading a device's attributes");
}

static kiln_status add_device(struct discovery *out, int ordinal, int driver_version) {
  CUdevice native;
  char name[256] = "";
  CUuuid uuid;
  size_t memory_bytes;
  KILN_TRY(cuda_check(cuDeviceGet(&native, ordinal), "finding a device"));
  KILN_TRY(cuda_check(cuDeviceGetName(name, sizeof name - 1, native), "reading a device's name"));
  KILN_TRY(cuda_check(cuDeviceGetUuid_v2(&uuid, native), "reading a device's UUID"));
  KILN_TRY(cuda_check(cuDeviceTotalMem(&memory_bytes, native), "reading a device's memory size"));

  struct device *device = arena_alloc(&out->arena, 1, sizeof *device);
  if (!device) return FAIL_NO_MEMORY();
  device->record = (kiln_device){.platform = &out->platforms.items[0]->record,
                                 .kind = "gpu",
                                 .name = arena_strdup(&out->arena, name),
                                 .extensions = arena_words(&out->arena, cuda_dialect.extensions),
                                 .memory_bytes = memory_bytes,
                                 .max_buffer_bytes = memory_bytes};
  if (!device->record.name || !device->record.extensions) return FAIL_NO_MEMORY();
  memcpy(device->record.uuid, uuid.bytes, sizeof device->record.uuid);
  device->handle = (void *)(intptr_t)native;
  device->driver_version = version_of(driver_version);
  device->compiles = out->record.compiler;
  KILN_TRY(read_limits(device));
  return ARRAY_PUSH(out->devices, device);
}

static kiln_status add_platform(struct discovery *out, kiln_version driver) {
  static const char *const no_extensions[] = {NULL};
  char version[32];
  snprintf(version, sizeof version, "CUDA %" PRIu32 ".%" PRIu32, driver.major, driver.minor);
  struct platform *platform = arena_alloc(&out->arena, 1, sizeof *platform);
  if (!platform) return FAIL_NO_MEMORY();
  platform->record = (kiln_platform){.name = "NVIDIA CUDA",
                                     .vendor = "NVIDIA Corporation",
                                     .version = arena_strdup(&out->arena, version),
                                     .profile = "FULL_PROFILE",
                                     .extensions = no_extensions};
  return platform->record.version ? ARRAY_PUSH(out->platforms, platform) : FAIL_NO_MEMORY();
}

static kiln_status add_devices(struct discovery *out) {
  const char *path = out->record.library;
  int version, count = 0;
  KILN_TRY(cuda_check(cuDriverGetVersion(&version), "reading the driver's version"));
  if (version < OLDEST_DRIVER)
    return FAIL(KILN_ERROR_NO_DEVICE, "%s is for CUDA %u.%u, and Kiln needs 11.4; update the NVIDIA driver", path,
                version_of(version).major, version_of(version).minor);
  CUresult started = cuInit(0);
  if (started != CUDA_ERROR_NO_DEVICE) {
    if (cuda_check(started, "starting the driver") != KILN_OK)
      return FAIL(KILN_ERROR_NO_DEVICE, "%s: %s; see what nvidia-smi says", path, error_reason());
    KILN_TRY(cuda_check(cuDeviceGetCount(&count), "counting devices"));
  }
  if (!count) return FAIL(KILN_ERROR_NO_DEVICE, "%s sees no GPU; check nvidia-smi and CUDA_VISIBLE_DEVICES", path);

  KILN_TRY(add_platform(out, version_of(version)));
  for (int ordinal = 0; ordinal < count; ordinal++) KILN_TRY(add_device(out, ordinal, version));
  return KILN_OK;
}

kiln_status cuda_discover(struct discovery *out) {
  const struct library_state *driver = library_load(LIBRARY_CUDA);
  out->record.compiler = nvrtc_locate();
  if (!out->record.compiler) out->record.compiler_problem = library_load(LIBRARY_NVRTC)->problem;
  if (!driver->loaded) {
    out->record.problem = driver->problem;
    return KILN_OK;
  }
  out->record.library = driver->path;
  return discovery_excuse(out, add_devices(out));
}

kiln_status cuda_attribute(const struct device *device, uint32_t number, size_t index, int64_t *out) {
  int value;
  CUresult result = cuDeviceGetAttribute(&value, (CUdevice_attribute)number, cuda_device(device));
  if (result == CUDA_ERROR_INVALID_VALUE)
    return FAIL_NATIVE(KILN_ERROR_NOT_FOUND, (int)result, "the CUDA driver knows no attribute %" PRIu32, number);
  KILN_TRY(cuda_check(result, "reading an attribute"));
  if (index)
    return FAIL(KILN_ERROR_OUT_OF_RANGE, "attribute %" PRIu32 " has one element, so no index %zu", number, index);
  *out = value;
  return KILN_OK;
}

kiln_status cuda_compiler_version(kiln_version *out) {
  const struct library_state *nvrtc = library_load(LIBRARY_NVRTC);
  if (!nvrtc->loaded) return FAIL(KILN_ERROR_UNSUPPORTED, "%s", nvrtc->problem);
  *out = version_of(library_version(LIBRARY_NVRTC));
  return KILN_OK;
}
