/* Pages of the process's memory, which the system supplies only when they are first touched. */
#ifndef KILN_OS_PAGES_H
#define KILN_OS_PAGES_H

#include "base/common.h"

/* False if touching the address would be a page fault. True if the system doesn't tell. */
bool page_is_resident(const void *address);

/* A hint that the range is about to be written: one call can supply its pages for less than a fault each. */
void pages_populate(void *start, size_t bytes);

#endif
