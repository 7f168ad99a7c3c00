/* The everyday driver calls under their plain names, on a real GPU. */
#include <stdio.h>
#include <unistd.h>

#include <kiln/cuda.h>

#include "test.h"

#define assert_cu(...) assert_ok(KILN_CU(__VA_ARGS__))

enum { BLOCK = 64, COUNT = 4 * BLOCK, BYTES = COUNT * sizeof(uint32_t), LOG_BYTES = 4096 };

#define PTX_START ".version 7.0\n.target sm_52\n.address_size 64\n"

/* ramp(out, step): out[i] = i * step + base, where `base` is a global that starts as 7. */
#define RAMP(find_base)                                                                                             \
  ".visible .entry ramp(.param .u64 out, .param .u32 step)"                                                         \
  "{ .reg .u32 i, block, width, s, b; .reg .u64 p, offset;"                                                         \
  "  mov.u32 i, %tid.x; mov.u32 block, %ctaid.x;"                                                                   \
  "  mov.u32 width, %ntid.x; mad.lo.u32 i, block, width, i;"                                                        \
  "  ld.param.u64 p, [out]; ld.param.u32 s, [step];" find_base "  mul.wide.u32 offset, i, 4; add.u64 p, p, offset;" \
  "  mad.lo.u32 i, i, s, b; st.u32 [p], i; ret; }\n"

static const char ramp_ptx[] = PTX_START ".visible .global .u32 base = 7;\n" RAMP("ld.global.u32 b, [base];");

/* The same in two parts, with a function that gives 42. */
static const char caller_ptx[] = PTX_START ".extern .func (.param .u32 result) get_base();\n" RAMP(
    "{ .param .u32 result; call (result), get_base, (); ld.param.u32 b, [result]; }");
static const char callee_ptx[] =
    PTX_START ".visible .func (.param .u32 result) get_base() { st.param.u32 [result], 42; ret; }\n";

static CUdevice device;
static CUcontext context;
static CUdeviceptr memory; /* BYTES of it */

static int open_context(void **state) {
  (void)state;
  return cuDeviceGet(&device, 0) || cuCtxCreate(&context, 0, device) || cuMemAlloc(&memory, BYTES);
}

static int close_context(void **state) {
  (void)state;
  return cuMemFree(memory) || cuCtxDestroy(context);
}

static void assert_ramp(CUdeviceptr at, uint32_t step, uint32_t base) {
  uint32_t values[COUNT];
  assert_cu(cuCtxSynchronize());
  assert_cu(cuMemcpyDtoH(values, at, BYTES));
  for (uint32_t i = 0; i < COUNT; i++) assert_int_equal(values[i], i * step + base);
}

static CUfunction find_ramp(CUmodule module) {
  CUfunction ramp;
  assert_cu(cuModuleGetFunction(&ramp, module, "ramp"));
  return ramp;
}

static CUresult launch_ramp(CUfunction ramp, uint32_t step, unsigned shared_bytes, CUstream stream) {
  return cuLaunchKernel(ramp, COUNT / BLOCK, 1, 1, BLOCK, 1, 1, shared_bytes, stream, (void *[]){&memory, &step}, NULL);
}

static void run_and_unload(CUmodule module, uint32_t step, uint32_t base) {
  assert_cu(launch_ramp(find_ramp(module), step, 0, NULL));
  assert_ramp(memory, step, base);
  assert_cu(cuModuleUnload(module));
}

static CUmodule load_ramp(void) {
  CUmodule module;
  assert_cu(cuModuleLoadData(&module, ramp_ptx));
  return module;
}

static void write_temporary(char *path, const char *text) {
  int file = mkstemp(path);
  assert_int_equal(write(file, text, strlen(text)), strlen(text));
  close(file);
}

static int attribute(CUdevice_attribute which) {
  int value = -1;
  assert_cu(cuDeviceGetAttribute(&value, which, device));
  return value;
}

static CUcontext current_context(void) {
  CUcontext current;
  assert_cu(cuCtxGetCurrent(&current));
  return current;
}

TEST(version_and_errors) {
  int version = 0;
  assert_cu(cuDriverGetVersion(&version));
  assert_in_range(version, 11040, 99990);

  const char *text;
  assert_cu(cuGetErrorName(CUDA_ERROR_OUT_OF_MEMORY, &text));
  assert_string_equal(text, "CUDA_ERROR_OUT_OF_MEMORY");
  assert_cu(cuGetErrorString(CUDA_ERROR_INVALID_VALUE, &text));
  assert_string_equal(text, "invalid argument");

  CUdeviceptr pointer;
  assert_fails(KILN_CU(cuMemAlloc(&pointer, 1ULL << 50)), KILN_ERROR_OUT_OF_MEMORY, "cuMemAlloc(&pointer, 1ULL << 50)");
  assert_int_equal(kiln_error_native(), CUDA_ERROR_OUT_OF_MEMORY);
}

TEST(devices) {
  int count = 0, major = 0, minor = -1;
  CUdevice past_the_end;
  assert_cu(cuDeviceGetCount(&count));
  assert_true(count >= 1);
  assert_int_equal(cuDeviceGet(&past_the_end, count), CUDA_ERROR_INVALID_DEVICE);

  char name[256] = "";
  assert_cu(cuDeviceGetName(name, sizeof name, device));
  assert_in_range(strlen(name), 3, sizeof name - 1);

  assert_cu(cuDeviceComputeCapability(&major, &minor, device));
  assert_int_equal(major, attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR));
  assert_int_equal(minor, attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR));
  assert_int_equal(attribute(CU_DEVICE_ATTRIBUTE_WARP_SIZE), 32);

  /* The first versions of these calls would write only the lower halves. */
  size_t device_bytes = SIZE_MAX, free_bytes = SIZE_MAX, total_bytes = SIZE_MAX;
  assert_cu(cuDeviceTotalMem(&device_bytes, device));
  assert_cu(cuMemGetInfo(&free_bytes, &total_bytes));
  assert_in_range(device_bytes, 1ULL << 28, 1ULL << 44);
  assert_int_equal(total_bytes, device_bytes);
  assert_in_range(free_bytes, 1, total_bytes - 1);
}

TEST(contexts) {
  CUcontext second, popped, attached;
  assert_cu(cuCtxCreate(&second, CU_CTX_SCHED_YIELD, device));
  assert_ptr_equal(current_context(), second);
  unsigned flags;
  assert_cu(cuCtxGetFlags(&flags));
  assert_int_equal(flags & CU_CTX_SCHED_MASK, CU_CTX_SCHED_YIELD);

  CUfunc_cache preference;
  assert_cu(cuCtxSetCacheConfig(CU_FUNC_CACHE_PREFER_L1));
  assert_cu(cuCtxGetCacheConfig(&preference));
  assert_int_equal(preference, CU_FUNC_CACHE_PREFER_L1);

  assert_cu(cuCtxPopCurrent(&popped));
  assert_ptr_equal(popped, second);
  assert_ptr_equal(current_context(), context);
  assert_cu(cuCtxPushCurrent(second));

  assert_cu(cuCtxAttach(&attached, 0));
  assert_ptr_equal(attached, second);
  assert_cu(cuCtxDetach(attached));
  assert_cu(cuCtxSynchronize());

  assert_cu(cuCtxDestroy(second));
  assert_ptr_equal(current_context(), context);
}

TEST(memory_and_copies) {
  assert_cu(cuMemsetD8(memory, 0x5a, BYTES));
  assert_ramp(memory, 0, 0x5a5a5a5a);
  assert_cu(cuMemsetD32(memory, 0x01020304, COUNT));
  assert_ramp(memory, 0, 0x01020304);

  uint32_t values[COUNT];
  for (uint32_t i = 0; i < COUNT; i++) values[i] = 3 * i + 1;
  CUdeviceptr second;
  assert_cu(cuMemAlloc(&second, BYTES));
  assert_cu(cuMemcpyHtoD(memory, values, BYTES));
  assert_cu(cuMemcpyDtoD(second, memory, BYTES));
  assert_ramp(second, 3, 1);
  assert_cu(cuMemFree(second));
  assert_int_equal(cuMemFree(second), CUDA_ERROR_INVALID_VALUE);
}

TEST(streams_and_events) {
  uint32_t *pinned;
  CUdeviceptr second;
  CUstream stream;
  CUevent start, end;
  assert_cu(cuMemAllocHost((void **)&pinned, 2 * sizeof(uint32_t[COUNT])));
  assert_cu(cuMemAlloc(&second, BYTES));
  assert_cu(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
  assert_cu(cuEventCreate(&start, CU_EVENT_DEFAULT));
  assert_cu(cuEventCreate(&end, CU_EVENT_DEFAULT));
  for (uint32_t i = 0; i < COUNT; i++) pinned[i] = 5 * i + 2;

  assert_cu(cuEventRecord(start, stream));
  assert_cu(cuMemcpyHtoDAsync(memory, pinned, BYTES, stream));
  assert_cu(cuMemcpyDtoDAsync(second, memory, BYTES, stream));
  assert_cu(cuEventRecord(end, stream));
  assert_cu(cuMemcpyDtoHAsync(pinned + COUNT, second, BYTES, stream));
  assert_cu(cuEventSynchronize(end));
  float milliseconds = -1;
  assert_cu(cuEventElapsedTime(&milliseconds, start, end));
  assert_true(milliseconds > 0);

  int done = 0;
  assert_cu(cuStreamSynchronize(stream));
  assert_ok(KILN_CU_QUERY(cuStreamQuery(stream), &done));
  assert_true(done);
  for (uint32_t i = 0; i < COUNT; i++) assert_int_equal(pinned[COUNT + i], 5 * i + 2);

  assert_cu(cuEventDestroy(start));
  assert_cu(cuEventDestroy(end));
  assert_cu(cuStreamDestroy(stream));
  assert_cu(cuMemFree(second));
  assert_cu(cuMemFreeHost(pinned));
}

TEST(modules) {
  CUmodule module = load_ramp();
  CUfunction missing;
  assert_fails(KILN_CU(cuModuleGetFunction(&missing, module, "missing")), KILN_ERROR_NOT_FOUND, "CUDA_ERROR_NOT_FOUND");

  CUdeviceptr base;
  size_t bytes = SIZE_MAX;
  assert_cu(cuModuleGetGlobal(&base, &bytes, module, "base"));
  assert_int_equal(bytes, sizeof(uint32_t));
  assert_cu(cuMemsetD32(base, 100, 1));
  run_and_unload(module, 2, 100);

  char path[] = "/tmp/kiln-raw-XXXXXX";
  write_temporary(path, ramp_ptx);
  CUresult loaded = cuModuleLoad(&module, path);
  unlink(path);
  assert_cu(loaded);
  run_and_unload(module, 3, 7);
}

static CUresult load_with_logs(CUmodule *module, const char *ptx, char *information, char *errors) {
  CUjit_option options[] = {CU_JIT_INFO_LOG_BUFFER, CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES, CU_JIT_ERROR_LOG_BUFFER,
                            CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, CU_JIT_LOG_VERBOSE};
  void *values[] = {information, (void *)LOG_BYTES, errors, (void *)LOG_BYTES, (void *)1};
  return cuModuleLoadDataEx(module, ptx, sizeof options / sizeof *options, options, values);
}

TEST(jit_options_and_logs) {
  CUmodule module;
  char information[LOG_BYTES] = "", errors[LOG_BYTES] = "";
  assert_cu(load_with_logs(&module, ramp_ptx, information, errors));
  assert_contains(information, "registers");
  assert_string_equal(errors, "");
  run_and_unload(module, 4, 7);

  assert_int_equal(load_with_logs(&module, PTX_START RAMP("ld.global.u32 b, [nowhere];"), information, errors),
                   CUDA_ERROR_INVALID_PTX);
  assert_contains(errors, "nowhere");
}

TEST(linking) {
  CUlinkState link;
  assert_cu(cuLinkCreate(0, NULL, NULL, &link));
  assert_cu(cuLinkAddData(link, CU_JIT_INPUT_PTX, (void *)caller_ptx, sizeof caller_ptx, "caller", 0, NULL, NULL));
  char path[] = "/tmp/kiln-raw-XXXXXX";
  write_temporary(path, callee_ptx);
  CUresult added = cuLinkAddFile(link, CU_JIT_INPUT_PTX, path, 0, NULL, NULL);
  unlink(path);
  assert_cu(added);

  void *cubin;
  size_t bytes = 0;
  assert_cu(cuLinkComplete(link, &cubin, &bytes));
  assert_true(bytes > 64);
  assert_memory_equal(cubin, "\177ELF", 4);
  CUmodule module;
  assert_cu(cuModuleLoadData(&module, cubin));
  assert_cu(cuLinkDestroy(link));
  run_and_unload(module, 5, 42);
}

TEST(function_attributes) {
  CUmodule module = load_ramp();
  CUfunction ramp = find_ramp(module);
  int value = 0;
  assert_cu(cuFuncGetAttribute(&value, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, ramp));
  assert_int_equal(value, attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK));

  assert_cu(cuFuncSetAttribute(ramp, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 1024));
  assert_cu(cuFuncGetAttribute(&value, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, ramp));
  assert_int_equal(value, 1024);
  assert_int_equal(launch_ramp(ramp, 6, 2048, NULL), CUDA_ERROR_INVALID_VALUE);
  run_and_unload(module, 6, 7);
}

TEST(old_launch_calls) {
  CUmodule module = load_ramp();
  CUfunction ramp = find_ramp(module);
  assert_cu(cuFuncSetBlockShape(ramp, BLOCK, 1, 1));
  assert_cu(cuParamSetv(ramp, 0, &memory, sizeof memory));
  assert_cu(cuParamSeti(ramp, sizeof memory, 8));
  assert_cu(cuParamSetSize(ramp, sizeof memory + sizeof(uint32_t)));
  assert_cu(cuLaunchGrid(ramp, COUNT / BLOCK, 1));
  assert_ramp(memory, 8, 7);

  CUstream stream;
  assert_cu(cuStreamCreate(&stream, CU_STREAM_DEFAULT));
  assert_cu(cuParamSeti(ramp, sizeof memory, 9));
  assert_cu(cuLaunchGridAsync(ramp, COUNT / BLOCK, 1, stream));
  assert_ramp(memory, 9, 7);
  assert_cu(cuStreamDestroy(stream));
  assert_cu(cuModuleUnload(module));
}

TEST(profiler) {
  assert_cu(cuProfilerStart());
  run_and_unload(load_ramp(), 10, 7);
  assert_cu(cuProfilerStop());
}

int main(void) {
  setenv("CUDA_CACHE_DISABLE", "1", 1); /* a module from the driver's cache has no log */
  kiln_status status = KILN_CU(cuInit(0));
  if (status != KILN_OK) {
    printf("%s%s\n", status == KILN_ERROR_NO_DEVICE ? "skipped: " : "", kiln_error_message());
    return status == KILN_ERROR_NO_DEVICE ? EXIT_SKIPPED : 1;
  }
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(version_and_errors),
      cmocka_unit_test(devices),
      cmocka_unit_test(contexts),
      cmocka_unit_test(memory_and_copies),
      cmocka_unit_test(streams_and_events),
      cmocka_unit_test(modules),
      cmocka_unit_test(jit_options_and_logs),
      cmocka_unit_test(linking),
      cmocka_unit_test(function_attributes),
      cmocka_unit_test(old_launch_calls),
      cmocka_unit_test(profiler),
  };
  return cmocka_run_group_tests(tests, open_context, close_context);
}
