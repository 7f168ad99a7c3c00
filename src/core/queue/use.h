/* What a command touches. That keeps memory and modules alive for queued work, and orders a graph's commands. */
#ifndef KILN_CORE_QUEUE_USE_H
#define KILN_CORE_QUEUE_USE_H

#include "core/memory/buffer.h"
#include "core/module/module.h"

struct use {
  struct object *object;  /* a buffer or a kernel, which the call or the graph holds */
  struct usage *usage;    /* where the work is noted */
  struct block *block;    /* NULL for a kernel */
  uint64_t offset, bytes; /* within the block */
  bool writes;            /* or may write */
  uint32_t argument;      /* its index, in a launch */
};

/* An empty list may have no array, and C allows no arithmetic on NULL. */
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define EACH_USE(each, uses) for (struct use *each = (uses).items; each && each < (uses).items + (uses).count; each++)

HOT struct use use_of_buffer(struct buffer *buffer, uint64_t offset, uint64_t bytes, bool writes) {
  return (struct use){&buffer->object, &buffer->block->usage, buffer->block, buffer->start + offset, bytes, writes, 0};
}

HOT struct use use_of_kernel(struct kernel *kernel) {
  return (struct use){.object = &kernel->object, .usage = &kernel->module->usage};
}

#endif
