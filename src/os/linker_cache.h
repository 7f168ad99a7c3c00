/* ld.so.cache, glibc's index of installed libraries. */
#ifndef KILN_OS_LINKER_CACHE_H
#define KILN_OS_LINKER_CACHE_H

#include "base/common.h"

/* Offers `accept` each path that the cache file lists for each of `names` (which ends with NULL), until it takes one.
 * False if it takes none, or if the file is missing or damaged. */
bool linker_cache_find(const char *cache_path, const char *const *names,
                       bool (*accept)(const char *path, void *context), void *context);

#endif
