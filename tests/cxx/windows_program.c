/* A user's program for Windows, in C and in C++. windows_headers.py compiles it, and nothing runs it. */
#include <windows.h>

/* GNU's C++ library, unlike Microsoft's, can't be read after min and max are defined. */
#ifdef __cplusplus
#include <cmath>
#include <iterator>
#include <memory>
#include <string>
#include <vector>
#endif

/* <windows.h> defines these with Microsoft's compiler, but not with MinGW's. */
#define small char
#define hyper __int64
#ifndef min
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
#endif

#include <kiln/cuda.h>
#include <kiln/kiln.h>
#include <kiln/nvrtc.h>
#include <kiln/opencl.h>

#ifdef __cplusplus
#include <kiln/kiln.hpp>

#define TYPE_OF(T) kiln::type_of<T>
#else
#define TYPE_OF(T) KILN_TYPE_OF_(*(T *)0)
#define alignof _Alignof
#define static_assert _Static_assert
#endif

static_assert(TYPE_OF(long) == KILN_I32 && TYPE_OF(DWORD) == KILN_U32, "long has 32 bits");
static_assert(TYPE_OF(int64_t) == KILN_I64 && TYPE_OF(size_t) == KILN_U64, "long long has 64 bits");
static_assert(sizeof(cl_long) == 8 && sizeof(cl_mem_flags) == 8 && sizeof(CUdeviceptr) == 8, "the vendors' widths");
static_assert(alignof(cl_float4) == 16 && alignof(cl_long16) == 128, "vectors are aligned as a kernel's are");
static_assert(alignof(CUtensorMap) == 128, "the driver's alignment");

kiln_status use_raw_apis(void) {
  const cl_float4 limits = {{CL_INFINITY, CL_NAN, CL_FLT_MAX, CL_HUGE_VALF}};
  int major, minor;
  KILN_TRY(KILN_CU(cuMemsetD8Async(0, 0, 4, CU_STREAM_LEGACY)));
  KILN_TRY(KILN_NVRTC(nvrtcVersion(&major, &minor)));
  return KILN_CL(clSetKernelArg(NULL, 0, sizeof limits.x, &limits.x));
}

#ifdef __cplusplus
void use_classes(const kiln::context &context, kiln::kernel kernel, DWORD count) {
  std::string name;
  kiln::check(KILN_NVRTC(nvrtcGetTypeName<int64_t>(&name)));
  const kiln::buffer<long> values(context, count);
  const kiln::image picture(context, 4, 4);
  context.stream().launch(kernel, kiln_threads(count), values, picture, count, -1L, 2.0);
  kiln::sort(context.stream(), values);
  auto work = [](void *, void *const *) { return KILN_OK; };
  context.stream().add_native(work, {values});
}
#else
kiln_status use_macros(kiln_context context, kiln_kernel kernel, const long *host, DWORD count) {
  const kiln_stream stream = kiln_context_stream(context);
  kiln_buffer values;
  KILN_TRY(KILN_ALLOC(context, long, count, &values));
  KILN_TRY(KILN_UPLOAD(stream, values, 0, host, count));
  KILN_TRY(KILN_LAUNCH(stream, kernel, kiln_threads(count), values, count, -1L, 2.0));
  return kiln_sort(stream, values, count, KILN_SORT_DESC(.flags = KILN_SORT_DESCENDING));
}
#endif
