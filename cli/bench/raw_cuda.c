#include "raw.h"

#include <kiln/cuda.h>

static CUcontext context;
static CUstream stream;
static CUgraphExec captured;
static void *pinned;
static int has_pools;

static kiln_status enter(void) { return KILN_CU(cuCtxPushCurrent(context)); }
static void leave(void) { cuCtxPopCurrent(&(CUcontext){0}); }

/* Left alone, the driver's pool gives its memory back at every sync, which would flatter Kiln. */
static kiln_status keep_pool_memory(void) {
  CUdevice device;
  CUmemoryPool pool;
  KILN_TRY(KILN_CU(cuCtxGetDevice(&device)));
  KILN_TRY(KILN_CU(cuDeviceGetAttribute(&has_pools, CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED, device)));
  if (!has_pools) {
    raw_cuda.buffer_calls = "cuMemAlloc, cuMemFree";
    return KILN_OK;
  }
  KILN_TRY(KILN_CU(cuDeviceGetDefaultMemPool(&pool, device)));
  return KILN_CU(cuMemPoolSetAttribute(pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &(cuuint64_t){UINT64_MAX}));
}

static kiln_status open_driver(kiln_context opened) {
  void *native;
  KILN_TRY(kiln_context_native(opened, &native));
  context = native;
  KILN_TRY(enter());
  kiln_status status = KILN_CU(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
  if (status == KILN_OK) status = keep_pool_memory();
  leave();
  return status;
}

static void close_driver(void) {
  if (!stream || enter() != KILN_OK) return;
  if (captured) cuGraphExecDestroy(captured);
  if (pinned) cuMemFreeHost(pinned);
  cuStreamDestroy(stream);
  leave();
}

static kiln_status sync_stream(void) { return KILN_CU(cuStreamSynchronize(stream)); }

static kiln_status allocate(uint64_t bytes, void **memory) {
  CUdeviceptr address;
  KILN_TRY(KILN_CU(cuMemAlloc(&address, bytes)));
  *memory = (void *)address;
  return KILN_OK;
}

static void release(void *memory) {
  if (memory) cuMemFree((CUdeviceptr)memory);
}

static kiln_status allocate_pinned(uint64_t bytes, void **host) {
  KILN_TRY(KILN_CU(cuMemAllocHost(&pinned, bytes)));
  *host = pinned;
  return KILN_OK;
}

/* The copy may return while the last of the data is still on its way, in the default stream. */
static kiln_status upload(void *memory, const void *from, uint64_t bytes) {
  KILN_TRY(KILN_CU(cuMemcpyHtoD((CUdeviceptr)memory, from, bytes)));
  return KILN_CU(cuStreamSynchronize(NULL));
}

static kiln_status download(void *to, void *memory, uint64_t bytes) {
  return KILN_CU(cuMemcpyDtoH(to, (CUdeviceptr)memory, bytes));
}

static kiln_status cycle_buffers(uint64_t bytes, int count) {
  for (int i = 0; i < count; i++) {
    CUdeviceptr address;
    KILN_TRY(has_pools ? KILN_CU(cuMemAllocAsync(&address, bytes, stream)) : KILN_CU(cuMemAlloc(&address, bytes)));
    KILN_TRY(has_pools ? KILN_CU(cuMemFreeAsync(address, stream)) : KILN_CU(cuMemFree(address)));
  }
  return KILN_OK;
}

static kiln_status launch_chain(const struct raw_chain *chain, uint32_t first_addend) {
  uint32_t threads = chain->threads, blocks = threads / chain->block;
  for (uint32_t i = 0; i < chain->length; i++) {
    void *to = chain->arrays[(i + 1) % 2], *from = chain->arrays[i % 2];
    uint32_t addend = first_addend + i;
    void *parameters[] = {&to, &from, &addend, &threads};
    KILN_TRY(KILN_CU(cuLaunchKernel(chain->kernel, blocks, 1, 1, chain->block, 1, 1, 0, stream, parameters, NULL)));
  }
  return KILN_OK;
}

static kiln_status capture_chain(const struct raw_chain *chain) {
  CUgraph graph;
  KILN_TRY(KILN_CU(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_THREAD_LOCAL)));
  kiln_status status = launch_chain(chain, 0);
  KILN_TRY(KILN_CU(cuStreamEndCapture(stream, &graph)));
  if (status == KILN_OK) status = KILN_CU(cuGraphInstantiateWithFlags(&captured, graph, 0));
  cuGraphDestroy(graph);
  return status;
}

static kiln_status replay_chain(void) { return KILN_CU(cuGraphLaunch(captured, stream)); }

struct raw_driver raw_cuda = {.backend = "cuda",
                              .upload_calls = "cuMemcpyHtoD",
                              .download_calls = "cuMemcpyDtoH",
                              .buffer_calls = "cuMemAllocAsync, cuMemFreeAsync",
                              .launch_calls = "cuLaunchKernel",
                              .open = open_driver,
                              .close = close_driver,
                              .enter = enter,
                              .leave = leave,
                              .sync = sync_stream,
                              .allocate = allocate,
                              .release = release,
                              .allocate_pinned = allocate_pinned,
                              .upload = upload,
                              .download = download,
                              .cycle_buffers = cycle_buffers,
                              .launch_chain = launch_chain,
                              .capture_chain = capture_chain,
                              .replay_chain = replay_chain};
