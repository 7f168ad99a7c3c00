/* Queues commands on a stream. */
#include "base/error.h"
#include "cuda/functions.h"
#include "cuda/operation.h"

static CUresult queue_launch(const struct native_stream *stream, const struct launch *launch) {
  struct kernel_arguments arguments;
  gather_arguments(launch, &arguments);
  CUfunction function = launch->kernel->handle;
  unsigned x = (unsigned)launch->blocks[0], y = (unsigned)launch->blocks[1], z = (unsigned)launch->blocks[2];
  const uint32_t *block = launch->block;

  if (starts_early(stream->context, launch)) {
    CUlaunchAttribute early = {.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
                               .value.programmaticStreamSerializationAllowed = 1};
    CUlaunchConfig config = {x, y, z, block[0], block[1], block[2], launch->shared_bytes, stream->handle, &early, 1};
    return cuLaunchKernelEx(&config, function, arguments.addresses, NULL);
  }
  if (launch->cooperative)
    return cuLaunchCooperativeKernel(function, x, y, z, block[0], block[1], block[2], launch->shared_bytes,
                                     stream->handle, arguments.addresses);
  return cuLaunchKernel(function, x, y, z, block[0], block[1], block[2], launch->shared_bytes, stream->handle,
                        arguments.addresses, NULL);
}

static kiln_status submit_launch(const struct native_stream *stream, const struct launch *launch) {
  CUresult result = queue_launch(stream, launch);
  if (result == CUDA_SUCCESS) return KILN_OK;
  const char *name = launch->kernel->signature->name;
  if (result == CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE)
    return FAIL_NATIVE(KILN_ERROR_OUT_OF_RANGE, (int)result,
                       "%s: the blocks of a cooperative launch must all fit on the device at once; "
                       "kiln_kernel_occupancy tells how many do",
                       name);
  CLEANUP(text_free) struct text doing = {0};
  text_printf(&doing, "launching %s", name);
  return cuda_check(result, text_string(&doing));
}

static CUresult queue_set(const CUDA_MEMSET_NODE_PARAMS *set, CUstream stream) {
  if (set->height > 1) return cuMemsetD2D32Async(set->dst, set->pitch, set->value, set->width, set->height, stream);
  if (set->elementSize == 1) return cuMemsetD8Async(set->dst, (unsigned char)set->value, set->width, stream);
  if (set->elementSize == 2) return cuMemsetD16Async(set->dst, (unsigned short)set->value, set->width, stream);
  return cuMemsetD32Async(set->dst, set->value, set->width, stream);
}

static CUresult queue_copy(const CUDA_MEMCPY3D *copy, CUstream stream) {
  if (copy->Height > 1) return cuMemcpy3DAsync(copy, stream);
  if (copy->srcHost) return cuMemcpyHtoDAsync(copy->dstDevice, copy->srcHost, copy->WidthInBytes, stream);
  if (copy->dstHost) return cuMemcpyDtoHAsync(copy->dstHost, copy->srcDevice, copy->WidthInBytes, stream);
  return cuMemcpyDtoDAsync(copy->dstDevice, copy->srcDevice, copy->WidthInBytes, stream);
}

/* The driver copies ordinary memory through a buffer of its own, so it is done with it when the call returns. But the
 * user may have pinned that memory, and some devices reach all of it directly. */
static bool may_be_unfinished(struct native_context *context, const struct copy *copy) {
  if (!copy_is_pageable(copy)) return false;
  const char *host = place_host(is_on_host(copy->to) ? copy->to : copy->from);
  return context->device->reads_pageable || cuda_is_pinned(context, host);
}

kiln_status cuda_submit(struct native_stream *stream, const struct command *command) {
  CUDA_ENTER(stream->context);
  if (command->kind == COMMAND_LAUNCH) return submit_launch(stream, &command->launch);

  struct memory_operation operation;
  for (unsigned i = 0; memory_operation_at(command, i, &operation); i++) {
    if (operation.sets) KILN_TRY(cuda_check(queue_set(&operation.set, stream->handle), "filling memory"));
    else KILN_TRY(cuda_check(queue_copy(&operation.copy, stream->handle), "copying memory"));
  }
  if (command->kind == COMMAND_COPY && may_be_unfinished(stream->context, &command->copy))
    return cuda_check(cuStreamSynchronize(stream->handle), "waiting for a copy");
  return KILN_OK;
}
