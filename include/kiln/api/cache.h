/* The cache of compiled modules, on disk. Modules use it by themselves; one that is unusable costs time, never an
 * error.
 *
 * `folder` is as in kiln_context_desc.cache_folder: NULL stands for $KILN_CACHE_DIR, else $XDG_CACHE_HOME/kiln, else
 * $HOME/.cache/kiln. */
#ifndef KILN_API_CACHE_H
#define KILN_API_CACHE_H

#include <kiln/api/status.h>

typedef struct kiln_cache_info {
  size_t struct_size; /* set by the caller */
  uint64_t entries, bytes;
  uint64_t limit_bytes; /* $KILN_CACHE_LIMIT; past it the least recently used entries go */
  char folder[4096];    /* "" if the cache is off, or has no place */
  char problem[1024];   /* "" if modules are being cached; else why not, and what to do */
} kiln_cache_info;

/* Makes the folder if it is missing, and tries writing there. An unusable cache is no failure: `problem` explains. */
KILN_API kiln_status kiln_cache_describe(const char *folder, kiln_cache_info *info);

/* Removes the entries, and no other file. Safe while other processes use the cache. IO if one can't be removed. */
KILN_API kiln_status kiln_cache_clear(const char *folder);

#endif
