#include "core/transfer/staging.h"

#include <stdlib.h>

#include "core/transfer/copy_threads.h"
#include "os/cpus.h"

/* Tuned on an H200 with PCIe 5; `kiln bench` shows the effect of a change. */
enum {
  CHUNK_BYTES = 2 * MIB,
  MAX_CHUNKS = MAX_SHARED_COPIES,
  TRANSFER_CHUNKS = 16,
  BYTES_PER_NEW_CHUNK = 8 * MIB, /* pinning is slow, so a transfer adds only what it can pay for */
  FEWEST_STEPS = 4,              /* so that the two halves overlap even in a short transfer */
  PIECES_PER_STEP = 8,
  SMALLEST_PIECE = 64 * KIB,
  BYTES_PER_THREAD = 128 * KIB,
  CACHED_UPLOAD_BYTES = 64 * MIB, /* from here on, chunks pass from the cores' caches to the shared one in time */
  CACHED_DOWNLOAD_BYTES = MIB,    /* up to here the result may as well stay in the cache */
};

struct chunk {
  struct memory memory;
  struct native_event moved; /* the device's last copy into or out of it */
  bool in_flight;            /* false once that copy is known to have finished */
  struct shared_copy host_copy;
  struct chunk *next;
};

struct staging {
  struct copy_threads copiers;
  unsigned max_threads;
  mutex lock;
  struct chunk *free, **free_end; /* the longest unused first */
  unsigned chunk_count;
};

/* Step N uses chunk N % chunk_count, and has two halves: a copy on the host and one by the device. An upload does
 * them in that order, and a download in the other. */
struct transfer {
  struct timeline *timeline;
  struct staging *staging;
  const struct backend *backend;
  bool upload;
  char *host;
  struct place device;
  uint64_t bytes, step_bytes, steps;
  unsigned threads;
  struct chunk *chunks[TRANSFER_CHUNKS];
  size_t chunk_count;
  uint64_t begun, halfway, ended; /* counts of steps */
};

/* ---- The chunks ---- */

static void free_chunk(struct context *context, struct chunk *chunk) {
  context->backend->event_close(&chunk->moved);
  context->backend->memory_close(&context->native, &chunk->memory);
  free(chunk);
}

static struct chunk *new_chunk(struct context *context) {
  struct chunk *chunk = calloc(1, sizeof *chunk);
  if (!chunk) return NULL;
  chunk->memory = (struct memory){.kind = KILN_MEMORY_HOST, .bytes = CHUNK_BYTES};
  chunk->moved.context = &context->native;
  if (context->backend->event_open(&chunk->moved) == KILN_OK) {
    if (context->backend->memory_open(&context->native, &chunk->memory) == KILN_OK) return chunk;
    context->backend->event_close(&chunk->moved);
  }
  free(chunk);
  return NULL;
}

static kiln_status poll_chunk(const struct backend *backend, struct chunk *chunk) {
  bool done = true;
  if (chunk->in_flight) KILN_TRY(backend->event_query(&chunk->moved, &done));
  chunk->in_flight = !done;
  return KILN_OK;
}

/* Never waits for a chunk, which another stream may hold for any length of time. */
static void take_chunks(struct transfer *transfer) {
  ERROR_QUIET();
  struct staging *staging = transfer->staging;
  size_t wanted = min_u64(transfer->steps, TRANSFER_CHUNKS);
  mutex_lock(&staging->lock);
  for (struct chunk **link = &staging->free; *link && transfer->chunk_count < wanted;) {
    struct chunk *chunk = *link;
    if (poll_chunk(transfer->backend, chunk) != KILN_OK || chunk->in_flight) {
      link = &chunk->next;
      continue;
    }
    *link = chunk->next;
    if (!*link) staging->free_end = link;
    transfer->chunks[transfer->chunk_count++] = chunk;
  }
  size_t adding = min_u64(min_u64(wanted - transfer->chunk_count, MAX_CHUNKS - staging->chunk_count),
                          divide_up(transfer->bytes, BYTES_PER_NEW_CHUNK));
  staging->chunk_count += adding;
  mutex_unlock(&staging->lock);

  for (struct chunk *chunk; adding && (chunk = new_chunk(transfer->timeline->context)); adding--)
    transfer->chunks[transfer->chunk_count++] = chunk;
  if (!adding) return;
  LOCK_SCOPE(&staging->lock);
  staging->chunk_count -= adding;
}

static struct chunk *chunk_of(const struct transfer *transfer, uint64_t step) {
  return transfer->chunks[step % transfer->chunk_count];
}

static void give_back_chunks(struct transfer *transfer) {
  struct staging *staging = transfer->staging;
  LOCK_SCOPE(&staging->lock);
  for (size_t i = 0; i < transfer->chunk_count; i++) {
    struct chunk *chunk = chunk_of(transfer, transfer->begun + i);
    chunk->next = NULL;
    *staging->free_end = chunk;
    staging->free_end = &chunk->next;
  }
}

/* ---- The two halves of a step ---- */

static uint64_t bytes_of(const struct transfer *transfer, uint64_t step) {
  return min_u64(transfer->step_bytes, transfer->bytes - step * transfer->step_bytes);
}

static void start_on_host(struct transfer *transfer, uint64_t step) {
  struct chunk *chunk = chunk_of(transfer, step);
  struct shared_copy *copy = &chunk->host_copy;
  char *host = transfer->host + step * transfer->step_bytes;
  copy->to = transfer->upload ? chunk->memory.host : host;
  copy->from = transfer->upload ? host : chunk->memory.host;
  copy->bytes = bytes_of(transfer, step);
  copy->piece_bytes = max_u64(SMALLEST_PIECE, round_up(divide_up(transfer->step_bytes, PIECES_PER_STEP), 4 * KIB));
  copy->uncached = transfer->upload ? transfer->bytes < CACHED_UPLOAD_BYTES : transfer->bytes > CACHED_DOWNLOAD_BYTES;
  copy_threads_post(&transfer->staging->copiers, copy);
}

static kiln_status start_on_device(struct transfer *transfer, uint64_t step) {
  struct chunk *chunk = chunk_of(transfer, step);
  struct place pinned = {&chunk->memory, 0};
  struct place device = {transfer->device.memory, transfer->device.offset + step * transfer->step_bytes};
  struct command command = {COMMAND_COPY, .copy = {.to = transfer->upload ? device : pinned,
                                                   .from = transfer->upload ? pinned : device,
                                                   .row_bytes = bytes_of(transfer, step),
                                                   .rows = 1}};
  KILN_TRY(transfer->backend->submit(&transfer->timeline->native, &command));
  chunk->in_flight = true;
  return transfer->backend->event_record(&transfer->timeline->native, &chunk->moved);
}

static kiln_status start_half(struct transfer *transfer, uint64_t step, bool on_host) {
  if (!on_host) return start_on_device(transfer, step);
  start_on_host(transfer, step);
  return KILN_OK;
}

static kiln_status poll_half(struct transfer *transfer, uint64_t step, bool on_host, bool *done) {
  struct chunk *chunk = chunk_of(transfer, step);
  if (!on_host) KILN_TRY(poll_chunk(transfer->backend, chunk));
  *done = on_host ? shared_copy_done(&chunk->host_copy) : !chunk->in_flight;
  return KILN_OK;
}

/* ---- The pipeline ---- */

/* Does the most pressing thing that needs no waiting, if there is one. */
static kiln_status advance(struct transfer *transfer, bool *advanced) {
  *advanced = false;
  if (transfer->halfway < transfer->begun) {
    KILN_TRY(poll_half(transfer, transfer->halfway, transfer->upload, advanced));
    if (*advanced) return start_half(transfer, transfer->halfway++, !transfer->upload);
  }
  bool more = transfer->begun < transfer->steps;
  if (more && transfer->begun - transfer->ended < transfer->chunk_count) {
    *advanced = true;
    return start_half(transfer, transfer->begun++, transfer->upload);
  }
  if (transfer->ended < transfer->halfway && (more || !transfer->upload)) {
    KILN_TRY(poll_half(transfer, transfer->ended, !transfer->upload, advanced));
    transfer->ended += *advanced;
  }
  return KILN_OK;
}

static void help_copying(struct copy_threads *copiers, unsigned *idle_turns) {
  if (copy_threads_help(copiers)) *idle_turns = 0;
  else if (++*idle_turns < 2000) thread_relax();
  else thread_yield(); /* the thread with the last piece may need this core */
}

static kiln_status run(struct transfer *transfer) {
  struct copy_threads *copiers = &transfer->staging->copiers;
  copy_threads_wake(copiers, transfer->threads);
  /* An upload is over once the user's memory has been read, with its last chunks still in flight. */
  for (unsigned idle_turns = 0; (transfer->upload ? transfer->halfway : transfer->ended) < transfer->steps;) {
    bool advanced;
    KILN_TRY(advance(transfer, &advanced));
    if (advanced) continue;
    if (transfer->halfway != (transfer->upload ? transfer->begun : transfer->ended)) {
      help_copying(copiers, &idle_turns);
      continue;
    }
    struct chunk *oldest = chunk_of(transfer, transfer->ended);
    KILN_TRY(event_await(transfer->timeline->context, &oldest->moved));
    oldest->in_flight = false;
    copy_threads_wake(copiers, transfer->threads); /* that may have taken long enough for them to fall asleep */
  }
  return KILN_OK;
}

/* After a failure, sees that nothing still touches the user's memory or the chunks. */
static void abandon(struct transfer *transfer) {
  ERROR_QUIET();
  unsigned idle_turns = 0;
  for (size_t i = 0; i < transfer->chunk_count; i++)
    while (!shared_copy_done(&transfer->chunks[i]->host_copy)) help_copying(&transfer->staging->copiers, &idle_turns);
  (void)timeline_sync(transfer->timeline);
}

kiln_status staging_copy(struct timeline *timeline, const struct copy *copy, bool *staged) {
  struct context *context = timeline->context;
  *staged = false;
  const struct staging_tuning *tuning = &context->backend->staging;
  bool upload = copy->from.memory->origin == MEMORY_PAGEABLE;
  if (!context->staging || copy->rows > 1) return KILN_OK;
  if (copy->row_bytes < (upload ? tuning->smallest_upload : tuning->smallest_download)) return KILN_OK;

  struct transfer transfer = {.timeline = timeline,
                              .staging = context->staging,
                              .backend = context->backend,
                              .upload = upload,
                              .host = place_host(upload ? copy->from : copy->to),
                              .device = upload ? copy->to : copy->from,
                              .bytes = copy->row_bytes};
  if (context->backend->is_pinned && context->backend->is_pinned(&context->native, transfer.host)) return KILN_OK;

  transfer.step_bytes =
      min_u64(CHUNK_BYTES, max_u64(tuning->smallest_step, round_up(divide_up(transfer.bytes, FEWEST_STEPS), 4 * KIB)));
  transfer.steps = divide_up(transfer.bytes, transfer.step_bytes);
  transfer.threads = (unsigned)min_u64(context->staging->max_threads, transfer.bytes / BYTES_PER_THREAD);
  take_chunks(&transfer);
  if (!transfer.chunk_count) return KILN_OK;

  *staged = true;
  kiln_status status = run(&transfer);
  if (status != KILN_OK) abandon(&transfer);
  give_back_chunks(&transfer);
  return status;
}

kiln_status staging_create(struct context *context, int32_t max_threads) {
  if (max_threads == KILN_TRANSFER_THREADS_OFF || context->device->shares_host_memory) return KILN_OK;
  uint64_t threads = min_u64(cpus_usable() - 1, MAX_COPY_THREADS);
  if (max_threads) threads = min_u64(threads, (uint64_t)max_threads);
  if (!threads) return KILN_OK;

  struct staging *staging = context->staging = calloc(1, sizeof *staging);
  if (!staging) return FAIL_NO_MEMORY();
  staging->max_threads = (unsigned)threads;
  staging->free_end = &staging->free;
  mutex_init(&staging->lock);
  copy_threads_open(&staging->copiers);
  return KILN_OK;
}

void staging_free(struct context *context) {
  struct staging *staging = context->staging;
  if (!staging) return;
  copy_threads_close(&staging->copiers);
  for (struct chunk *chunk = staging->free, *next; chunk; chunk = next) {
    next = chunk->next;
    free_chunk(context, chunk);
  }
  free(staging);
}
