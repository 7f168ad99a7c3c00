/* Copies from one context to another. */
#include <stdlib.h>

#include "core/transfer/copy.h"

enum { RELAY_BYTES = 64 * MIB };

/* Each side has a stream, of its buffer's context. */
struct crossing {
  struct side to, from;
  struct stream *to_stream, *from_stream;
  uint64_t bytes;
};

/* A fault is blamed on the context that the call is dealing with. */
static void turn_to(struct call *call, const struct stream *stream) { call->context = stream->object.context; }

static kiln_status hold_side(struct call *call, kiln_stream stream_handle, kiln_buffer buffer, uint64_t bytes,
                             struct stream **stream, struct side *side) {
  call->context = NULL;
  KILN_TRY(hold_stream(call, stream_handle, stream));
  KILN_TRY(stream_refuse_recorder(*stream));
  KILN_TRY(timeline_refuse_capture((*stream)->timeline, "a copy between streams"));
  KILN_TRY(hold_buffer(call, buffer, &side->buffer));
  return buffer_check_range(side->buffer, side->layout.offset, bytes);
}

/* The destination's stream does the copy, between two waits that tie the source's stream to it. */
static kiln_status copy_directly(struct call *call, const struct crossing *copy) {
  struct timeline *to = copy->to_stream->timeline, *from = copy->from_stream->timeline;
  struct use source = use_of_buffer(copy->from.buffer, copy->from.layout.offset, copy->bytes, false);
  KILN_TRY(submit_begin(from, (struct uses){&source, 1}));
  KILN_TRY(timeline_follow(to, from, timeline_stamp(from)));
  turn_to(call, copy->to_stream);
  KILN_TRY(copy_region(copy->to_stream, copy->to, copy->from, (struct shape){copy->bytes, 1, 1}));
  kiln_status status = timeline_follow(from, to, timeline_stamp(to));
  if (status != KILN_OK) {
    ERROR_QUIET();
    (void)timeline_sync(to); /* nothing else would keep the source alive for the copy */
  }
  submit_end(from, (struct uses){&source, 1});
  return status;
}

static kiln_status copy_through_host(struct call *call, struct crossing copy) {
  void *relay = malloc(min_u64(copy.bytes, RELAY_BYTES));
  kiln_status status = relay ? KILN_OK : FAIL_NO_MEMORY();
  for (uint64_t done = 0; status == KILN_OK && done < copy.bytes; done += RELAY_BYTES) {
    struct shape part = {min_u64(copy.bytes - done, RELAY_BYTES), 1, 1};
    struct side host = {.host = relay};
    turn_to(call, copy.from_stream);
    status = copy_region(copy.from_stream, host, copy.from, part);
    if (status != KILN_OK) break;
    turn_to(call, copy.to_stream);
    status = copy_region(copy.to_stream, copy.to, host, part);
    copy.to.layout.offset += RELAY_BYTES;
    copy.from.layout.offset += RELAY_BYTES;
  }
  free(relay);
  return status;
}

kiln_status kiln_copy_between(kiln_stream to_stream, kiln_buffer to_buffer, uint64_t to_offset, kiln_stream from_stream,
                              kiln_buffer from_buffer, uint64_t from_offset, uint64_t bytes) {
  API_CALL(call);
  struct crossing copy = {.to.layout.offset = to_offset, .from.layout.offset = from_offset, .bytes = bytes};
  KILN_TRY(hold_side(&call, to_stream, to_buffer, bytes, &copy.to_stream, &copy.to));
  KILN_TRY(hold_side(&call, from_stream, from_buffer, bytes, &copy.from_stream, &copy.from));
  if (!bytes) return KILN_OK;

  struct context *target = copy.to_stream->object.context, *source = copy.from_stream->object.context;
  if (target != source) {
    if (target->backend != source->backend || !target->backend->context_connect) return copy_through_host(&call, copy);
    KILN_TRY(target->backend->context_connect(&target->native, &source->native));
  }
  return copy_directly(&call, &copy);
}
