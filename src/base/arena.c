#include "base/arena.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

struct arena_page {
  struct arena_page *older;
  size_t used, capacity;
  _Alignas(max_align_t) char bytes[];
};

static char *take_uncleared(struct arena *arena, size_t bytes) {
  if (bytes > SIZE_MAX / 2) return NULL;
  bytes = round_up(bytes, _Alignof(max_align_t));

  struct arena_page *page = arena->newest;
  if (!page || page->capacity - page->used < bytes) {
    size_t capacity = max_u64(bytes, page ? min_u64(2 * page->capacity, MIB) : KIB);
    page = malloc(sizeof *page + capacity);
    if (!page) return NULL;
    *page = (struct arena_page){.older = arena->newest, .capacity = capacity};
    arena->newest = page;
  }
  page->used += bytes;
  return page->bytes + page->used - bytes;
}

void *arena_alloc(struct arena *arena, size_t count, size_t item_bytes) {
  size_t bytes;
  if (__builtin_mul_overflow(count, item_bytes, &bytes)) return NULL;
  char *taken = take_uncleared(arena, bytes);
  return taken ? memset(taken, 0, bytes) : NULL;
}

void *arena_copy(struct arena *arena, const void *bytes, size_t length) {
  char *copy = take_uncleared(arena, length + 1);
  if (!copy) return NULL;
  copy[length] = '\0';
  return length ? memcpy(copy, bytes, length) : copy;
}

char *arena_strdup(struct arena *arena, const char *string) { return arena_copy(arena, string, strlen(string)); }

const char **arena_words(struct arena *arena, const char *string) {
  char *rest = arena_strdup(arena, string);
  const char **words = arena_alloc(arena, strlen(string) / 2 + 2, sizeof *words);
  if (!rest || !words) return NULL;
  for (size_t i = 0; (words[i] = cut_word(&rest, " \t\r\n")); i++) continue;
  return words;
}

void arena_free(struct arena *arena) {
  while (arena->newest) {
    struct arena_page *page = arena->newest;
    arena->newest = page->older;
    free(page);
  }
}
