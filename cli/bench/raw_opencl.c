#include "raw.h"

#include <kiln/opencl.h>

static cl_context context;
static cl_command_queue queue;
static cl_mem pinned_buffer;
static void *pinned;

/* OpenCL has no current context. */
static kiln_status enter(void) { return KILN_OK; }
static void leave(void) {}

static kiln_status open_driver(kiln_context opened) {
  void *native_context, *device;
  KILN_TRY(kiln_context_native(opened, &native_context));
  KILN_TRY(kiln_device_native(kiln_context_device(opened), &device));
  context = native_context;
  cl_int result;
  queue = clCreateCommandQueue(context, device, 0, &result);
  return KILN_CL(result);
}

static void release(void *memory) {
  if (memory) clReleaseMemObject(memory);
}

static void close_driver(void) {
  if (!queue) return;
  if (pinned) clEnqueueUnmapMemObject(queue, pinned_buffer, pinned, 0, NULL, NULL);
  clFinish(queue);
  release(pinned_buffer);
  clReleaseCommandQueue(queue);
}

static kiln_status sync_queue(void) { return KILN_CL(clFinish(queue)); }

static kiln_status allocate(uint64_t bytes, void **memory) {
  cl_int result;
  *memory = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, NULL, &result);
  return KILN_CL(result);
}

/* A mapped buffer of the driver's own host memory is how OpenCL pins. */
static kiln_status allocate_pinned(uint64_t bytes, void **host) {
  cl_int result;
  pinned_buffer = clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes, NULL, &result);
  KILN_TRY(KILN_CL(result));
  *host = pinned =
      clEnqueueMapBuffer(queue, pinned_buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0, NULL, NULL, &result);
  return KILN_CL(result);
}

/* A blocking write promises only that `from` may be reused. */
static kiln_status upload(void *memory, const void *from, uint64_t bytes) {
  KILN_TRY(KILN_CL(clEnqueueWriteBuffer(queue, memory, CL_TRUE, 0, bytes, from, 0, NULL, NULL)));
  return sync_queue();
}

static kiln_status download(void *to, void *memory, uint64_t bytes) {
  return KILN_CL(clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, bytes, to, 0, NULL, NULL));
}

static kiln_status cycle_buffers(uint64_t bytes, int count) {
  for (int i = 0; i < count; i++) {
    void *memory;
    KILN_TRY(allocate(bytes, &memory));
    release(memory);
  }
  return KILN_OK;
}

static kiln_status launch_chain(const struct raw_chain *chain, uint32_t first_addend) {
  size_t threads = chain->threads, block = chain->block;
  KILN_TRY(KILN_CL(clSetKernelArg(chain->kernel, 3, sizeof chain->threads, &chain->threads)));
  for (uint32_t i = 0; i < chain->length; i++) {
    uint32_t addend = first_addend + i;
    KILN_TRY(KILN_CL(clSetKernelArg(chain->kernel, 0, sizeof(cl_mem), &chain->arrays[(i + 1) % 2])));
    KILN_TRY(KILN_CL(clSetKernelArg(chain->kernel, 1, sizeof(cl_mem), &chain->arrays[i % 2])));
    KILN_TRY(KILN_CL(clSetKernelArg(chain->kernel, 2, sizeof addend, &addend)));
    KILN_TRY(KILN_CL(clEnqueueNDRangeKernel(queue, chain->kernel, 1, NULL, &threads, &block, 0, NULL, NULL)));
  }
  return KILN_OK;
}

struct raw_driver raw_opencl = {.backend = "opencl",
                                .upload_calls = "clEnqueueWriteBuffer",
                                .download_calls = "clEnqueueReadBuffer",
                                .buffer_calls = "clCreateBuffer, clReleaseMemObject",
                                .launch_calls = "clEnqueueNDRangeKernel",
                                .open = open_driver,
                                .close = close_driver,
                                .enter = enter,
                                .leave = leave,
                                .sync = sync_queue,
                                .allocate = allocate,
                                .release = release,
                                .allocate_pinned = allocate_pinned,
                                .upload = upload,
                                .download = download,
                                .cycle_buffers = cycle_buffers,
                                .launch_chain = launch_chain};
