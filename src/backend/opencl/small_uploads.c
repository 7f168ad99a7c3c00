#include "backend/opencl/small_uploads.h"

#include <stdlib.h>
#include <string.h>

#include "backend/opencl/functions.h"
#include "backend/opencl/image.h"

enum { ROOM_BYTES = 64 * KIB, LARGEST_UPLOAD = 16 * KIB };

static bool is_small_upload(const struct copy *copy) {
  return copy->from.memory->origin == MEMORY_PAGEABLE && !memory_is_image(copy->to.memory) && copy->rows == 1 &&
         copy->row_bytes <= LARGEST_UPLOAD;
}

bool small_upload_queue(struct native_stream *stream, const struct copy *copy) {
  if (!quirks_of(stream->context)->blocks_slowly || !is_small_upload(copy)) return false;
  struct stream_state *state = stream->state;
  struct small_uploads *uploads = &state->small_uploads;
  size_t bytes = copy->row_bytes;
  LOCK_SCOPE(&state->lock);
  if (!uploads->room) uploads->room = malloc(ROOM_BYTES);
  if (!uploads->room || bytes > ROOM_BYTES - uploads->used) return false;

  const char *kept = memcpy(uploads->room + uploads->used, place_host(copy->from), bytes);
  cl_mem to = copy->to.memory->handle;
  if (clEnqueueWriteBuffer(stream->handle, to, CL_FALSE, copy->to.offset, bytes, kept, 0, NULL, NULL) != CL_SUCCESS)
    return false;
  uploads->used += bytes;
  uploads->count++;
  return true;
}

uint64_t small_uploads_count(struct native_stream *stream) {
  struct stream_state *state = stream->state;
  LOCK_SCOPE(&state->lock);
  return state->small_uploads.count;
}

void small_uploads_finished(struct native_stream *stream, uint64_t count) {
  struct stream_state *state = stream->state;
  LOCK_SCOPE(&state->lock);
  if (state->small_uploads.count == count) state->small_uploads.used = 0; /* else another thread has added one */
}
