#include "platform/platform.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

void *pages_map(void *address, size_t bytes) {
  int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (address ? MAP_FIXED : 0);
  void *pages = mmap(address, bytes, PROT_READ | PROT_WRITE, flags, -1, 0);
  if (pages == MAP_FAILED) return NULL;
  if (bytes >= (size_t)1 << 32) madvise(pages, bytes, MADV_HUGEPAGE); /* or going through them takes long */
  return pages;
}

void pages_unmap(void *pages, size_t bytes) { munmap(pages, bytes); }

bool pages_protect(void *pages, size_t bytes, bool readable) {
  return mprotect(pages, bytes, readable ? PROT_READ : PROT_NONE) == 0;
}

bool limit_memory(uint64_t more_bytes) {
  char pages[32] = "";
  FILE *sizes = fopen("/proc/self/statm", "r");
  if (!sizes) return false;
  bool known = fgets(pages, sizeof pages, sizes);
  fclose(sizes);
  rlim_t limit = strtoull(pages, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE) + more_bytes;
  return known && setrlimit(RLIMIT_AS, &(struct rlimit){limit, limit}) == 0;
}
