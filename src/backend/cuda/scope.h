/* Makes a context current for the length of a block, and leaves the thread as it was found. */
#ifndef KILN_BACKEND_CUDA_SCOPE_H
#define KILN_BACKEND_CUDA_SCOPE_H

#include <kiln/cuda.h>

#include "backend/backend.h"
#include "backend/loader/loader.h"
#include "base/error.h"

/* `KILN_TRY(cuda_check(cuMemAlloc(...), "allocating memory"))` */
static inline kiln_status cuda_check(CUresult result, const char *doing) {
  if (result == CUDA_SUCCESS) return KILN_OK;
  kiln_status status = cuda_failure(result, doing);
  if (status == KILN_OK) __builtin_unreachable();
  return status;
}

/* After cudaDeviceReset a context keeps its handle, but its old streams and events crash the driver. Only its id tells.
 * `state` holds that id plus 1, or NULL where the driver is too old to have ids. */
HOT bool cuda_context_is_gone(const struct native_context *context) {
  if (!context->state) return false;
  unsigned long long id;
  CUresult result = cuCtxGetId(context->handle, &id);
  return result == CUDA_SUCCESS ? id + 1 != (uintptr_t)context->state : result == CUDA_ERROR_CONTEXT_IS_DESTROYED;
}

struct cuda_scope {
  CUresult result;
  bool pushed, relaxed;
  CUstreamCaptureMode threads_mode;
};

HOT struct cuda_scope cuda_enter_to_queue(const struct native_context *context) {
  if (cuda_context_is_gone(context)) return (struct cuda_scope){.result = CUDA_ERROR_CONTEXT_IS_DESTROYED};
  CUcontext current = NULL;
  if (cuCtxGetCurrent(&current) == CUDA_SUCCESS && current == context->handle)
    return (struct cuda_scope){.result = CUDA_SUCCESS};
  CUresult result = cuCtxPushCurrent(context->handle);
  return (struct cuda_scope){.result = result, .pushed = result == CUDA_SUCCESS};
}

/* Allocating, asking or waiting would spoil a capture of any other stream, unless the thread is in the relaxed mode. */
struct cuda_scope cuda_enter(const struct native_context *context);
struct cuda_scope cuda_enter_to_release(const struct native_context *context);
COLD kiln_status cuda_fail_to_enter(struct native_context *context, CUresult result);

HOT void cuda_leave(struct cuda_scope *scope) {
  CUcontext popped;
  if (scope->relaxed) cuThreadExchangeStreamCaptureMode(&scope->threads_mode);
  if (scope->pushed) cuCtxPopCurrent(&popped);
}

#define CUDA_ENTER_BY_(enter, context)                                \
  CLEANUP(cuda_leave) struct cuda_scope cuda_scope_ = enter(context); \
  if (cuda_scope_.result != CUDA_SUCCESS) return cuda_fail_to_enter(context, cuda_scope_.result)

#define CUDA_ENTER(context) CUDA_ENTER_BY_(cuda_enter, context)

/* A little quicker, for calls that only queue work. */
#define CUDA_ENTER_TO_QUEUE(context) CUDA_ENTER_BY_(cuda_enter_to_queue, context)

/* For functions that release. They return at once if the context has taken everything with it, and else go ahead. */
#define CUDA_ENTER_TO_RELEASE(context)                                                \
  CLEANUP(cuda_leave) struct cuda_scope cuda_scope_ = cuda_enter_to_release(context); \
  if (cuda_scope_.result == CUDA_ERROR_CONTEXT_IS_DESTROYED) return

#endif
