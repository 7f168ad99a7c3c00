/* A launch in the driver's terms, which streams and graphs share. */
#ifndef KILN_BACKEND_CUDA_LAUNCH_H
#define KILN_BACKEND_CUDA_LAUNCH_H

#include "backend/cuda/operation.h"

/* What cuLaunchKernel takes. It points into the launch as well as into itself. */
struct driver_launch {
  unsigned grid[3], block[3], shared_bytes;
  void *addresses[2 * MAX_ARGUMENTS + 1]; /* of the values: the arguments, the extent, and a merging variant's pixels */
  union {
    CUdeviceptr pointer;
    struct kiln_image_view image;
  } values[MAX_ARGUMENTS]; /* of those that the launch holds in another form */
  struct launch_extent extent;
};

struct kiln_image_view image_view(const struct native_image *image);

/* The traits that few kernels have, and what they change. */
enum {
  UNUSUAL_TRAITS = TRAIT_UNCHECKED | TRAIT_GRID_COUNTS_CLUSTERS | TRAIT_MERGES_WORK_ITEMS | TRAIT_MERGES_NEIGHBOURS |
                   TRAIT_SHARES_BLOCK
};
void allow_for_traits(const struct native_context *context, const struct launch *launch, struct driver_launch *out);

/* Only such a kernel lets the next one in while it runs. Behind a larger one, the next's blocks would pile up on the
 * first multiprocessors to come free. */
static inline bool has_few_blocks(const kiln_device *device, const struct launch *launch) {
  return launch_block_count(launch) <= 2 * (uint64_t)device->compute_units;
}

static inline bool is_brief(const struct launch *launch) { return launch->kernel->signature->traits & TRAIT_IS_BRIEF; }

HOT void describe_launch(const struct native_context *context, const struct launch *launch, bool early,
                         struct driver_launch *out) {
  const struct argument *arguments = launch->arguments;
  uint32_t count = launch->argument_count;
  for (size_t i = 0; i < count; i++) {
    const struct argument *argument = &arguments[i];
    void *address = &out->values[i];
    if (argument->kind == ARGUMENT_PLACE) out->values[i].pointer = address_of(argument->place);
    else if (argument->kind == ARGUMENT_IMAGE) out->values[i].image = image_view(argument->image);
    else address = (void *)argument_value(argument);
    out->addresses[i] = address;
  }
#pragma GCC unroll 3
  for (int axis = 0; axis < 3; axis++) {
    out->grid[axis] = (unsigned)launch->blocks[axis];
    out->block[axis] = launch->block[axis];
  }
  out->shared_bytes = launch->shared_bytes;
  out->extent = launch->extent;
  if (early)
    out->extent.flags |= EXTENT_WAITS | (has_few_blocks(&context->device->record, launch) ? EXTENT_SIGNALS : 0);
  out->addresses[count] = &out->extent; /* only translated kernels have this parameter */
  if (launch->kernel->signature->traits & UNUSUAL_TRAITS) allow_for_traits(context, launch, out);
}

/* A longer kernel could lose more than it gains, since its blocks may be spread unevenly. */
static inline bool gains_by_starting_early(const kiln_device *device, const struct launch *launch) {
  enum { MOST_THREADS_PER_UNIT = 8192, BLOCKS_THAT_FILL_A_UNIT = 8 * KILN_MERGED_WORK_ITEMS_ /* before merging */ };
  uint32_t traits = launch->kernel->signature->traits;
  uint64_t units = device->compute_units;
  if (has_few_blocks(device, launch)) return true;
  if (traits & TRAIT_MERGES_WORK_ITEMS && launch_block_count(launch) >= BLOCKS_THAT_FILL_A_UNIT * units) return true;
  return is_brief(launch) && launch_work_items(launch) <= units * MOST_THREADS_PER_UNIT * neighbours_of(traits);
}

/* Whether the kernel may be set going while the one before it still runs. */
static inline bool starts_early(const struct native_context *context, const struct launch *launch) {
  const kiln_device *device = &context->device->record;
  return launch->kernel->signature->traits & TRAIT_EARLY_LAUNCH && device->features & KILN_FEATURE_EARLY_LAUNCH &&
         !launch->cooperative && gains_by_starting_early(device, launch);
}

/* For a cooperative launch whose blocks can't all run at once. */
COLD kiln_status refuse_cooperative_grid(const struct launch *launch);

#endif
