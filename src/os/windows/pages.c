#include "os/pages.h"

#include "os/windows/win32.h"

#include <psapi.h>

bool page_is_resident(const void *address) {
  PSAPI_WORKING_SET_EX_INFORMATION page = {.VirtualAddress = (void *)address};
  return !QueryWorkingSetEx(GetCurrentProcess(), &page, sizeof page) || page.VirtualAttributes.Valid;
}

/* Windows has no such call for memory that has never been written. */
void pages_populate(void *start, size_t bytes) {
  (void)start;
  (void)bytes;
}
