#include "backend/backend.h"

#include "base/error.h"

extern const struct backend cuda_backend, opencl_backend;

const struct backend *const backends[] = {&cuda_backend, &opencl_backend, NULL};

kiln_status discovery_excuse(struct discovery *discovery, kiln_status status) {
  if (status == KILN_OK || status == KILN_ERROR_OUT_OF_MEMORY) return status;
  discovery->record.problem = arena_strdup(&discovery->arena, error_reason());
  error_discard();
  return discovery->record.problem ? KILN_OK : FAIL_NO_MEMORY();
}
