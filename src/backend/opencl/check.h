/* OpenCL's codes as Kiln's errors. */
#ifndef KILN_BACKEND_OPENCL_CHECK_H
#define KILN_BACKEND_OPENCL_CHECK_H

#include <kiln/opencl.h>

#include "backend/backend.h"
#include "backend/loader/loader.h"
#include "base/error.h"

/* `KILN_TRY(opencl_check(clFlush(queue), "flushing a queue"))` */
static inline kiln_status opencl_check(cl_int code, const char *doing) {
  if (code == CL_SUCCESS) return KILN_OK;
  kiln_status status = opencl_failure(code, doing);
  if (status == KILN_OK) __builtin_unreachable();
  return status;
}

/* For the outcome of queued work. OpenCL has no code for a kernel's fault, and vendors use various others. */
static inline kiln_status opencl_check_work(cl_int code) {
  kiln_status status = opencl_check(code, "running queued work");
  return status == KILN_ERROR_DRIVER ? FAIL_NATIVE(KILN_ERROR_DEVICE_LOST, code, "%s", error_reason()) : status;
}

/* For a call that queues work. It may be refused for an earlier fault, which only the queue itself can tell. */
static inline kiln_status opencl_check_queued(const struct native_stream *stream, cl_int code, const char *doing) {
  enum { NVIDIA_FAULT = -9999 };
  if (code == CL_OUT_OF_RESOURCES || code == CL_INVALID_COMMAND_QUEUE || code == NVIDIA_FAULT)
    KILN_TRY(opencl_check_work(clFinish(stream->handle)));
  return opencl_check(code, doing);
}

#endif
