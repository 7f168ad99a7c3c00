/* What 1.1's bundles say of their kernels. It launches nothing, so the driver double can run it too. */
#include "../1.0/check.h"

static kiln_kernel_info describe(kiln_context gpu, const char *path, const char *name) {
  kiln_module module;
  kiln_kernel kernel;
  kiln_kernel_info info = {.struct_size = sizeof info};
  KILN_MUST(kiln_module_create(gpu, KILN_MODULE_DESC(.path = path), &module));
  KILN_MUST(kiln_kernel_find(module, name, &kernel));
  KILN_MUST(kiln_kernel_describe(kernel, &info));
  return info;
}

static void opencl_c(kiln_context gpu, const char *path) {
  kiln_kernel_info ids = describe(gpu, path, "ids");
  const kiln_parameter *added = ids.parameters[1];
  CHECK(ids.isolated && !ids.required_cluster[0]);
  CHECK(!(ids.parameters[0]->flags & (KILN_PARAMETER_CONST | KILN_PARAMETER_READ_ONLY | KILN_PARAMETER_BOOL)));
  CHECK(added->flags & KILN_PARAMETER_CONST && added->flags & KILN_PARAMETER_READ_ONLY);
  CHECK(added->lanes == 3 && added->pointee_bytes == 16 && added->pointee_alignment == 16);

  const kiln_parameter *const *middle = describe(gpu, path, "middle").parameters;
  CHECK(middle[0]->kind == KILN_PARAMETER_IMAGE && middle[0]->flags & KILN_PARAMETER_WRITE_ONLY);
  CHECK(middle[2]->kind == KILN_PARAMETER_SAMPLER);
  CHECK(describe(gpu, path, "layers").parameters[1]->image_kind == KILN_IMAGE_2D_ARRAY);
}

static void cuda(kiln_context gpu, const char *path, size_t long_bytes) {
  const kiln_parameter *const *store = describe(gpu, path, "store").parameters;
  CHECK(store[0]->kind == KILN_PARAMETER_POINTER && store[0]->type == KILN_BF16);
  CHECK(store[1]->kind == KILN_PARAMETER_NUMBER && store[1]->type == KILN_BF16);
  CHECK(describe(gpu, path, "middle").parameters[1]->kind == KILN_PARAMETER_IMAGE);
  const kiln_parameter *const *widen = describe(gpu, path, "widen").parameters;
  CHECK(widen[0]->type == KILN_I64 && widen[1]->bytes == long_bytes);
}

int main(void) {
  kiln_context gpu = open_device();
  opencl_c(gpu, "tests/compat/1.1/opencl-c.kiln");
  if (kiln_context_device(gpu)->features & KILN_FEATURE_CUDA_SOURCE) {
    opencl_c(gpu, "tests/compat/1.1/kernels.cl");
    cuda(gpu, "tests/compat/1.1/cuda.kiln", 4);
    cuda(gpu, "tests/compat/1.1/kernels.cu", sizeof(long));
  }
  return kiln_context_destroy(gpu);
}
