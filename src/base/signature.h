/* What Kiln knows of a kernel from its source or binary. Front ends write it, and launches are checked against it. */
#ifndef KILN_BASE_SIGNATURE_H
#define KILN_BASE_SIGNATURE_H

#include <kiln/api/signature.h>

#include "base/common.h"

/* Bundles store these values. */
enum signature_trait {
  /* Translated from OpenCL C to CUDA. Each `local` pointer is passed as a uint32_t offset into dynamic shared memory,
   * a multiple of SHARED_ALIGNMENT, and a struct launch_extent follows the last parameter. */
  TRAIT_TRANSLATED = 1,
  /* It never looks at its work-group, and threads beyond launch_extent return at once: any block size will do. */
  TRAIT_ANY_BLOCK = 2,
  /* On sm_90 and later it waits for the kernel before it ahead of any memory access, so it may start early. */
  TRAIT_EARLY_LAUNCH = 4,
  /* Nothing is known of the parameters, not even how many there are. */
  TRAIT_UNCHECKED = 8,
};

enum { SHARED_ALIGNMENT = 128 }; /* that of double16 */

struct launch_extent {
  uint64_t threads[3]; /* 1 beyond `dimensions` */
  uint64_t dimensions;
};

struct signature {
  const char *name;   /* as users write it */
  const char *symbol; /* as the driver knows it */
  kiln_parameter *parameters;
  uint32_t parameter_count;
  uint32_t traits;
  uint32_t required_block[3]; /* all 0 if any; the compiler fills it in, since it may take evaluating */
};

struct signatures {
  struct signature *items;
  size_t count;
};

#endif
