/* The OpenCL back end's part of struct backend, which says what each function does. */
#ifndef KILN_BACKEND_OPENCL_FUNCTIONS_H
#define KILN_BACKEND_OPENCL_FUNCTIONS_H

#include "backend/opencl/check.h"

struct context_state {
  cl_command_queue service; /* for maps and allocation, which must not wait behind the user's work */
  mutex events;             /* held while an event's handle is read or replaced */
};

/* device.c */
kiln_status opencl_discover(struct discovery *out);

/* info.c */
kiln_status opencl_attribute(const struct device *device, uint32_t number, size_t index, int64_t *out);
kiln_status opencl_string(const struct platform *platform, const struct device *device, uint32_t number,
                          struct text *out);

/* context.c */
kiln_status opencl_context_has_device(void *foreign_context, const struct device *device, bool *has);
kiln_status opencl_context_open(struct native_context *context);
void opencl_context_close(struct native_context *context);

/* memory.c */
kiln_status opencl_memory_open(struct native_context *context, struct memory *memory);
void opencl_memory_close(struct native_context *context, struct memory *memory);

/* stream.c */
kiln_status opencl_stream_open(struct native_stream *stream);
void opencl_stream_close(struct native_stream *stream);
kiln_status opencl_stream_sync(struct native_stream *stream);
kiln_status opencl_stream_wait(struct native_stream *stream, struct native_event *event);
kiln_status opencl_event_open(struct native_event *event);
void opencl_event_close(struct native_event *event);
kiln_status opencl_event_record(struct native_stream *stream, struct native_event *event);
kiln_status opencl_event_query(struct native_event *event, bool *done);
kiln_status opencl_event_sync(struct native_event *event);
kiln_status opencl_event_elapsed(struct native_event *start, struct native_event *end, double *seconds);
kiln_status opencl_poll(cl_event event, bool *done);

/* tasks.c, which keeps a stream's `state` */
kiln_status opencl_tasks_open(struct native_stream *stream);
void opencl_tasks_close(struct native_stream *stream);
kiln_status opencl_submit_task(struct native_stream *stream, struct host_task *task);

/* submit.c */
kiln_status opencl_submit(struct native_stream *stream, const struct command *command);

/* module/functions.c */
extern const struct module_functions opencl_modules;

#endif
