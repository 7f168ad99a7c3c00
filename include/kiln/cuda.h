/* The CUDA driver API and its profiler calls under their usual names, with no SDK. The driver is loaded on first use.
 *
 * With no driver a call returns CUDA_ERROR_NO_DEVICE, and a call that the driver is too old for returns
 * CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER; kiln_error_message() then says what is missing.
 *
 * Plain names have their CUDA 12 signatures, and always will. Define these before including this header:
 *   KILN_CUDA_13                         plain names get their CUDA 13 signatures
 *   CUDA_API_PER_THREAD_DEFAULT_STREAM   as with NVIDIA's header
 * NVIDIA's own <cuda.h>, of version 12.0 or later, may be included before or after this one. */
#ifndef KILN_CUDA_H
#define KILN_CUDA_H

#include <kiln/api/status.h>

#ifdef CUDA_VERSION
#define KILN_CU_VENDOR_HEADER_
#define KILN_CU_DECLARE_(version) (CUDA_VERSION >= (version))
#else
#define KILN_CU_DECLARE_(version) 1
/* Programs test this to choose between signatures, so it follows the plain names. */
#ifdef KILN_CUDA_13
#define CUDA_VERSION 13000
#else
#define CUDA_VERSION 12090
#endif
#endif

#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define KILN_CU_STREAM_(symbol, per_thread_suffix) symbol##per_thread_suffix
#else
#define KILN_CU_STREAM_(symbol, per_thread_suffix) symbol
#endif

#include <kiln/generated/cuda_types.h>

#include <kiln/generated/cuda_calls.h>

/* A call's result as a status, for KILN_TRY and KILN_MUST. A failure becomes this thread's last error, with the call's
 * text, its place, and the code's name and description; kiln_error_native() gives the code. */
#define KILN_CU(...) kiln_cu_check_((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)

/* The same for cuStreamQuery and cuEventQuery, where CUDA_ERROR_NOT_READY is an answer rather than a failure: it gives
 * KILN_OK with 0 in the int that `done` points to. Finished work gives 1. */
#define KILN_CU_QUERY(call, done) kiln_cu_query_((call), (done), #call, __FILE__, __LINE__)

/* "CUDA_ERROR_INVALID_VALUE", with or without a driver. An unknown code gives "CUDA error 1234", which lasts until this
 * thread next asks for the name of an unknown code. */
KILN_API const char *kiln_cu_error_name(int code);

/* What KILN_CU does, for wrappers that pass on their own caller's place. `call` and `file` may be NULL. */
KILN_API kiln_status kiln_cu_status(int code, const char *call, const char *file, int line);

static inline kiln_status kiln_cu_check_(CUresult code, const char *call, const char *file, int line) {
  return code == CUDA_SUCCESS ? KILN_OK : kiln_cu_status(code, call, file, line);
}

static inline kiln_status kiln_cu_query_(CUresult code, int *done, const char *call, const char *file, int line) {
  *done = code == CUDA_SUCCESS;
  return code == CUDA_ERROR_NOT_READY ? KILN_OK : kiln_cu_check_(code, call, file, line);
}

#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
/* The driver has no per-thread symbol for this call: a flag makes the choice. */
static inline CUresult kiln_cu_per_thread_address_(const char *symbol, void **function, int version, cuuint64_t flags,
                                                   CUdriverProcAddressQueryResult *found) {
  if (!(flags & CU_GET_PROC_ADDRESS_LEGACY_STREAM)) flags |= CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM;
  return kiln_cuGetProcAddress_v2(symbol, function, version, flags, found);
}
#undef cuGetProcAddress
#undef cuGetProcAddress_v2
#define cuGetProcAddress kiln_cu_per_thread_address_
#define cuGetProcAddress_v2 kiln_cu_per_thread_address_
#endif

#endif
