/* The kernel cache. Modules keep their compiled code on disk by themselves; a cache that is unusable costs time, never
 * an error.
 *
 * `folder` is as in kiln_context_desc.cache_folder: NULL stands for $KILN_CACHE_DIR, else $XDG_CACHE_HOME/kiln, else
 * $HOME/.cache/kiln. On Windows those last two are replaced by `%LOCALAPPDATA%\kiln`. */
#ifndef KILN_API_CACHE_H
#define KILN_API_CACHE_H

#include <kiln/api/status.h>

/* The state of a cache. The strings last as long as the process. */
typedef struct kiln_cache_info {
  size_t struct_size;  /* set by the caller */
  const char *folder;  /* NULL if the cache is off, or has no place */
  const char *problem; /* NULL if modules are being cached; else why not, and what to do */
  uint64_t entries, bytes;
  uint64_t limit_bytes; /* $KILN_CACHE_LIMIT; past it the least recently used entries go */
} kiln_cache_info;

/* Fills in `info`. It makes the folder if that is missing, and tries writing there. An unusable cache is no failure:
 * `problem` explains. */
KILN_API kiln_status kiln_cache_describe(const char *folder, kiln_cache_info *info);

/* Removes the entries, and no other file. Safe while other processes use the cache. IO if the folder can't be opened or
 * an entry can't be removed. */
KILN_API kiln_status kiln_cache_clear(const char *folder);

#endif
