#include "core/call.h"

#include "core/fault.h"
#include "core/graph.h"
#include "core/trace/spans.h"
#include "core/trace/trace.h"

static _Thread_local bool in_callback;

kiln_status call_begin(struct call *call, const char *name) {
  call->errors = error_scope_open(name);
  call->name = name;
  call->began = trace_is_on() ? process_clock() : 0;
  call->context = NULL;
  call->recorder = NULL;
  call->cleans_up = false;
  call->held_count = 0;
  if (process_forked())
    return FAIL(KILN_ERROR_DEVICE_LOST, "this process was made by fork, which GPU drivers don't survive; fork before "
                                        "the first Kiln call, or exec in the child");
  if (in_callback) return FAIL(KILN_ERROR_INVALID_ARGUMENT, "a stream's callback may not call Kiln");
  return KILN_OK;
}

void call_end(struct call *call) {
  if (error_pending()) {
    if (call->context && kiln_error_status() == KILN_ERROR_DEVICE_LOST) fault_note(call->context);
    if (call->recorder) graph_spoil(call->recorder);
  }
  if (call->began != 0 && !process_forked() && !in_callback) {
    trace_call(call->name, call->began);
    if (call->context) spans_collect_now_and_then(call->context);
  }
  while (call->held_count) object_release(call->held[--call->held_count]);
  error_scope_close(&call->errors);
}

kiln_status call_hold(struct call *call, uint64_t id, enum object_kind kind, struct object **out) {
  struct object *object = *out = object_acquire(id, kind);
  if (!object) return object_explain(id, kind);
  call->held[call->held_count++] = object;

  if (call->context == object->context) return KILN_OK;
  if (call->context)
    return FAIL(KILN_ERROR_INVALID_HANDLE, "the %s belongs to another context than the %s", object_kind_name(kind),
                object_kind_name(id_kind(call->held[0]->id)));
  call->context = object->context;
  return call->cleans_up ? KILN_OK : fault_repeat(call->context->device);
}

kiln_status call_close(uint64_t id, enum object_kind kind) {
  return object_close(id, kind) ? KILN_OK : object_explain(id, kind);
}

void call_back(kiln_callback *callback, kiln_status status, void *user) {
  in_callback = true;
  callback(status, user);
  in_callback = false;
}
