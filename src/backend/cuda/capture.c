/* Streams that their owner captures into a graph. */
#include "backend/cuda/functions.h"

kiln_status cuda_capture_query(struct native_stream *stream, uint64_t *id) {
  CUDA_ENTER_TO_QUEUE(stream->context);
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  cuuint64_t number = 0;
  CUresult result = cuStreamGetCaptureInfo_v2(stream->handle, &status, &number, NULL, NULL, NULL);
  *id = status == CU_STREAM_CAPTURE_STATUS_NONE ? 0 : number + 1;
  if (result != CUDA_ERROR_STREAM_CAPTURE_IMPLICIT)
    return cuda_check(result, "asking whether a stream is being captured");
  /* Any use of the default stream would spoil the capture of a stream that it waits for. This capture can't be watched,
   * so work for it is refused. */
  *id = UINT32_MAX;
  return KILN_OK;
}

static void run_at_end(void *argument) {
  struct host_task *end = argument;
  end->run(end, KILN_OK);
}

/* The driver counts a user object's references in the graph, its clones, its executables and their queued runs. */
kiln_status cuda_capture_watch(struct native_stream *stream, struct host_task *end) {
  CUDA_ENTER(stream->context);
  const char *doing = "adding work to a capture";
  CUstreamCaptureStatus status;
  CUgraph graph;
  CUuserObject object;
  KILN_TRY(cuda_check(cuStreamGetCaptureInfo_v2(stream->handle, &status, NULL, &graph, NULL, NULL), doing));
  if (status != CU_STREAM_CAPTURE_STATUS_ACTIVE) return cuda_check(CUDA_ERROR_STREAM_CAPTURE_INVALIDATED, doing);
  KILN_TRY(cuda_check(cuUserObjectCreate(&object, end, run_at_end, 1, CU_USER_OBJECT_NO_DESTRUCTOR_SYNC), doing));
  /* If this fails the object is left alive, since releasing it would run `end` after the caller has been told no. */
  return cuda_check(cuGraphRetainUserObject(graph, object, 1, CU_GRAPH_USER_OBJECT_MOVE), doing);
}
