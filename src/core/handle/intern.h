/* Strings that last as long as the process. */
#ifndef KILN_CORE_HANDLE_INTERN_H
#define KILN_CORE_HANDLE_INTERN_H

#include <kiln/api/status.h>

/* Keeps one copy of each string for good, so asking again takes no more memory. NULL gives NULL. */
kiln_status intern(const char *string, const char **out);

#endif
