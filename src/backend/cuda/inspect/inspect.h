/* Checks PTX, cubins and fatbins before the driver sees them, since it takes no length and trusts every offset, and
 * reads from them what they tell of their kernels and globals. */
#ifndef KILN_BACKEND_CUDA_INSPECT_INSPECT_H
#define KILN_BACKEND_CUDA_INSPECT_INSPECT_H

#include "base/error.h"
#include "binary/binary.h"

enum binary_format { BINARY_PTX, BINARY_CUBIN, BINARY_FATBIN };

/* Of bytes that have passed inspect_binary. */
enum binary_format binary_format_of(const struct text *binary);

struct inspection {
  const char *name;  /* for messages */
  const char *bytes; /* followed by a NUL */
  size_t length;
  struct binary *contents; /* receives the kernels, globals and target */
  bool relocatable;        /* it must be linked before it is loaded */
};

/* A fatbin is read for the architecture `device`, such as 90. INVALID_ARGUMENT if it is cut short or damaged. */
kiln_status inspect_binary(struct inspection *binary, int device);

/* Appends, for each entry, a fatbin with that entry alone, so that the driver can't pick one that wasn't checked. */
kiln_status fatbin_split(const struct inspection *fatbin, struct binaries *out);

/* ---- For the readers of each format. They name a kernel or global by its symbol. ---- */

kiln_status inspect_ptx(struct inspection *input);
kiln_status inspect_cubin(struct inspection *input);
kiln_status inspect_fatbin(struct inspection *fatbin, int device);

#define FAIL_DAMAGED(binary, format, ...) \
  FAIL(KILN_ERROR_INVALID_ARGUMENT, "%s is cut short or damaged: " format, (binary)->name, __VA_ARGS__)

enum { BINARY_MAX_PARAMETERS = 8192, BINARY_MAX_PARAMETER_BYTES = 1 << 16 };

#endif
