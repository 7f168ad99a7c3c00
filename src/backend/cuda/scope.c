#include "backend/cuda/scope.h"

struct cuda_scope cuda_enter(const struct native_context *context) {
  struct cuda_scope scope = cuda_enter_to_queue(context);
  scope.threads_mode = CU_STREAM_CAPTURE_MODE_RELAXED;
  scope.relaxed =
      scope.result == CUDA_SUCCESS && cuThreadExchangeStreamCaptureMode(&scope.threads_mode) == CUDA_SUCCESS;
  return scope;
}

/* Nobody will call a function that releases a second time, so this tries twice itself. */
struct cuda_scope cuda_enter_to_release(const struct native_context *context) {
  struct cuda_scope scope = cuda_enter(context);
  return scope.result == CUDA_SUCCESS ? scope : cuda_enter(context);
}

kiln_status cuda_fail_to_enter(struct native_context *context, CUresult result) {
  if (result != CUDA_ERROR_CONTEXT_IS_DESTROYED) return cuda_check(result, "entering the CUDA context");
  atomic_store(&context->lost, true);
  return FAIL_NATIVE(KILN_ERROR_DEVICE_LOST, (int)result,
                     "other code has reset or destroyed the CUDA context, as cudaDeviceReset does, and all that was in "
                     "it is gone; destroy this context and create a new one");
}
