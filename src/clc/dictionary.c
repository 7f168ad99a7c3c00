#include "clc/dictionary.h"

#include <string.h>

struct dictionary_slot {
  void *record; /* NULL if the slot is free */
  const void *key;
  uint32_t length, hash;
};

/* FNV-1a, folded so that the low bits, which pick the slot, depend on all of it. */
static uint32_t hash_of(const uint8_t *key, size_t length) {
  uint64_t hash = 0xcbf29ce484222325;
  for (size_t i = 0; i < length; i++) hash = (hash ^ key[i]) * 0x100000001b3;
  return (uint32_t)(hash ^ hash >> 32);
}

static struct dictionary_slot *slot_for(const struct dictionary *dictionary, const void *key, size_t length,
                                        uint32_t hash) {
  for (size_t i = hash;; i++) {
    struct dictionary_slot *slot = &dictionary->slots[i & (dictionary->capacity - 1)];
    if (!slot->record || (slot->hash == hash && slot->length == length && !memcmp(slot->key, key, length))) return slot;
  }
}

static bool grow(struct dictionary *dictionary, struct arena *arena) {
  struct dictionary grown = {.count = dictionary->count, .capacity = max_u64(2 * dictionary->capacity, 64)};
  grown.slots = arena_alloc(arena, grown.capacity, sizeof *grown.slots);
  if (!grown.slots) return false;
  for (size_t i = 0; i < dictionary->capacity; i++) {
    const struct dictionary_slot *slot = &dictionary->slots[i];
    if (slot->record) *slot_for(&grown, slot->key, slot->length, slot->hash) = *slot;
  }
  *dictionary = grown;
  return true;
}

void *dictionary_find(const struct dictionary *dictionary, const void *key, size_t length) {
  return dictionary->count ? slot_for(dictionary, key, length, hash_of(key, length))->record : NULL;
}

void *dictionary_enter(struct dictionary *dictionary, struct arena *arena, const void *key, size_t length,
                       size_t record_bytes) {
  if (2 * dictionary->count >= dictionary->capacity && !grow(dictionary, arena)) return NULL;
  uint32_t hash = hash_of(key, length);
  struct dictionary_slot *slot = slot_for(dictionary, key, length, hash);
  if (slot->record) return slot->record;

  char *record = arena_alloc(arena, 1, record_bytes + length);
  if (!record) return NULL;
  *slot = (struct dictionary_slot){record, memcpy(record + record_bytes, key, length), (uint32_t)length, hash};
  dictionary->count++;
  return record;
}
