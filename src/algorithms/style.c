#include "algorithms/style.h"

#include <inttypes.h>
#include <string.h>

enum {
  PORTABLE_LOCAL_BYTES = 32 * KIB, /* what OpenCL 1.2 promises */
  USUAL_LOCAL_BYTES = 48 * KIB,
  RESERVED_LOCAL_BYTES = 512, /* for the kernels' own variables, and the driver's */
};

struct style style_of(const kiln_device *device) {
  struct style style = {.block = 1, .lanes = 1, .units = (uint32_t)max_u64(device->compute_units, 1)};
  style.short_bytes = 256 * KIB;
  style.longest_run = (uint64_t)1 << 31; /* a sort counts a run's keys in 32 bits */
  style.resident = 4 * style.units;
  style.local_bytes = min_u64(device->max_shared_bytes, USUAL_LOCAL_BYTES) - RESERVED_LOCAL_BYTES;

  /* Mesa's llvmpipe ends a thread's loops after 65,535 rounds in all, so a thread's share must stay small there. */
  bool limits_loops = strstr(device->name, "llvmpipe");
  if (limits_loops) style.longest_run = 1 << 17;
  bool wants_blocks = limits_loops || strcmp(device->kind, "gpu") == 0;
  if (!wants_blocks || device->max_block_threads < GPU_BLOCK || device->max_shared_bytes < PORTABLE_LOCAL_BYTES)
    return style;

  style.block = GPU_BLOCK;
  style.lanes = WARP_LANES;
  /* No specification promises either of these, so they are used only where they are known to hold. */
  style.real_warps = style.waits_for_blocks =
      strstr(device->platform->vendor, "NVIDIA") && device->warp_size == WARP_LANES;
  style.matches_lanes = style.real_warps && device->major >= 7; /* the compute capability, which only CUDA tells */
  /* Two blocks share a multiprocessor, so that one works while the other waits. */
  uint64_t half = device->max_shared_bytes / 2;
  if (style.real_warps && half > USUAL_LOCAL_BYTES) {
    style.resident = 2 * style.units;
    style.local_bytes = half - RESERVED_LOCAL_BYTES;
  }
  return style;
}

void style_write_settings(const struct style *style, struct text *out) {
  text_printf(out, "#define BLOCK %" PRIu32 "\n", style->block);
  text_printf(out, "#define LANES %" PRIu32 "\n", style->lanes);
  text_printf(out, "#define LANE_BITS %d\n", __builtin_ctz(style->lanes));
  text_printf(out, "#define REAL_WARPS %d\n", style->real_warps);
  text_printf(out, "#define WAITS_FOR_BLOCKS %d\n", style->waits_for_blocks);
  text_printf(out, "#define MATCHES_LANES %d\n", style->matches_lanes);
  text_printf(out, "#define TILES_AHEAD %" PRIu32 "\n", style->units / 2); /* further would overflow the cache */
}
