/* Small uploads of ordinary memory, on a driver whose blocking writes are slow. The stream keeps a copy of the bytes
 * until its next sync, and writes from there without waiting. */
#ifndef KILN_BACKEND_OPENCL_SMALL_UPLOADS_H
#define KILN_BACKEND_OPENCL_SMALL_UPLOADS_H

#include "backend/backend.h"

/* Guarded by the stream's lock. */
struct small_uploads {
  char *room; /* made on first need */
  size_t used;
  uint64_t count; /* of all that were ever queued */
};

/* False if nothing was queued, since this is another kind of copy or there is no room for it. */
bool small_upload_queue(struct native_stream *stream, const struct copy *copy);

/* Take the count before a call that finishes the stream's work, and hand it back afterwards to free the room. */
uint64_t small_uploads_count(struct native_stream *stream);
void small_uploads_finished(struct native_stream *stream, uint64_t count);

#endif
