/* For tests that play another library on the same CUDA device. */
#ifndef KILN_TESTS_API_WITH_CUDA_H
#define KILN_TESTS_API_WITH_CUDA_H

#include <kiln/cuda.h>

#include "support.h"

#define assert_cu(call) assert_ok(KILN_CU(call))

static inline void make_current(kiln_context context) {
  void *native;
  assert_ok(kiln_context_native(context, &native));
  assert_cu(cuCtxSetCurrent(native));
}

static inline CUstream native_stream(kiln_stream stream) {
  void *native;
  assert_ok(kiln_stream_native(stream, &native));
  return native;
}

static inline kiln_stream wrap_stream(CUstream native) {
  kiln_stream stream;
  assert_ok(kiln_stream_wrap(rig.context, native, &stream));
  return stream;
}

static inline void begin_capture(CUstream stream) {
  assert_cu(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
}

/* Fails the test if the capture was spoiled. */
static inline CUgraphExec end_capture(CUstream stream) {
  CUgraph graph;
  CUgraphExec executable;
  assert_cu(cuStreamEndCapture(stream, &graph));
  assert_cu(cuGraphInstantiateWithFlags(&executable, graph, 0));
  assert_cu(cuGraphDestroy(graph));
  return executable;
}

#endif
