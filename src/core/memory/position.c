#include "core/memory/position.h"

struct position block_position(const struct block *block, uint64_t offset) {
  const struct memory *memory = &block->memory;
  if (memory->kind == KILN_MEMORY_HOST) return (struct position){NULL, (uintptr_t)memory->host + offset};
  /* Nothing else can lie in such a block, and the pool may yet exchange its memory. */
  bool is_private =
      memory->origin == MEMORY_ALLOCATED && memory->kind == KILN_MEMORY_DEVICE && !atomic_load(&block->exposed);
  if (is_private) return (struct position){block, offset};
  if (block->context->device->handles_are_addresses) return (struct position){NULL, (uintptr_t)memory->handle + offset};
  return (struct position){memory->handle, offset};
}
