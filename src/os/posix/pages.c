#include "os/pages.h"

#include <sys/mman.h>
#include <unistd.h>

enum { POPULATE_WRITE = 23 }; /* MADV_POPULATE_WRITE, since Linux 5.14, which older headers lack */

static char *page_of(const void *address) {
  return (char *)address - (uintptr_t)address % (uintptr_t)sysconf(_SC_PAGESIZE);
}

bool page_is_resident(const void *address) {
  unsigned char state;
  return mincore(page_of(address), 1, &state) != 0 || state & 1;
}

void pages_populate(void *start, size_t bytes) {
  char *page = page_of(start);
  (void)madvise(page, (size_t)((char *)start - page) + bytes, POPULATE_WRITE);
}
