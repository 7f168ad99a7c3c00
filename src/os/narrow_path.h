/* Paths for a library that takes them as narrow strings, as NVRTC does. On Windows those are in the system's code page,
 * and not in UTF-8. */
#ifndef KILN_OS_NARROW_PATH_H
#define KILN_OS_NARROW_PATH_H

#include "base/text.h"

/* Appends such a spelling of `path`. False if it has none, and then `path` is appended as it is. */
bool narrow_path(const char *path, struct text *out);

/* Appends, in UTF-8, what such a library takes the bytes of `name` to spell. */
void narrow_reading(const char *name, struct text *out);

#endif
