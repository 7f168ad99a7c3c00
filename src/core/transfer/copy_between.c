/* Copies from one context to another. */
#include <stdlib.h>

#include "core/transfer/copy.h"

enum { RELAY_BYTES = 64 * MIB };

/* A buffer and a stream of one context. */
struct party {
  struct stream *stream;
  struct timeline *timeline;
  struct object *buffer;
  uint64_t offset;
};

static struct resources resources_of(const struct party *party) {
  return (struct resources){&party->buffer, .count = 1};
}

static struct side side_of(const struct party *party, uint64_t done) {
  return (struct side){.buffer = (struct buffer *)party->buffer, .layout.offset = party->offset + done};
}

/* A fault is blamed on the context that the call is dealing with. */
static void turn_to(struct call *call, const struct party *party) { call->context = party->timeline->context; }

static kiln_status hold_party(struct call *call, kiln_stream stream, kiln_buffer handle, uint64_t bytes,
                              struct party *party) {
  call->context = NULL;
  struct buffer *buffer;
  KILN_TRY(hold_stream(call, stream, &party->stream));
  KILN_TRY(stream_refuse_recorder(party->stream));
  KILN_TRY(hold_buffer(call, handle, &buffer));
  party->timeline = party->stream->timeline;
  party->buffer = &buffer->object;
  return buffer_check_range(buffer, party->offset, bytes);
}

/* The destination's stream does the copy, between two waits that tie the source's stream to it. */
static kiln_status copy_directly(struct call *call, const struct party *to, const struct party *from, uint64_t bytes) {
  KILN_TRY(submit_begin(from->timeline, resources_of(from)));
  KILN_TRY(timeline_follow(to->timeline, from->timeline, timeline_stamp(from->timeline)));
  turn_to(call, to);
  KILN_TRY(copy_region(to->stream, side_of(to, 0), side_of(from, 0), (struct shape){bytes, 1, 1}, resources_of(to)));
  kiln_status status = timeline_follow(from->timeline, to->timeline, timeline_stamp(to->timeline));
  if (status != KILN_OK) {
    ERROR_QUIET();
    (void)timeline_sync(to->timeline); /* nothing else would keep the source alive for the copy */
  }
  submit_end(from->timeline, resources_of(from));
  return status;
}

static kiln_status copy_through_host(struct call *call, const struct party *to, const struct party *from,
                                     uint64_t bytes) {
  void *relay = malloc(min_u64(bytes, RELAY_BYTES));
  kiln_status status = relay ? KILN_OK : FAIL_NO_MEMORY();
  for (uint64_t done = 0; status == KILN_OK && done < bytes; done += RELAY_BYTES) {
    struct shape part = {min_u64(bytes - done, RELAY_BYTES), 1, 1};
    struct side host = {.host = relay};
    turn_to(call, from);
    status = copy_region(from->stream, host, side_of(from, done), part, resources_of(from));
    if (status != KILN_OK) break;
    turn_to(call, to);
    status = copy_region(to->stream, side_of(to, done), host, part, resources_of(to));
  }
  free(relay);
  return status;
}

kiln_status kiln_copy_between(kiln_stream to_stream, kiln_buffer to_buffer, uint64_t to_offset, kiln_stream from_stream,
                              kiln_buffer from_buffer, uint64_t from_offset, uint64_t bytes) {
  API_CALL(call);
  struct party to = {.offset = to_offset}, from = {.offset = from_offset};
  KILN_TRY(hold_party(&call, to_stream, to_buffer, bytes, &to));
  KILN_TRY(hold_party(&call, from_stream, from_buffer, bytes, &from));
  if (!bytes) return KILN_OK;

  struct context *target = to.timeline->context, *source = from.timeline->context;
  if (target != source) {
    if (target->backend != source->backend || !target->backend->context_connect)
      return copy_through_host(&call, &to, &from, bytes);
    KILN_TRY(target->backend->context_connect(&target->native, &source->native));
  }
  return copy_directly(&call, &to, &from, bytes);
}
