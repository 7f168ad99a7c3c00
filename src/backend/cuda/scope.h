/* Makes a context current for the length of a block, and leaves the thread as it was found. */
#ifndef KILN_BACKEND_CUDA_SCOPE_H
#define KILN_BACKEND_CUDA_SCOPE_H

#include <kiln/cuda.h>

#include "backend/backend.h"
#include "backend/loader/loader.h"

/* `KILN_TRY(cuda_check(cuMemAlloc(...), "allocating memory"))` */
static inline kiln_status cuda_check(CUresult result, const char *doing) {
  if (result == CUDA_SUCCESS) return KILN_OK;
  kiln_status status = cuda_failure(result, doing);
  if (status == KILN_OK) __builtin_unreachable();
  return status;
}

struct cuda_scope {
  CUresult result;
  bool pushed;
};

static inline struct cuda_scope cuda_enter(const struct native_context *context) {
  CUcontext current = NULL;
  if (cuCtxGetCurrent(&current) == CUDA_SUCCESS && current == context->handle)
    return (struct cuda_scope){CUDA_SUCCESS, false};
  CUresult result = cuCtxPushCurrent(context->handle);
  return (struct cuda_scope){result, result == CUDA_SUCCESS};
}

static inline void cuda_leave(struct cuda_scope *scope) {
  CUcontext popped;
  if (scope->pushed) cuCtxPopCurrent(&popped);
}

/* For functions that release. They go ahead whatever happens, and have no caller to try again, so they do that too. */
#define CUDA_ENTER_TO_RELEASE(context)                                     \
  CLEANUP(cuda_leave) struct cuda_scope cuda_scope_ = cuda_enter(context); \
  if (cuda_scope_.result != CUDA_SUCCESS) cuda_scope_ = cuda_enter(context)

#define CUDA_ENTER(context)                                                \
  CLEANUP(cuda_leave) struct cuda_scope cuda_scope_ = cuda_enter(context); \
  KILN_TRY(cuda_check(cuda_scope_.result, "entering the CUDA context"))

#endif
