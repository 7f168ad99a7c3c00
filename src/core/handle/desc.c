#include "core/handle/desc.h"

#include <inttypes.h>
#include <string.h>

#include "base/error.h"

/* No struct will come near this, so a larger size is an uninitialised one, and reading that far could crash. */
enum { MAX_STRUCT_BYTES = 4096 };

static kiln_status read_size(const void *theirs, size_t *bytes) {
  memcpy(bytes, theirs, sizeof *bytes);
  if (*bytes >= sizeof *bytes && *bytes <= MAX_STRUCT_BYTES && *bytes % sizeof(uint32_t) == 0) return KILN_OK;
  return FAIL(KILN_ERROR_INVALID_ARGUMENT, "struct_size is %zu; set it to the size of the struct", *bytes);
}

kiln_status desc_read(void *ours, size_t our_bytes, const void *theirs) {
  memset(ours, 0, our_bytes);
  if (!theirs) return KILN_OK;
  size_t their_bytes;
  KILN_TRY(read_size(theirs, &their_bytes));
  for (size_t i = our_bytes; i < their_bytes; i++)
    if (((const char *)theirs)[i])
      return FAIL(KILN_ERROR_UNSUPPORTED,
                  "the struct sets an option at byte %zu, and this Kiln knows the first %zu; use a newer Kiln", i,
                  our_bytes);
  memcpy(ours, theirs, min_u64(our_bytes, their_bytes));
  return KILN_OK;
}

kiln_status info_write(void *theirs, const void *ours, size_t our_bytes) {
  if (!theirs) return FAIL(KILN_ERROR_INVALID_ARGUMENT, "`info` is NULL");
  size_t their_bytes;
  KILN_TRY(read_size(theirs, &their_bytes));
  memset(theirs, 0, their_bytes);
  memcpy(theirs, ours, min_u64(our_bytes, their_bytes));
  memcpy(theirs, &their_bytes, sizeof their_bytes);
  return KILN_OK;
}

kiln_status check_flags(uint64_t flags, uint64_t known) {
  if (!(flags & ~known)) return KILN_OK;
  return FAIL(KILN_ERROR_UNSUPPORTED, "the flags %#" PRIx64 " are unknown to this Kiln; use a newer one",
              flags & ~known);
}
