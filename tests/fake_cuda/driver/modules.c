/* Modules, functions and launches. */
#include <stdio.h>

#include "internal.h"

struct module {
  struct object object;
  struct image image;
};

static void free_image(struct image *image) {
  for (size_t i = 0; i < image->count; i++) {
    if (image->symbols[i].address) allocation_destroy(GLOBAL, image->symbols[i].address);
    free(image->symbols[i].name);
  }
  free(image->symbols);
  *image = (struct image){0};
}

static CUresult place_globals(struct image *image) {
  for (struct symbol *global = image->symbols; global && global < image->symbols + image->count; global++) {
    if (global->is_kernel) continue;
    TRY(allocation_create(GLOBAL, global->bytes, NULL, &global->address));
    char *storage = allocation_at(global->address)->storage;
    if (global->initial) memcpy(storage, global->initial, global->bytes);
    else memset(storage, 0, global->bytes);
  }
  return CUDA_SUCCESS;
}

static CUresult load_module(CUmodule *out, const void *bytes) {
  struct image image = {0};
  CUresult result = image_read(bytes, &image);
  if (result == CUDA_SUCCESS) result = place_globals(&image);
  if (result != CUDA_SUCCESS) {
    free_image(&image);
    return result;
  }
  struct module *module = object_create(MODULE, sizeof *module, &current_context()->object);
  module->image = image;
  *out = module->object.handle;
  return CUDA_SUCCESS;
}

CALL(cuModuleLoadData, CUmodule *out, const void *bytes) {
  ENTER(NEEDS_CONTEXT);
  return load_module(out, bytes);
}

/* Its logs stay empty. */
CALL(cuModuleLoadDataEx, CUmodule *out, const void *bytes, unsigned count, CUjit_option *options, void **values) {
  ENTER(NEEDS_CONTEXT);
  REQUIRE(!count || (options && values), INVALID_VALUE);
  return load_module(out, bytes);
}

CALL(cuModuleUnload, CUmodule handle) {
  ENTER_TO_RELEASE(NEEDS_CONTEXT);
  FIND(module, module, MODULE, handle);
  object_destroy(&module->object);
  free_image(&module->image);
  return call.injected;
}

static struct symbol *find_symbol(const struct module *module, const char *name, bool is_kernel) {
  for (size_t i = 0; i < module->image.count; i++) {
    struct symbol *symbol = &module->image.symbols[i];
    if (symbol->is_kernel == is_kernel && strcmp(symbol->name, name) == 0) return symbol;
  }
  return NULL;
}

CALL(cuModuleGetFunction, CUfunction *out, CUmodule handle, const char *name) {
  ENTER(NEEDS_CONTEXT);
  FIND(module, module, MODULE, handle);
  struct symbol *kernel = find_symbol(module, name, true);
  if (!kernel) return CUDA_ERROR_NOT_FOUND;
  if (!kernel->function) {
    kernel->function = object_create(FUNCTION, sizeof *kernel->function, &module->object);
    kernel->function->symbol = kernel;
    kernel->function->context = (struct context *)module->object.owner;
    kernel->function->max_dynamic_shared = DEFAULT_SHARED - (int)kernel->bytes;
  }
  *out = kernel->function->object.handle;
  return CUDA_SUCCESS;
}

CALL(cuModuleGetGlobal_v2, CUdeviceptr *address, size_t *bytes, CUmodule handle, const char *name) {
  ENTER(NEEDS_CONTEXT);
  FIND(module, module, MODULE, handle);
  const struct symbol *global = find_symbol(module, name, false);
  if (!global) return CUDA_ERROR_NOT_FOUND;
  if (address) *address = global->address;
  if (bytes) *bytes = global->bytes;
  return CUDA_SUCCESS;
}

CALL(cuFuncGetAttribute, int *out, CUfunction_attribute attribute, CUfunction handle) {
  ENTER_FUNCTION(function, handle);
  const int values[CU_FUNC_ATTRIBUTE_MAX] = {
      [CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK] = (int)function->symbol->max_threads,
      [CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES] = (int)function->symbol->bytes,
      [CU_FUNC_ATTRIBUTE_NUM_REGS] = 32,
      [CU_FUNC_ATTRIBUTE_PTX_VERSION] = settings.architecture,
      [CU_FUNC_ATTRIBUTE_BINARY_VERSION] = settings.architecture,
      [CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES] = function->max_dynamic_shared,
  };
  REQUIRE(attribute < CU_FUNC_ATTRIBUTE_MAX, INVALID_VALUE);
  *out = values[attribute];
  return CUDA_SUCCESS;
}

CALL(cuFuncSetAttribute, CUfunction handle, CUfunction_attribute attribute, int value) {
  ENTER_FUNCTION(function, handle);
  if (attribute == CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT) return CUDA_SUCCESS;
  REQUIRE(attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, INVALID_VALUE);
  REQUIRE(value >= 0 && value + function->symbol->bytes <= MAX_SHARED, INVALID_VALUE);
  function->max_dynamic_shared = value;
  return CUDA_SUCCESS;
}

CALL(cuFuncSetCacheConfig, CUfunction handle, CUfunc_cache preference) {
  ENTER_FUNCTION(function, handle);
  REQUIRE(preference <= CU_FUNC_CACHE_PREFER_EQUAL, INVALID_VALUE);
  return CUDA_SUCCESS;
}

static int resident_blocks(const struct function *function, unsigned threads, size_t dynamic_shared) {
  if (threads > function->symbol->max_threads || dynamic_shared > (size_t)function->max_dynamic_shared) return 0;
  size_t by_threads = 2 * MAX_BLOCK_THREADS / (threads < 64 ? 64 : threads);
  size_t by_shared = (MAX_SHARED + 1024) / (function->symbol->bytes + dynamic_shared + 1024);
  return (int)(by_threads < by_shared ? by_threads : by_shared);
}

CALL(cuOccupancyMaxActiveBlocksPerMultiprocessor, int *out, CUfunction handle, int threads, size_t dynamic_shared) {
  ENTER_FUNCTION(function, handle);
  REQUIRE(threads > 0, INVALID_VALUE);
  *out = resident_blocks(function, threads, dynamic_shared);
  return CUDA_SUCCESS;
}

CALL(cuOccupancyMaxPotentialBlockSize, int *blocks, int *threads, CUfunction handle, CUoccupancyB2DSize shared_for,
     size_t dynamic_shared, int limit) {
  ENTER_FUNCTION(function, handle);
  int most = (int)function->symbol->max_threads;
  *threads = limit && limit < most ? limit : most;
  *blocks = MULTIPROCESSORS * resident_blocks(function, *threads, shared_for ? shared_for(*threads) : dynamic_shared);
  return CUDA_SUCCESS;
}

/* ---- Launches ---- */

static struct fake_launch launches[FAKE_LAUNCHES_KEPT];
static uint64_t launch_count;

bool recorded_launch(unsigned age, struct fake_launch *out) {
  if (age >= launch_count || age >= FAKE_LAUNCHES_KEPT) return false;
  *out = launches[(launch_count - 1 - age) % FAKE_LAUNCHES_KEPT];
  return true;
}

/* They come as one pointer each, or packed in a buffer that `extra` names. */
static CUresult copy_arguments(const struct symbol *kernel, void **each, void **extra, struct fake_launch *out) {
  const char *packed = NULL;
  size_t packed_bytes = 0;
  REQUIRE(!each || !extra, INVALID_VALUE);
  for (; extra && *extra != CU_LAUNCH_PARAM_END; extra += 2) {
    if (*extra == CU_LAUNCH_PARAM_BUFFER_POINTER) packed = extra[1];
    if (*extra == CU_LAUNCH_PARAM_BUFFER_SIZE) packed_bytes = *(size_t *)extra[1];
  }
  out->argument_count = kernel->parameter_count;
  for (unsigned i = 0; i < kernel->parameter_count; i++) {
    size_t offset = kernel->parameters[i].offset, bytes = kernel->parameters[i].bytes;
    REQUIRE(each ? each[i] != NULL : packed && offset + bytes <= packed_bytes, INVALID_VALUE);
    out->offsets[i] = offset;
    if (offset + bytes <= sizeof out->arguments)
      memcpy(out->arguments + offset, each ? each[i] : packed + offset, bytes);
  }
  return CUDA_SUCCESS;
}

CUresult plan_launch(const CUDA_KERNEL_NODE_PARAMS_v1 *given, struct fake_launch *out) {
  FIND(function, function, FUNCTION, given->func);
  *out = (struct fake_launch){.context = function->context->object.handle,
                              .grid = {given->gridDimX, given->gridDimY, given->gridDimZ},
                              .block = {given->blockDimX, given->blockDimY, given->blockDimZ},
                              .shared_bytes = given->sharedMemBytes};
  snprintf(out->kernel, sizeof out->kernel, "%s", function->symbol->name);
  const unsigned *grid = out->grid, *block = out->block;
  REQUIRE(grid[0] && grid[1] && grid[2] && block[0] && block[1] && block[2], INVALID_VALUE);
  REQUIRE(grid[0] <= INT32_MAX && grid[1] <= UINT16_MAX && grid[2] <= UINT16_MAX, INVALID_VALUE);
  REQUIRE(block[2] <= 64 && (double)block[0] * block[1] * block[2] <= function->symbol->max_threads, INVALID_VALUE);
  REQUIRE(out->shared_bytes <= (unsigned)function->max_dynamic_shared, INVALID_VALUE);
  return copy_arguments(function->symbol, given->kernelParams, given->extra, out);
}

void submit_launch(struct stream *stream, const struct fake_launch *launch) {
  struct fake_launch *record = &launches[launch_count++ % FAKE_LAUNCHES_KEPT];
  *record = *launch;
  record->stream = stream->object.handle;
  stream_submit(stream, (struct work){0});
}

CUresult launch_now(const CUDA_KERNEL_NODE_PARAMS_v1 *parameters, CUstream handle, bool cooperative, bool early) {
  struct stream *stream;
  struct fake_launch launch;
  TRY(stream_find(handle, &stream));
  TRY(plan_launch(parameters, &launch));
  FIND(function, function, FUNCTION, parameters->func);
  REQUIRE(function->context == stream->context, INVALID_HANDLE);
  if (cooperative) {
    int room = MULTIPROCESSORS *
               resident_blocks(function, launch.block[0] * launch.block[1] * launch.block[2], launch.shared_bytes);
    if ((double)launch.grid[0] * launch.grid[1] * launch.grid[2] > room) return CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE;
  }
  launch.cooperative = cooperative;
  launch.early = early;
  submit_launch(stream, &launch);
  return CUDA_SUCCESS;
}

CALL(cuLaunchKernel, CUfunction function, unsigned x, unsigned y, unsigned z, unsigned block_x, unsigned block_y,
     unsigned block_z, unsigned shared_bytes, CUstream stream, void **arguments, void **extra) {
  ENTER(NEEDS_CONTEXT);
  CUDA_KERNEL_NODE_PARAMS_v1 launch = {function, x, y, z, block_x, block_y, block_z, shared_bytes, arguments, extra};
  return launch_now(&launch, stream, false, false);
}

CALL(cuLaunchCooperativeKernel, CUfunction function, unsigned x, unsigned y, unsigned z, unsigned block_x,
     unsigned block_y, unsigned block_z, unsigned shared_bytes, CUstream stream, void **arguments) {
  ENTER(NEEDS_CONTEXT);
  CUDA_KERNEL_NODE_PARAMS_v1 launch = {function, x, y, z, block_x, block_y, block_z, shared_bytes, arguments, NULL};
  return launch_now(&launch, stream, true, false);
}
