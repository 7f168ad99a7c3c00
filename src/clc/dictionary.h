/* Finds a record by a string of bytes. {0} is empty; all of it lives in the arena that it is given. */
#ifndef KILN_CLC_DICTIONARY_H
#define KILN_CLC_DICTIONARY_H

#include "base/arena.h"

struct dictionary {
  struct dictionary_slot *slots;
  size_t count, capacity;
};

/* NULL if the key isn't there. */
void *dictionary_find(const struct dictionary *dictionary, const void *key, size_t length);

/* The key's record, which starts as `record_bytes` zeros and never moves. The key is copied. NULL when out of memory.
 */
void *dictionary_enter(struct dictionary *dictionary, struct arena *arena, const void *key, size_t length,
                       size_t record_bytes);

#endif
