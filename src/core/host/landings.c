#include "core/host/landings.h"

#include <stdlib.h>

#include "core/host/staging.h"

enum {
  MAX_FIELDS = 4,
  MAX_LANDINGS = 256,
  FLAGS_BYTES = MAX_LANDINGS * sizeof(uint32_t),
  FIELD_BYTES = 4 * MIB + FLAGS_BYTES,
  SMALL_FIELD_BYTES = 256 * KIB + FLAGS_BYTES, /* of the first, so that a few bytes pin little */
  ALIGNMENT = 64,
  CACHED_BYTES = MIB,
};

/* Pinned memory that starts with a flag for each landing. It is handed out in order, and is free again once all its
 * landings have been delivered. */
struct field {
  struct memory memory;
  uint64_t used_bytes;
  size_t flags_used, landings;
};

struct landing {
  struct packed_transfer packed;
  const char *start; /* of the user's memory */
  uint64_t span;
  struct field *field;
  struct place flag, bytes;
  bool has_landed;
};

/* The lock is never held across a call to the driver, which may be waiting for a task that needs it. */
struct landings {
  mutex lock, growth_lock;
  struct field fields[MAX_FIELDS];
  size_t field_count;
  struct landing waiting[MAX_LANDINGS]; /* the oldest first */
  _Atomic size_t count;
};

static _Atomic uint32_t *flag_of(const struct landing *landing) { return (void *)place_host(landing->flag); }

/* ---- Delivering ---- */

static void vacate(struct field *field) {
  if (--field->landings == 0) field->used_bytes = field->flags_used = 0;
}

void landings_deliver(struct context *context) {
  struct landings *landings = context->landings;
  if (!landings || !atomic_load(&landings->count)) return;
  LOCK_SCOPE(&landings->lock);
  /* The newest is looked at first, so that none is delivered ahead of one that landed before it. */
  size_t count = atomic_load(&landings->count), kept = 0;
  for (size_t i = count; i-- > 0;) landings->waiting[i].has_landed = atomic_load(flag_of(&landings->waiting[i]));
  for (const struct landing *each = landings->waiting; each < landings->waiting + count; each++) {
    if (!each->has_landed) {
      landings->waiting[kept++] = *each;
      continue;
    }
    staging_copy_on_host(context->staging, &each->packed, 0, each->packed.bytes, place_host(each->bytes));
    vacate(each->field);
  }
  atomic_store(&landings->count, kept);
}

bool landings_overlap(struct context *context, const char *host, uint64_t bytes) {
  struct landings *landings = context->landings;
  if (!atomic_load(&landings->count)) return false;
  LOCK_SCOPE(&landings->lock);
  for (size_t i = 0; i < landings->count; i++) {
    uintptr_t start = (uintptr_t)landings->waiting[i].start;
    if (start < (uintptr_t)host + bytes && (uintptr_t)host < start + landings->waiting[i].span) return true;
  }
  return false;
}

/* ---- Queueing ---- */

/* Gives the landing its place, and lists it. */
static bool take_room(struct landings *landings, struct landing *landing) {
  LOCK_SCOPE(&landings->lock);
  if (landings->count == MAX_LANDINGS) return false;
  for (struct field *field = landings->fields; field < landings->fields + landings->field_count; field++) {
    uint64_t start = FLAGS_BYTES + field->used_bytes;
    if (start + landing->packed.bytes > field->memory.bytes || field->flags_used == MAX_LANDINGS) continue;
    landing->field = field;
    landing->flag = (struct place){&field->memory, field->flags_used++ * sizeof(uint32_t)};
    landing->bytes = (struct place){&field->memory, start};
    field->used_bytes += round_up(landing->packed.bytes, ALIGNMENT);
    field->landings++;
    atomic_store(flag_of(landing), 0);
    landings->waiting[landings->count] = *landing;
    landings->count++;
    return true;
  }
  return false;
}

static bool add_field(struct context *context, uint64_t bytes) {
  ERROR_QUIET();
  struct landings *landings = context->landings;
  LOCK_SCOPE(&landings->growth_lock);
  if (landings->field_count == MAX_FIELDS || landings->count == MAX_LANDINGS) return false;
  bool is_small = !landings->field_count && FLAGS_BYTES + bytes <= SMALL_FIELD_BYTES;
  struct memory memory = {.kind = KILN_MEMORY_HOST, .bytes = is_small ? SMALL_FIELD_BYTES : FIELD_BYTES};
  if (context->backend->memory_open(&context->native, &memory) != KILN_OK) return false;
  mutex_lock(&landings->lock);
  landings->fields[landings->field_count++].memory = memory;
  mutex_unlock(&landings->lock);
  return true;
}

static kiln_status queue_copy(struct timeline *timeline, const struct landing *landing) {
  return packed_queue_on_device(&landing->packed, 0, landing->packed.bytes, landing->bytes, timeline);
}

static kiln_status queue_flag(struct timeline *timeline, const struct landing *landing) {
  struct fill raise = {landing->flag, sizeof(uint32_t), .pattern_bytes = sizeof(uint32_t), .pattern = {1}};
  return timeline->context->backend->submit(&timeline->native, &(struct command){COMMAND_FILL, .fill = raise});
}

static void withdraw(struct timeline *timeline, const struct landing *landing) {
  ERROR_QUIET();
  (void)timeline_sync(timeline); /* for what was queued of it */
  struct landings *landings = timeline->context->landings;
  LOCK_SCOPE(&landings->lock);
  size_t kept = 0;
  for (size_t i = 0; i < landings->count; i++)
    if (flag_of(&landings->waiting[i]) != flag_of(landing)) landings->waiting[kept++] = landings->waiting[i];
  landings->count = kept;
  vacate(landing->field);
}

/* False if there is no room for it. */
static bool list_landing(struct context *context, const struct copy *copy, struct landing *out) {
  if (!context->backend->fills_pinned || FLAGS_BYTES + copy_bytes(copy) > FIELD_BYTES) return false;
  *out = (struct landing){
      .packed = packed_transfer_of(copy), .start = place_host(copy->to), .span = copy_pageable_span(copy)};
  if (out->packed.bytes > CACHED_BYTES) out->packed.copy_rows = uncached_copy;
  landings_deliver(context);
  return take_room(context->landings, out) ||
         (add_field(context, out->packed.bytes) && take_room(context->landings, out));
}

kiln_status landings_queue(struct timeline *timeline, const struct copy *copy, bool *queued) {
  struct landing landing;
  *queued = list_landing(timeline->context, copy, &landing);
  if (!*queued) return KILN_OK;
  kiln_status status = queue_copy(timeline, &landing);
  if (status == KILN_OK) status = queue_flag(timeline, &landing);
  if (status != KILN_OK) withdraw(timeline, &landing);
  return status;
}

kiln_status landings_download(struct timeline *timeline, const struct copy *copy, bool *done) {
  struct landing landing;
  *done = list_landing(timeline->context, copy, &landing);
  if (!*done) return KILN_OK;
  kiln_status status = queue_copy(timeline, &landing);
  if (status == KILN_OK) status = timeline_sync(timeline);
  if (status == KILN_OK) atomic_store(flag_of(&landing), 1);
  else withdraw(timeline, &landing);
  landings_deliver(timeline->context);
  return status;
}

/* ---- Beginning and ending ---- */

static bool has_large_field(struct landings *landings) {
  LOCK_SCOPE(&landings->lock);
  return landings->field_count && landings->fields[landings->field_count - 1].memory.bytes == FIELD_BYTES;
}

void landings_prepare(struct context *context) {
  if (context->backend->fills_pinned && !has_large_field(context->landings)) (void)add_field(context, FIELD_BYTES);
}

kiln_status landings_create(struct context *context) {
  context->landings = calloc(1, sizeof *context->landings);
  if (!context->landings) return FAIL_NO_MEMORY();
  mutex_init(&context->landings->lock);
  mutex_init(&context->landings->growth_lock);
  return KILN_OK;
}

void landings_free(struct context *context) {
  struct landings *landings = context->landings;
  for (size_t i = 0; landings && i < landings->field_count; i++)
    context->backend->memory_close(&context->native, &landings->fields[i].memory);
  free(landings);
}
