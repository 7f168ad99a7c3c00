#include "core/memory/pool.h"

#include <inttypes.h>
#include <stdlib.h>

#include "core/handle/call.h"
#include "core/handle/desc.h"

enum {
  SMALLEST_BLOCK = 256,
  CAREFUL_TAKES = 1024, /* after a reuse made one stream wait for another */
  BUSY_BLOCKS_KEPT = 4, /* in a bin, before a careful take settles for one of them */
};

/* Each power of two has eight bins. */
static struct bin *bin_for(struct pool *pool, kiln_memory kind, uint64_t bytes, uint64_t *rounded) {
  uint64_t last_byte = max_u64(bytes, SMALLEST_BLOCK) - 1;
  int step_bits = 60 - __builtin_clzll(last_byte);
  /* Large blocks are few, so searching their bin is cheaper than wasting an eighth of each. */
  *rounded = (last_byte | (min_u64((uint64_t)1 << step_bits, 2 * MIB) - 1)) + 1;
  uint64_t index = 8 * (uint64_t)(step_bits - 4) + (last_byte >> step_bits & 7);
  return &pool->bins[kind][min_u64(index, POOL_BINS - 1)];
}

/* The trace may block on its file, so this is never called under the lock. */
static void trace_size(struct context *context) {
  if (!context->spans) return;
  struct pool *pool = &context->pool;
  uint64_t used_bytes, idle_bytes;
  {
    SPIN_SCOPE(&pool->lock);
    used_bytes = pool->used_bytes;
    idle_bytes = pool->idle_bytes;
  }
  trace_pool(context->device->record.id, pool->number, used_bytes, idle_bytes);
}

/* ---- Under the pool's lock ---- */

static void count_used(struct context *context, uint64_t bytes) {
  struct pool *pool = &context->pool;
  pool->used_bytes += bytes;
  pool->peak_used_bytes = max_u64(pool->peak_used_bytes, pool->used_bytes);
}

static void shelve(struct pool *pool, struct block *block, bool as_newest) {
  uint64_t rounded;
  struct bin *bin = bin_for(pool, block->memory.kind, block->memory.bytes, &rounded);
  block->older = as_newest ? bin->newest : NULL;
  block->newer = as_newest ? NULL : bin->oldest;
  *(block->older ? &block->older->newer : &bin->oldest) = block;
  *(block->newer ? &block->newer->older : &bin->newest) = block;
  bin->count++;
  pool->idle_bytes += block->memory.bytes;
}

static void unshelve(struct pool *pool, struct bin *bin, struct block *block) {
  *(block->older ? &block->older->newer : &bin->oldest) = block->newer;
  *(block->newer ? &block->newer->older : &bin->newest) = block->older;
  bin->count--;
  pool->idle_bytes -= block->memory.bytes;
}

/* ---- Reuse ---- */

/* The newest block is the likeliest to be in a cache, and to be used on the same stream again. */
static struct block *take_newest(struct context *context, struct bin *bin, uint64_t bytes) {
  struct pool *pool = &context->pool;
  SPIN_SCOPE(&pool->lock);
  struct block *block = bin->newest;
  while (block && block->memory.bytes < bytes) block = block->older;
  if (!block) return NULL;

  uint32_t careful = atomic_load_explicit(&pool->careful_takes, memory_order_relaxed);
  if (careful) atomic_store_explicit(&pool->careful_takes, careful - 1, memory_order_relaxed);
  bool may_be_busy = block->memory.kind == KILN_MEMORY_DEVICE && !careful;
  if (!may_be_busy && !usage_passed(context, &block->earlier)) return NULL;
  unshelve(pool, bin, block);
  count_used(context, block->memory.bytes);
  return block;
}

/* The oldest is the likeliest to have finished. */
static struct block *take_oldest(struct context *context, struct bin *bin, uint64_t bytes) {
  struct pool *pool = &context->pool;
  struct block *block;
  bool enough_kept;
  {
    SPIN_SCOPE(&pool->lock);
    for (block = bin->oldest; block && block->memory.bytes < bytes;) block = block->newer;
    if (!block) return NULL;
    enough_kept = bin->count >= BUSY_BLOCKS_KEPT;
    unshelve(pool, bin, block);
  }

  bool usable = usage_poll(context, &block->earlier) || (enough_kept && block->memory.kind == KILN_MEMORY_DEVICE);
  SPIN_SCOPE(&pool->lock);
  if (usable) count_used(context, block->memory.bytes);
  else shelve(pool, block, false);
  return usable ? block : NULL;
}

void pool_give_back(struct context *context, struct block *block) {
  /* Each use waited for `earlier`, so from now on the uses stand for both. */
  if (usage_any(&block->usage)) usage_replace(&block->earlier, &block->usage);
  struct pool *pool = &context->pool;
  {
    SPIN_SCOPE(&pool->lock);
    pool->used_bytes -= block->memory.bytes;
    shelve(pool, block, true);
  }
  trace_size(context);
}

kiln_status block_follow_earlier(struct block *block, struct timeline *timeline) {
  if (!usage_any(&block->earlier) || usage_includes(&block->usage, timeline)) return KILN_OK;
  bool had_to_wait;
  KILN_TRY(usage_follow(timeline, &block->earlier, &had_to_wait));
  if (had_to_wait) atomic_store(&timeline->context->pool.careful_takes, CAREFUL_TAKES);
  return KILN_OK;
}

/* ---- Giving memory back to the driver ---- */

static uint64_t bytes_on_device(const struct memory *memory) {
  return memory->kind == KILN_MEMORY_HOST ? 0 : memory->bytes;
}

void pool_disown(struct context *context, struct block *block) {
  struct pool *pool = &context->pool;
  atomic_fetch_sub(&pool->device_bytes, bytes_on_device(&block->memory));
  {
    SPIN_SCOPE(&pool->lock);
    pool->used_bytes -= block->memory.bytes;
  }
  trace_size(context);
}

/* The largest go first, which takes the fewest calls. */
static struct block *take_surplus(struct pool *pool, uint64_t keep_bytes) {
  SPIN_SCOPE(&pool->lock);
  for (size_t index = POOL_BINS; pool->idle_bytes > keep_bytes && index-- > 0;) {
    for (size_t kind = 0; kind < MEMORY_KINDS; kind++) {
      struct block *block = pool->bins[kind][index].oldest;
      if (!block) continue;
      unshelve(pool, &pool->bins[kind][index], block);
      return block;
    }
  }
  return NULL;
}

static void release(struct context *context, struct block *block) {
  atomic_fetch_sub(&context->pool.device_bytes, bytes_on_device(&block->memory));
  context->backend->memory_close(&context->native, &block->memory);
  free(block);
  trace_size(context);
}

kiln_status pool_trim(struct context *context, uint64_t keep_bytes) {
  struct pool *pool = &context->pool;
  for (struct block *block; (block = take_surplus(pool, keep_bytes));) {
    kiln_status status = usage_await(context, &block->earlier);
    if (status != KILN_OK) {
      SPIN_SCOPE(&pool->lock);
      shelve(pool, block, false);
      return status;
    }
    release(context, block);
  }
  return KILN_OK;
}

void pool_close(struct context *context) {
  for (struct block *block; (block = take_surplus(&context->pool, 0));) release(context, block);
}

/* ---- New memory ---- */

/* How much may stay idle. With no limit that is enough for a program's working set, twice over for changing sizes. */
static uint64_t idle_allowance(struct context *context) {
  struct pool *pool = &context->pool;
  SPIN_SCOPE(&pool->lock);
  if (pool->limit_bytes) return pool->limit_bytes - min_u64(pool->limit_bytes, pool->used_bytes);
  return min_u64(max_u64(256 * MIB, 2 * pool->peak_used_bytes), context->device->record.memory_bytes / 2);
}

/* Counts the block as used from now on, so that threads can't pass the limit together. It may cut the rounding. */
static kiln_status reserve(struct pool *pool, uint64_t bytes, uint64_t *block_bytes) {
  SPIN_SCOPE(&pool->lock);
  uint64_t room = pool->limit_bytes ? pool->limit_bytes - min_u64(pool->limit_bytes, pool->used_bytes) : UINT64_MAX;
  if (max_u64(bytes, 1) > room)
    return FAIL(KILN_ERROR_OUT_OF_MEMORY,
                "%" PRIu64 " bytes don't fit the pool's limit of %" PRIu64 " bytes, of which %" PRIu64 " are in use",
                bytes, pool->limit_bytes, pool->used_bytes);
  *block_bytes = min_u64(*block_bytes, room);
  pool->used_bytes += *block_bytes;
  return KILN_OK;
}

static kiln_status open_memory(struct context *context, struct memory *memory) {
  KILN_TRY(pool_trim(context, idle_allowance(context)));
  kiln_status status = context->backend->memory_open(&context->native, memory);
  if (status != KILN_ERROR_OUT_OF_MEMORY) return status;

  error_discard();
  if (atomic_load(&context->deferred)) KILN_TRY(context_sync(context));
  deferred_collect(context);
  KILN_TRY(pool_trim(context, 0));
  return context->backend->memory_open(&context->native, memory);
}

static kiln_status allocate(struct context *context, kiln_memory kind, uint64_t bytes, uint64_t rounded,
                            struct block **out) {
  struct pool *pool = &context->pool;
  const kiln_device *device = &context->device->record;
  deferred_collect(context);
  struct memory memory = {.kind = kind, .bytes = min_u64(rounded, device->max_buffer_bytes)};
  KILN_TRY(reserve(pool, bytes, &memory.bytes));
  struct block *block = calloc(1, sizeof *block);
  kiln_status status = block ? open_memory(context, &memory) : FAIL_NO_MEMORY();

  SPIN_SCOPE(&pool->lock);
  pool->used_bytes -= memory.bytes;
  if (status == KILN_OK) {
    count_used(context, memory.bytes);
    pool->driver_allocations++;
    atomic_fetch_add(&pool->device_bytes, bytes_on_device(&memory));
    block->memory = memory;
    *out = block;
    return KILN_OK;
  }
  free(block);
  if (!block || status != KILN_ERROR_OUT_OF_MEMORY) return status;
  return FAIL_NATIVE(status, kiln_error_native(),
                     "no room for %" PRIu64 " bytes; %s has %" PRIu64 ", and this context's buffers take %" PRIu64
                     " (%s)",
                     bytes, device->id, device->memory_bytes, pool->used_bytes, error_reason());
}

kiln_status pool_take(struct context *context, kiln_memory kind, uint64_t bytes, struct block **out) {
  const kiln_device *device = &context->device->record;
  if (bytes > device->max_buffer_bytes)
    return FAIL(KILN_ERROR_OUT_OF_MEMORY,
                "%" PRIu64 " bytes are more than the %" PRIu64 " that %s allows in one buffer", bytes,
                device->max_buffer_bytes, device->id);
  uint64_t rounded;
  struct bin *bin = bin_for(&context->pool, kind, bytes, &rounded);
  *out = take_newest(context, bin, bytes);
  if (!*out) *out = take_oldest(context, bin, bytes);
  if (!*out) KILN_TRY(allocate(context, kind, bytes, rounded, out));
  trace_size(context);
  return KILN_OK;
}

/* ---- The public calls ---- */

kiln_status kiln_pool_describe(kiln_context handle, kiln_pool_info *info) {
  API_CALL(call);
  struct context *context;
  KILN_TRY(hold_context(&call, handle, &context));
  struct pool *pool = &context->pool;
  SPIN_SCOPE(&pool->lock);
  kiln_pool_info facts = {.used_bytes = pool->used_bytes,
                          .idle_bytes = pool->idle_bytes,
                          .peak_used_bytes = pool->peak_used_bytes,
                          .limit_bytes = pool->limit_bytes,
                          .driver_allocations = pool->driver_allocations};
  return INFO_WRITE(info, &facts);
}

kiln_status kiln_pool_set_limit(kiln_context handle, uint64_t bytes) {
  API_CALL(call);
  struct context *context;
  KILN_TRY(hold_context(&call, handle, &context));
  {
    SPIN_SCOPE(&context->pool.lock);
    context->pool.limit_bytes = bytes;
  }
  return bytes ? pool_trim(context, idle_allowance(context)) : KILN_OK;
}

kiln_status kiln_pool_trim(kiln_context handle, uint64_t keep_bytes) {
  API_CALL(call);
  struct context *context;
  KILN_TRY(hold_context(&call, handle, &context));
  KILN_TRY(pool_trim(context, keep_bytes));
  deferred_collect(context);
  return KILN_OK;
}
