/* Checks a launch, and submits it. */
#include <inttypes.h>

#include "core/handle/desc.h"
#include "core/launch/arguments.h"
#include "core/launch/grid.h"
#include "core/queue/submit.h"

static kiln_status check_shared(const struct kernel *kernel, uint64_t dynamic_bytes) {
  const kiln_device *device = &kernel->object.context->device->record;
  uint64_t static_bytes = kernel->native.static_shared_bytes;
  if (static_bytes + dynamic_bytes <= device->max_shared_bytes) return KILN_OK;
  return FAIL(KILN_ERROR_OUT_OF_RANGE,
              "%s: %" PRIu64 " bytes of shared memory, beside the kernel's own %" PRIu64
              ", are past the limit of %" PRIu64 " on %s",
              kernel->native.signature->name, dynamic_bytes, static_bytes, device->max_shared_bytes, device->id);
}

static kiln_status read_options(const struct context *context, const kiln_launch_desc *desc, struct launch *launch) {
  kiln_launch_desc ours;
  KILN_TRY(DESC_READ(&ours, desc));
  KILN_TRY(check_flags(ours.flags, KILN_LAUNCH_COOPERATIVE));
  launch->cooperative = ours.flags & KILN_LAUNCH_COOPERATIVE;
  return launch->cooperative ? context_require(context, KILN_FEATURE_COOPERATIVE_LAUNCH, "cooperative launches")
                             : KILN_OK;
}

static kiln_status launch_kernel(const char *name, kiln_stream stream_handle, kiln_kernel kernel_handle,
                                 const kiln_launch_desc *desc, const kiln_grid *grid, const kiln_arg *args,
                                 size_t count) {
  CLEANUP(call_end) struct call call;
  KILN_TRY(call_begin(&call, name));
  struct stream *stream;
  struct kernel *kernel;
  KILN_TRY(hold_stream(&call, stream_handle, &stream));
  KILN_TRY(hold_kernel(&call, kernel_handle, &kernel));

  struct argument arguments[MAX_ARGUMENTS];
  struct use uses[MAX_ARGUMENTS + 1];
  struct command command; /* set field by field: clearing it would show in a launch's time */
  struct launch *launch = &command.launch;
  command.kind = COMMAND_LAUNCH;
  uses[0] = use_of_kernel(kernel);
  command.uses = (struct uses){uses, 1};
  launch->kernel = &kernel->native;
  launch->cooperative = false;
  launch->argument_count = (uint32_t)count;
  launch->arguments = arguments;
  if (desc) KILN_TRY(read_options(call.context, desc, launch));

  uint64_t shared_bytes = 0;
  KILN_TRY(arguments_bind(&call, kernel->native.signature, args, count, arguments, &command.uses, &shared_bytes));
  shared_bytes += grid->shared_bytes;
  KILN_TRY(check_shared(kernel, shared_bytes));
  launch->shared_bytes = (uint32_t)shared_bytes;
  KILN_TRY(grid_resolve(grid, call.context->device, launch));
  return launch->blocks[0] ? submit_command(stream, &command) : KILN_OK;
}

kiln_status kiln_launch(kiln_stream stream, kiln_kernel kernel, kiln_grid grid, const kiln_arg *args, size_t count) {
  return launch_kernel(__func__, stream, kernel, NULL, &grid, args, count);
}

kiln_status kiln_launch_with(kiln_stream stream, kiln_kernel kernel, const kiln_launch_desc *desc, kiln_grid grid,
                             const kiln_arg *args, size_t count) {
  return launch_kernel(__func__, stream, kernel, desc, &grid, args, count);
}
