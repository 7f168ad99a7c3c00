/* Built binaries on disk. Nothing here fails or sets the last error: a cache that is unusable merely holds nothing. */
#ifndef KILN_CORE_MODULE_CACHE_H
#define KILN_CORE_MODULE_CACHE_H

#include "binary/binary.h"
#include "core/module/cache_key.h"
#include "os/private_folder.h"

/* {0} is closed. */
struct cache {
  struct text path;
  struct private_folder folder;
};

/* `chosen` is the context's folder, or NULL. Close it either way. */
bool cache_open(const char *chosen, struct cache *out);
void cache_close(struct cache *cache);

/* `out` starts empty, and stays so unless there is a sound entry. */
bool cache_fetch(const struct cache *cache, const struct cache_key *key, struct binary *out);
void cache_store(const struct cache *cache, const struct cache_key *key, struct binary *binary);

#endif
