/* Work for the CPU in a queue's order, which OpenCL has no command for.
 *
 * A task sits between a marker and a barrier that waits for a user event. The stream's own thread watches the marker,
 * runs the task and completes the event. Event callbacks would save that thread, but some drivers deliver them many
 * milliseconds late, and others on a thread that the device needs. */
#include <stdlib.h>

#include "backend/opencl/functions.h"

struct waiting_task {
  const struct native_context *context;
  struct host_task *task;
  cl_event reached, finished;
  struct waiting_task *next;
};

struct task_runner {
  mutex lock;
  condition changed;
  struct waiting_task *first, **end;
  bool started, stopping;
  thread thread;
};

static void free_waiting(struct waiting_task *waiting) {
  release_event(&waiting->reached);
  release_event(&waiting->finished);
  free(waiting);
}

static struct waiting_task *next_task(struct task_runner *runner) {
  LOCK_SCOPE(&runner->lock);
  while (!runner->first && !runner->stopping) condition_wait(&runner->changed, &runner->lock);
  struct waiting_task *waiting = runner->first;
  if (waiting) runner->first = waiting->next;
  if (!runner->first) runner->end = &runner->first;
  return waiting;
}

/* It polls because clWaitForEvents spins on some drivers, and runs the queue on the calling thread in others. */
static kiln_status await_marker(const struct native_context *context, cl_event marker) {
  ERROR_QUIET();
  /* Giving up drops the task unseen, so a failure must repeat before it counts as that of the work. */
  enum { TRIES = 3 };
  unsigned failures = 0;
  for (double pause = 0;; thread_back_off(&pause)) {
    bool done = false;
    kiln_status status = opencl_poll(context, marker, &done);
    failures = status == KILN_OK ? 0 : failures + 1;
    if (done || failures == TRIES) return status;
  }
}

static void *run_tasks(void *runner) {
  for (struct waiting_task *waiting; (waiting = next_task(runner));) {
    waiting->task->run(waiting->task, await_marker(waiting->context, waiting->reached));
    clSetUserEventStatus(waiting->finished, CL_COMPLETE);
    free_waiting(waiting);
  }
  return NULL;
}

struct task_runner *opencl_tasks_create(void) {
  struct task_runner *runner = calloc(1, sizeof *runner);
  if (!runner) return NULL;
  mutex_init(&runner->lock);
  condition_init(&runner->changed);
  runner->end = &runner->first;
  return runner;
}

void opencl_tasks_free(struct task_runner *runner) {
  mutex_lock(&runner->lock);
  runner->stopping = true;
  condition_wake_one(&runner->changed);
  mutex_unlock(&runner->lock);
  if (runner->started) thread_join(runner->thread);
  free(runner);
}

/* The lock keeps the runner's list in the queue's order. */
static cl_int enqueue(struct native_stream *stream, struct waiting_task *waiting) {
  struct task_runner *runner = ((struct stream_state *)stream->state)->tasks;
  LOCK_SCOPE(&runner->lock);
  if (!runner->started) runner->started = thread_start(&runner->thread, "kiln-stream", run_tasks, runner);
  if (!runner->started) return CL_OUT_OF_HOST_MEMORY;

  cl_int code;
  waiting->finished = clCreateUserEvent(stream->context->handle, &code);
  if (code == CL_SUCCESS) code = clEnqueueMarkerWithWaitList(stream->handle, 0, NULL, &waiting->reached);
  /* Rusticl completes flushed commands together, so the marker would otherwise wait for the barrier. */
  if (code == CL_SUCCESS) code = clFlush(stream->handle);
  if (code == CL_SUCCESS) code = clEnqueueBarrierWithWaitList(stream->handle, 1, &waiting->finished, NULL);
  if (code != CL_SUCCESS) return code;
  *runner->end = waiting;
  runner->end = &waiting->next;
  condition_wake_one(&runner->changed);
  return CL_SUCCESS;
}

kiln_status opencl_submit_task(struct native_stream *stream, struct host_task *task) {
  struct waiting_task *waiting = calloc(1, sizeof *waiting);
  if (!waiting) return FAIL_NO_MEMORY();
  waiting->context = stream->context;
  waiting->task = task;
  cl_int code = enqueue(stream, waiting);
  if (code == CL_SUCCESS) (void)clFlush(stream->handle); /* the task is the runner's now; the next wait reports this */
  else free_waiting(waiting);
  return opencl_check_queued(stream, code, "queueing work for the host");
}
