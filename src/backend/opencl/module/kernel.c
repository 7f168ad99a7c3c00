#include <stdlib.h>

#include "backend/opencl/functions.h"
#include "backend/opencl/module/functions.h"
#include "backend/opencl/module/program.h"

static kiln_status create_kernel(const struct native_module *module, const char *name, cl_kernel *out) {
  cl_int code;
  *out = clCreateKernel(module->handle, name, &code);
  return opencl_check(code, "loading a kernel");
}

static void release_kernel(cl_kernel *kernel) {
  if (*kernel) clReleaseKernel(*kernel);
}

static kiln_status read_limit(const struct native_module *module, cl_kernel kernel, cl_kernel_work_group_info limit,
                              void *out, size_t bytes) {
  return opencl_check(clGetKernelWorkGroupInfo(kernel, module->context->device->handle, limit, bytes, out, NULL),
                      "asking for a kernel's limits");
}

kiln_status opencl_kernel_open(struct native_module *module, struct native_kernel *kernel) {
  CLEANUP(release_kernel) cl_kernel handle = NULL;
  KILN_TRY(create_kernel(module, kernel->signature->symbol, &handle));
  size_t threads, multiple;
  KILN_TRY(read_limit(module, handle, CL_KERNEL_WORK_GROUP_SIZE, &threads, sizeof threads));
  KILN_TRY(read_limit(module, handle, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, &multiple, sizeof multiple));
  KILN_TRY(read_limit(module, handle, CL_KERNEL_LOCAL_MEM_SIZE, &kernel->static_shared_bytes, sizeof(cl_ulong)));
  KILN_TRY(read_limit(module, handle, CL_KERNEL_PRIVATE_MEM_SIZE, &kernel->private_bytes, sizeof(cl_ulong)));
  const struct device *device = module->context->device;
  /* Rusticl 22 says 32 even of a kernel that it has compiled for a larger required size, and runs it. */
  const uint32_t *required = kernel->signature->required_block;
  threads = max_u64(threads, (uint64_t)required[0] * required[1] * required[2]);
  kernel->max_block_threads = min_u64(threads, device->record.max_block_threads);
  /* NVIDIA's says 256 of every kernel, and runs any block that the kernel's registers allow. */
  if (is_nvidias_opencl(device)) kernel->hopeful_block_threads = device->record.max_block_threads;
  kernel->block_multiple = multiple;
  kernel->state = calloc(kernel->signature->parameter_count + 1, sizeof(struct last_number));
  if (!kernel->state) return FAIL_NO_MEMORY();
  kernel->handle = handle;
  handle = NULL;
  return KILN_OK;
}

void opencl_kernel_close(struct native_kernel *kernel) {
  clReleaseKernel(kernel->handle);
  free(kernel->state);
}

/* It has a queue of its own, so that it waits for none of the user's work. */
kiln_status run_size_probe(const struct native_module *module, const char *name, uint32_t *sizes, size_t count) {
  CLEANUP(release_kernel) cl_kernel kernel = NULL;
  KILN_TRY(create_kernel(module, name, &kernel));
  const struct native_context *context = module->context;
  size_t one = 1, bytes = count * sizeof *sizes;
  cl_int code;
  cl_command_queue queue = clCreateCommandQueue(context->handle, context->device->handle, 0, &code);
  cl_mem buffer = queue ? clCreateBuffer(context->handle, CL_MEM_WRITE_ONLY, bytes, NULL, &code) : NULL;
  if (code == CL_SUCCESS) code = clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
  if (code == CL_SUCCESS) code = clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, &one, 0, NULL, NULL);
  if (code == CL_SUCCESS) code = clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes, sizes, 0, NULL, NULL);
  if (buffer) clReleaseMemObject(buffer);
  if (queue) clReleaseCommandQueue(queue);
  return opencl_check(code, "measuring the structs that kernels take");
}

kiln_status describe_kernel(const struct native_module *module, const char *name, const struct signature *parsed,
                            struct binary *out) {
  CLEANUP(release_kernel) cl_kernel kernel = NULL;
  KILN_TRY(create_kernel(module, name, &kernel));
  cl_uint count;
  KILN_TRY(
      opencl_check(clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL), "counting parameters"));
  CLEANUP(arena_free) struct arena scratch = {0};
  struct signature signature = {.name = name, .symbol = name};
  if (parsed && !(parsed->traits & TRAIT_UNCHECKED) && parsed->parameter_count == count) signature = *parsed;
  else KILN_TRY(describe_parameters(kernel, count, &scratch, &signature));

  size_t block[3];
  KILN_TRY(read_limit(module, kernel, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, block, sizeof block));
  for (int axis = 0; axis < 3; axis++) signature.required_block[axis] = block[0] ? max_u64(block[axis], 1) : 0;
  return binary_add_kernel(out, &signature);
}

kiln_status read_kernel_names(const struct native_module *module, struct text *out) {
  const char *doing = "listing a program's kernels";
  size_t count, bytes;
  KILN_TRY(opencl_check(clGetProgramInfo(module->handle, CL_PROGRAM_NUM_KERNELS, sizeof count, &count, NULL), doing));
  if (!count) return KILN_OK;
  KILN_TRY(opencl_check(clGetProgramInfo(module->handle, CL_PROGRAM_KERNEL_NAMES, 0, NULL, &bytes), doing));
  if (!text_extend(out, bytes)) return FAIL_NO_MEMORY();
  return opencl_check(clGetProgramInfo(module->handle, CL_PROGRAM_KERNEL_NAMES, bytes, out->data, NULL), doing);
}
