#include "backend/backend.h"

#include "base/error.h"

extern const struct backend cuda_backend, opencl_backend;

const struct backend *const backends[] = {&cuda_backend, &opencl_backend, NULL};

kiln_status native_work_queue(const struct native_work *work, const struct native_stream *stream) {
  kiln_status status = work->queue(stream->handle, work->handles, work->user);
  if (status == KILN_OK || (call_errors.failed && kiln_error_status() == status)) return status;
  return FAIL(status, "the native work gave %s", kiln_status_name(status));
}

kiln_status discovery_excuse(struct discovery *discovery, kiln_status status) {
  if (status == KILN_OK || status == KILN_ERROR_OUT_OF_MEMORY) return status;
  discovery->record.problem = arena_strdup(&discovery->arena, error_reason());
  error_discard();
  return discovery->record.problem ? KILN_OK : FAIL_NO_MEMORY();
}
