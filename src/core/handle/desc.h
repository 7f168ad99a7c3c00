/* Option and info structs, which start with their size so that old programs and new libraries can mix. */
#ifndef KILN_CORE_HANDLE_DESC_H
#define KILN_CORE_HANDLE_DESC_H

#include <kiln/api/status.h>

/* Copies the user's struct into the library's own, zeroing what an older one lacks. NULL gives all zeros. */
#define DESC_READ(ours, theirs)                                                         \
  ((theirs) && (theirs)->struct_size == sizeof *(ours) ? (*(ours) = *(theirs), KILN_OK) \
                                                       : desc_read(ours, sizeof *(ours), theirs))
kiln_status desc_read(void *ours, size_t our_bytes, const void *theirs);

/* Fills as much of the user's struct as its struct_size says, zeroing what a newer one adds. */
#define INFO_WRITE(theirs, ours) info_write(theirs, ours, sizeof *(ours))
kiln_status info_write(void *theirs, const void *ours, size_t our_bytes);

kiln_status check_flags(uint64_t flags, uint64_t known);

#endif
