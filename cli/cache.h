/* The state of the kernel cache, as kiln cache and kiln info show it. */
#ifndef CLI_CACHE_H
#define CLI_CACHE_H

#include "base/json.h"
#include "command.h"

void print_cache(const kiln_cache_info *cache, int indent);
void write_cache(struct json *json, const char *key, const kiln_cache_info *cache);

#endif
