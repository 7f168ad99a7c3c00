/* The frame around each public function. It names the call in messages, holds the objects that the call looks up until
 * it returns, and deals with what any failure can mean: a lost device, a spoiled recording.
 *
 *   kiln_status kiln_event_sync(kiln_event handle) {
 *     API_CALL(call);
 *     struct event *event;
 *     KILN_TRY(hold_event(&call, handle, &event));
 *
 * A public function that uses it never calls another. */
#ifndef KILN_CORE_CALL_H
#define KILN_CORE_CALL_H

#include "backend.h"
#include "base/error.h"
#include "base/process.h"
#include "core/object.h"

struct call {
  struct error_scope errors;
  const char *name;
  double began;            /* 0 unless it is traced */
  struct context *context; /* that of the first object held; the others must share it */
  struct stream *recorder; /* whose recording a failure spoils */
  bool cleans_up;          /* so it goes ahead on a lost device */
  size_t held_count;
  struct object *held[MAX_ARGUMENTS + 2];
};

#define API_CALL(call)                \
  CLEANUP(call_end) struct call call; \
  KILN_TRY(call_begin(&(call), __func__))

/* For a call with an output: refuses NULL, and zeroes it first. */
#define API_CALL_WITH_OUTPUT(call, out)             \
  if (out) __builtin_memset(out, 0, sizeof *(out)); \
  API_CALL(call);                                   \
  if (!(out)) return FAIL(KILN_ERROR_INVALID_ARGUMENT, "`" #out "` is NULL")

/* For a call that destroys `handle`. It succeeds for {0}, on a lost device, and (doing nothing) in a forked child. */
#define API_CALL_DESTROYING(call, handle)               \
  if (!(handle).id || process_forked()) return KILN_OK; \
  API_CALL(call);                                       \
  (call).cleans_up = true

kiln_status call_begin(struct call *call, const char *name);
void call_end(struct call *call);

/* Looks up a handle, and keeps its object alive until the call ends. */
kiln_status call_hold(struct call *call, uint64_t id, enum object_kind kind, struct object **out);

/* Defines `hold_NAME(call, handle, &object)` for a struct that starts with a struct object. */
#define DEFINE_HOLD(name, kind)                                                                     \
  static inline kiln_status hold_##name(struct call *call, kiln_##name handle, struct name **out) { \
    struct object *object;                                                                          \
    KILN_TRY(call_hold(call, handle.id, kind, &object));                                            \
    *out = (struct name *)object;                                                                   \
    return KILN_OK;                                                                                 \
  }

/* Closes a handle, or says why it can't. */
kiln_status call_close(uint64_t id, enum object_kind kind);

/* Runs a user's callback, refusing any call that it makes. */
void call_back(kiln_callback *callback, kiln_status status, void *user);

#endif
