/* Streams that their owner captures into a graph. */
#include "backend/cuda/functions.h"

static kiln_status read_capture(const struct native_stream *stream, CUstreamCaptureStatus *status, cuuint64_t *id,
                                CUgraph *graph) {
  return cuda_check(cuStreamGetCaptureInfo_v2(stream->handle, status, id, graph, NULL, NULL),
                    "asking whether a stream is being captured");
}

kiln_status cuda_capture_query(struct native_stream *stream, uint64_t *id) {
  *id = 0;
  if (!stream->handle || stream->handle == CU_STREAM_LEGACY) return KILN_OK; /* which can't be captured */
  CUDA_ENTER_TO_QUEUE(stream->context);
  CUstreamCaptureStatus status;
  cuuint64_t number = 0;
  KILN_TRY(read_capture(stream, &status, &number, NULL));
  if (status != CU_STREAM_CAPTURE_STATUS_NONE) *id = number + 1;
  return KILN_OK;
}

static void run_at_end(void *argument) {
  struct host_task *end = argument;
  end->run(end, KILN_OK);
}

/* The driver counts a user object's references in the graph, its clones, its executables and their queued runs. */
kiln_status cuda_capture_watch(struct native_stream *stream, struct host_task *end) {
  CUDA_ENTER(stream->context);
  const char *doing = "tying buffers to a captured graph";
  CUstreamCaptureStatus status;
  CUgraph graph;
  CUuserObject object;
  KILN_TRY(read_capture(stream, &status, NULL, &graph));
  if (status != CU_STREAM_CAPTURE_STATUS_ACTIVE) return cuda_check(CUDA_ERROR_STREAM_CAPTURE_INVALIDATED, doing);
  KILN_TRY(cuda_check(cuUserObjectCreate(&object, end, run_at_end, 1, CU_USER_OBJECT_NO_DESTRUCTOR_SYNC), doing));
  /* If this fails the object is left alive, since releasing it would run `end` after the caller has been told no. */
  return cuda_check(cuGraphRetainUserObject(graph, object, 1, CU_GRAPH_USER_OBJECT_MOVE), doing);
}
