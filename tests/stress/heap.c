#include "heap.h"

#include <errno.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdlib.h>

static _Atomic uint64_t allocations, doomed;
static _Atomic int64_t bytes_held;

uint64_t heap_allocations(void) { return allocations; }
int64_t heap_bytes(void) { return bytes_held; }
void heap_fail_at(uint64_t nth) { doomed = allocations + nth; }

bool heap_stop_failing(void) {
  uint64_t number = atomic_exchange(&doomed, 0);
  return number && allocations >= number;
}

static bool may_allocate(void) {
  if (++allocations != doomed) return true;
  errno = ENOMEM;
  return false;
}

static void *counted(void *memory) {
  bytes_held += (int64_t)malloc_usable_size(memory);
  return memory;
}

#define WRAP(result, name, ...)      \
  result __real_##name(__VA_ARGS__); \
  result __wrap_##name(__VA_ARGS__); \
  result __wrap_##name(__VA_ARGS__)

WRAP(void *, malloc, size_t bytes) { return may_allocate() ? counted(__real_malloc(bytes)) : NULL; }
WRAP(void *, calloc, size_t count, size_t bytes) {
  return may_allocate() ? counted(__real_calloc(count, bytes)) : NULL;
}
WRAP(void *, strdup, const char *text) { return may_allocate() ? counted(__real_strdup(text)) : NULL; }
WRAP(void *, strndup, const char *text, size_t most) {
  return may_allocate() ? counted(__real_strndup(text, most)) : NULL;
}

WRAP(void *, aligned_alloc, size_t alignment, size_t bytes) {
  return may_allocate() ? counted(__real_aligned_alloc(alignment, bytes)) : NULL;
}

WRAP(void *, realloc, void *memory, size_t bytes) {
  const size_t before = malloc_usable_size(memory);
  void *moved = may_allocate() ? counted(__real_realloc(memory, bytes)) : NULL;
  if (moved) bytes_held -= (int64_t)before;
  return moved;
}

WRAP(void *, reallocarray, void *memory, size_t count, size_t size) {
  size_t bytes;
  return __builtin_mul_overflow(count, size, &bytes) ? NULL : __wrap_realloc(memory, bytes);
}

WRAP(void, free, void *memory) {
  bytes_held -= (int64_t)malloc_usable_size(memory);
  __real_free(memory);
}
