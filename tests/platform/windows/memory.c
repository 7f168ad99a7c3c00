#include "platform/platform.h"

#include <windows.h>

void *pages_map(void *address, size_t bytes) {
  if (address) VirtualFree(address, bytes, MEM_DECOMMIT);
  return VirtualAlloc(address, bytes, address ? MEM_COMMIT : MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void pages_unmap(void *pages, size_t bytes) {
  (void)bytes;
  VirtualFree(pages, 0, MEM_RELEASE);
}

bool pages_protect(void *pages, size_t bytes, bool readable) {
  return VirtualProtect(pages, bytes, readable ? PAGE_READONLY : PAGE_NOACCESS, &(DWORD){0});
}

/* A job could set the limit, but Wine doesn't enforce it. */
bool limit_memory(uint64_t more_bytes) {
  (void)more_bytes;
  return false;
}
