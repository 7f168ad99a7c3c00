/* The data and the kernel that the benchmarks run on. */
#include "bench.h"
#include "os/resources.h"

#include <stdio.h>
#include <string.h>

static const char opencl_source[] = {
#include "advance.cl.inc"
};
static const char cuda_source[] = {
#include "advance.cu.inc"
};

void pattern_fill(uint32_t *words, uint64_t count, uint32_t seed) {
  for (uint64_t i = 0; i < count; i++) words[i] = pattern_at(i, seed);
}

bool is_gpu(const kiln_device *device) { return !strcmp(device->kind, "gpu"); }

uint64_t largest_bytes(const kiln_device *device) {
  uint64_t host_bytes = host_memory_bytes();
  uint64_t bytes = is_gpu(device) ? 1 << 30 : 128 << 20;
  while (bytes > device->max_buffer_bytes || bytes > device->memory_bytes / 6 || bytes > host_bytes / 6) bytes /= 2;
  return bytes;
}

bool can_compile(const kiln_device *device, kiln_language language) {
  if (device->features & KILN_FEATURE_CUDA_SOURCE) return true;
  return language == KILN_LANGUAGE_OPENCL_C && strcmp(device->platform->backend, "cuda") != 0;
}

kiln_status build_advance(kiln_context context, kiln_language language, uint32_t multiplier, kiln_module *module,
                          kiln_kernel *kernel) {
  char define[32];
  snprintf(define, sizeof define, "-DMULTIPLIER=%uU", multiplier);
  bool is_cuda = language == KILN_LANGUAGE_CUDA;
  KILN_TRY(kiln_module_create(context,
                              KILN_MODULE_DESC(.path = is_cuda ? "advance.cu" : "advance.cl",
                                               .source = is_cuda ? cuda_source : opencl_source,
                                               .options = KILN_LIST(define)),
                              module));
  return kiln_kernel_find(*module, "advance", kernel);
}

void release_raw(const struct bench *bench, void *const *memory, size_t count) {
  if (bench->raw->enter() != KILN_OK) return;
  for (size_t i = 0; i < count; i++) bench->raw->release(memory[i]);
  bench->raw->leave();
}
