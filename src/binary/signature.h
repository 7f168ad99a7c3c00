/* What Kiln knows of a kernel from its source or binary. Front ends write it, and launches are checked against it. */
#ifndef KILN_BINARY_SIGNATURE_H
#define KILN_BINARY_SIGNATURE_H

#include <kiln/api/signature.h>

#include "base/common.h"
#include "binary/footprint.h"
#include "binary/launch_extent.h"

/* Bundles store these values. Those that are missing are retired; see earlier_releases.h. */
enum signature_trait {
  /* Translated from OpenCL C to CUDA. Each `local` pointer is passed as a uint32_t offset into dynamic shared memory,
   * a multiple of SHARED_ALIGNMENT, and a struct launch_extent follows the last parameter. */
  TRAIT_TRANSLATED = 1,
  /* It never looks at its work-group, and threads beyond launch_extent return at once: any block size will do. */
  TRAIT_ANY_BLOCK = 2,
  /* On sm_90 and later it obeys EXTENT_WAITS ahead of any memory access, so it may start early. One that isn't
   * translated always waits. */
  TRAIT_EARLY_LAUNCH = 4,
  /* Nothing is known of the parameters, not even how many there are. */
  TRAIT_UNCHECKED = 8,
  /* Its accesses were analysed: it reaches no memory but through its parameters, and writes through none of those that
   * are KILN_PARAMETER_READ_ONLY. */
  TRAIT_ISOLATED = 16,
  /* It obeys EXTENT_HAS_OFFSET. */
  TRAIT_SEES_OFFSET = 32,
  /* It may synchronise its whole grid, which faults unless the launch is cooperative. */
  TRAIT_SYNCS_GRID = 64,
  /* Of a variant's kernel: given fewer blocks along y than launch_extent takes, each thread does several neighbouring
   * work-items. */
  TRAIT_MERGES_WORK_ITEMS = 512,
  /* It has __block_size__ with a cluster, so the driver takes its grid in clusters. */
  TRAIT_GRID_COUNTS_CLUSTERS = 1024,
  /* It obeys the fields of launch_extent that say which part of a grid is being launched. */
  TRAIT_RUNS_IN_PARTS = 2048,
  /* Its last work-group along an axis may be smaller than the others, as OpenCL C 2.0 allows. */
  TRAIT_UNEVEN_GROUPS = 4096,
  /* It takes an image's rows to have no gaps between them. */
  TRAIT_IGNORES_ROW_PITCH = 8192,
  /* For a vendor's OpenCL: it sees only global ids, so parts of its grid with offsets can stand for the whole. */
  TRAIT_SEES_ONLY_IDS = 16384,
  /* It takes no image, reaches memory only through its pointers, and has no work-item wait for another. So a variant
   * may assume which of the pointers overlap. */
  TRAIT_WORKS_ALONE = 1 << 16,
  /* Of a variant's kernel: whatever the launch's block, a block has NEIGHBOURS_BLOCK threads. Its x lies along a row of
   * the grid, where each thread does neighbours_of() work-items, and its y goes from row to row. */
  TRAIT_MERGES_NEIGHBOURS = 1 << 17,
  TRAIT_ROWS_ALONG_Y = 1 << 18,    /* and not along the grid's x */
  TRAIT_CROSSES_ROWS = 1 << 19,    /* some of its accesses are close from row to row, so a warp should span several */
  TRAIT_NEIGHBOURS_LOG2 = 7 << 20, /* a number */
  /* Its binary has a twin of it that checks itself; see checked_launch.h. Only the cache stores these three. */
  TRAIT_HAS_CHECKED_TWIN = 1 << 23,
  TRAIT_SHADOWS_BYTES = 1 << 24,
  TRAIT_TWIN_RECURSES = 1 << 25,
  /* A variant may assume that its work-groups are columns. */
  TRAIT_MAY_SHARE_BLOCK = 1 << 26,
  /* Of such a variant's kernel: a block may be 2, 4 or 8 of them wide. Its dynamic shared memory is divided evenly. */
  TRAIT_SHARES_BLOCK = 1 << 27,
  /* It runs no loop, so each of its blocks is soon over. */
  TRAIT_IS_BRIEF = 1 << 28,
  ALL_TRAITS = (1 << 29) - 1,
};

enum { NEIGHBOURS_BLOCK = 256 };

static inline uint32_t traits_for_neighbours(uint32_t neighbours, uint32_t axis, bool crosses_rows) {
  uint32_t traits = TRAIT_MERGES_NEIGHBOURS | (uint32_t)__builtin_ctz(neighbours)
                                                  << __builtin_ctz(TRAIT_NEIGHBOURS_LOG2);
  return traits | (axis ? TRAIT_ROWS_ALONG_Y : 0) | (crosses_rows ? TRAIT_CROSSES_ROWS : 0);
}

static inline uint32_t neighbours_of(uint32_t traits) {
  return 1u << ((traits & TRAIT_NEIGHBOURS_LOG2) >> __builtin_ctz(TRAIT_NEIGHBOURS_LOG2));
}

enum { SHARED_ALIGNMENT = 128 }; /* that of double16 */

struct signature {
  const char *name;   /* as users write it */
  const char *symbol; /* as the driver knows it */
  kiln_parameter *parameters;
  uint32_t parameter_count;
  uint32_t traits;
  uint32_t required_block[3]; /* all 0 if any; the compiler fills it in, since it may take evaluating */
  bool types_in_doubt;        /* its symbol leaves out something about its parameters that a compiler could tell */
  const struct footprint *footprint; /* NULL if it can't be fused with others */
  const char *attributes;            /* as in kiln_signature; may be NULL */
};

struct signatures {
  struct signature *items;
  size_t count;
};

#endif
