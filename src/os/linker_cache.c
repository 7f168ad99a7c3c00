#include "os/linker_cache.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static const char magic[] = "glibc-ld.so.cache1.1";

struct header {
  char magic[sizeof magic - 1];
  uint32_t entry_count;
  uint32_t unused[6];
};

struct entry {
  uint32_t flags;
  uint32_t name, path; /* offsets from the header */
  uint32_t unused;
  uint64_t needed_hardware;
};

struct cache {
  const char *start; /* the header */
  size_t bytes, entry_count;
};

/* Before glibc 2.32 a table in an older format came first. */
static struct cache find_table(const char *file, size_t file_bytes) {
  const char *start = memmem(file, file_bytes, magic, sizeof magic - 1);
  size_t bytes = start ? file_bytes - (size_t)(start - file) : 0;
  struct header header;
  if (bytes < sizeof header) return (struct cache){0};
  memcpy(&header, start, sizeof header);
  return (struct cache){start, bytes, min_u64(header.entry_count, (bytes - sizeof header) / sizeof(struct entry))};
}

static const char *string_at(const struct cache *cache, size_t offset) {
  return offset < cache->bytes && memchr(cache->start + offset, 0, cache->bytes - offset) ? cache->start + offset : "";
}

/* "" unless the entry is for `name`, on any model of processor. */
static const char *entry_path(const struct cache *cache, size_t index, const char *name) {
  struct entry entry;
  memcpy(&entry, cache->start + sizeof(struct header) + index * sizeof entry, sizeof entry);
  bool wanted = !entry.needed_hardware && strcmp(string_at(cache, entry.name), name) == 0;
  return wanted ? string_at(cache, entry.path) : "";
}

static const char *map_file(const char *path, size_t *bytes) {
  int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return NULL;
  struct stat facts;
  *bytes = fstat(file, &facts) == 0 ? (size_t)facts.st_size : 0;
  void *mapped = mmap(NULL, *bytes, PROT_READ, MAP_PRIVATE, file, 0);
  close(file);
  return mapped == MAP_FAILED ? NULL : mapped;
}

bool linker_cache_find(const char *cache_path, const char *const *names,
                       bool (*accept)(const char *path, void *context), void *context) {
  size_t bytes;
  const char *file = map_file(cache_path, &bytes);
  if (!file) return false;

  struct cache cache = find_table(file, bytes);
  bool found = false;
  for (; *names && !found; names++) {
    for (size_t i = 0; i < cache.entry_count && !found; i++) {
      const char *path = entry_path(&cache, i, *names);
      found = path[0] == '/' && accept(path, context);
    }
  }
  munmap((void *)file, bytes);
  return found;
}
