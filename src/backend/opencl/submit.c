/* Queues commands on a stream. */
#include "backend/opencl/functions.h"

/* ---- Launches ---- */

/* An argument with an offset needs a sub-buffer, which the driver keeps for as long as queued work uses it. */
struct sub_buffers {
  size_t count;
  cl_mem items[MAX_ARGUMENTS];
};

static cl_int set_place(cl_kernel kernel, cl_uint index, struct place place, struct sub_buffers *made) {
  cl_mem buffer = place.memory && place.offset < place.memory->bytes ? place.memory->handle : NULL;
  if (buffer && place.offset) {
    cl_int code;
    cl_buffer_region region = {place.offset, place.memory->bytes - place.offset};
    buffer = clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &code);
    if (code != CL_SUCCESS) return code;
    made->items[made->count++] = buffer;
  }
  return clSetKernelArg(kernel, index, sizeof buffer, &buffer);
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, const struct argument *argument, struct sub_buffers *made) {
  switch (argument->kind) {
  case ARGUMENT_VALUE: return clSetKernelArg(kernel, index, argument->bytes, argument_value(argument));
  case ARGUMENT_PLACE: return set_place(kernel, index, argument->place, made);
  case ARGUMENT_SHARED: return clSetKernelArg(kernel, index, argument->bytes, NULL);
  }
  return CL_INVALID_ARG_VALUE;
}

static cl_int queue_launch(cl_command_queue queue, const struct launch *launch) {
  cl_kernel kernel = launch->kernel->handle;
  struct sub_buffers made;
  made.count = 0;
  cl_int code = CL_SUCCESS;
  LOCK_SCOPE(&launch->kernel->lock);
  for (cl_uint i = 0; code == CL_SUCCESS && i < launch->argument_count; i++)
    code = set_argument(kernel, i, &launch->arguments[i], &made);
  const uint64_t *threads = launch->extent.threads;
  size_t global[] = {threads[0], threads[1], threads[2]},
         local[] = {launch->block[0], launch->block[1], launch->block[2]};
  if (code == CL_SUCCESS)
    code = clEnqueueNDRangeKernel(queue, kernel, launch->extent.dimensions, NULL, global, local, 0, NULL, NULL);
  while (made.count) clReleaseMemObject(made.items[--made.count]);
  return code;
}

/* ---- Copies and fills ---- */

static cl_int queue_range(cl_command_queue queue, const struct copy *copy) {
  struct place to = copy->to, from = copy->from;
  size_t bytes = copy->row_bytes;
  cl_bool waits = copy_is_pageable(copy);
  if (is_on_host(from))
    return clEnqueueWriteBuffer(queue, to.memory->handle, waits, to.offset, bytes, place_host(from), 0, NULL, NULL);
  if (is_on_host(to))
    return clEnqueueReadBuffer(queue, from.memory->handle, waits, from.offset, bytes, place_host(to), 0, NULL, NULL);
  return clEnqueueCopyBuffer(queue, from.memory->handle, to.memory->handle, from.offset, to.offset, bytes, 0, NULL,
                             NULL);
}

static cl_int queue_rectangle(cl_command_queue queue, const struct copy *copy) {
  struct place to = copy->to, from = copy->from;
  size_t to_pitch = copy->to_pitch, from_pitch = copy->from_pitch;
  size_t to_origin[] = {to.offset % to_pitch, to.offset / to_pitch, 0};
  size_t from_origin[] = {from.offset % from_pitch, from.offset / from_pitch, 0};
  size_t region[] = {copy->row_bytes, copy->rows, 1}, start[] = {0, 0, 0};
  cl_bool waits = copy_is_pageable(copy);
  if (is_on_host(from))
    return clEnqueueWriteBufferRect(queue, to.memory->handle, waits, to_origin, start, region, to_pitch, 0, from_pitch,
                                    0, place_host(from), 0, NULL, NULL);
  if (is_on_host(to))
    return clEnqueueReadBufferRect(queue, from.memory->handle, waits, from_origin, start, region, from_pitch, 0,
                                   to_pitch, 0, place_host(to), 0, NULL, NULL);
  return clEnqueueCopyBufferRect(queue, from.memory->handle, to.memory->handle, from_origin, to_origin, region,
                                 from_pitch, 0, to_pitch, 0, 0, NULL, NULL);
}

static bool refuses_shape(cl_int code) { return code == CL_INVALID_VALUE || code == CL_MEM_COPY_OVERLAP; }

static cl_int queue_rows_singly(cl_command_queue queue, const struct copy *copy, uint64_t first_row) {
  cl_int code = CL_SUCCESS;
  for (uint64_t i = first_row; code == CL_SUCCESS && i < copy->rows; i++) {
    struct copy row = *copy;
    row.to.offset += i * copy->to_pitch;
    row.from.offset += i * copy->from_pitch;
    code = queue_range(queue, &row);
  }
  return code;
}

static cl_int queue_copy(cl_command_queue queue, const struct copy *copy) {
  if (copy->rows == 1) return queue_range(queue, copy);
  cl_int code = queue_rectangle(queue, copy);
  if (!refuses_shape(code)) return code;

  /* Some drivers want room for a whole pitch after the last row's start, so that row goes by itself. */
  struct copy all_but_last = *copy;
  all_but_last.rows--;
  code = queue_rectangle(queue, &all_but_last);
  if (code == CL_SUCCESS) return queue_rows_singly(queue, copy, all_but_last.rows);

  /* Others judge overlap roughly, and refuse rows that only interleave. */
  return refuses_shape(code) ? queue_rows_singly(queue, copy, 0) : code;
}

/* NVIDIA's driver counts a fill's patterns from the buffer's start in a signed 32-bit number, and faults or fills the
 * wrong bytes beyond that. So a fill goes in parts, and a distant part through a sub-buffer. */
static cl_int queue_fill_part(cl_command_queue queue, const struct fill *fill, uint64_t offset, size_t bytes) {
  enum { SUB_BUFFER_ALIGNMENT = 64 * KIB };
  unsigned char pattern[sizeof fill->pattern];
  for (size_t i = 0; i < sizeof pattern; i++) pattern[i] = fill->pattern[i % fill->pattern_bytes];
  size_t pattern_bytes = (offset | bytes) % sizeof pattern ? fill->pattern_bytes : sizeof pattern; /* long is quick */

  cl_int code = CL_SUCCESS;
  cl_mem whole = fill->to.memory->handle, target = whole;
  if ((offset + bytes) / pattern_bytes > INT32_MAX) {
    cl_buffer_region region = {offset - offset % SUB_BUFFER_ALIGNMENT, offset % SUB_BUFFER_ALIGNMENT + bytes};
    target = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &code);
    if (code != CL_SUCCESS) return code;
    offset -= region.origin;
  }
  code = clEnqueueFillBuffer(queue, target, pattern, pattern_bytes, offset, bytes, 0, NULL, NULL);
  if (target != whole) clReleaseMemObject(target);
  return code;
}

static cl_int queue_fill(cl_command_queue queue, const struct fill *fill) {
  cl_int code = CL_SUCCESS;
  for (uint64_t done = 0; code == CL_SUCCESS && done < fill->bytes; done += GIB)
    code = queue_fill_part(queue, fill, fill->to.offset + done, min_u64(GIB, fill->bytes - done));
  return code;
}

/* ---- Any command ---- */

static cl_int queue_command(cl_command_queue queue, const struct command *command) {
  switch (command->kind) {
  case COMMAND_LAUNCH: return queue_launch(queue, &command->launch);
  case COMMAND_COPY: return queue_copy(queue, &command->copy);
  case COMMAND_FILL: return queue_fill(queue, &command->fill);
  }
  return CL_INVALID_OPERATION;
}

static void describe(const struct command *command, struct text *doing) {
  switch (command->kind) {
  case COMMAND_LAUNCH: text_printf(doing, "launching %s", command->launch.kernel->signature->name); break;
  case COMMAND_COPY: text_puts(doing, "copying memory"); break;
  case COMMAND_FILL: text_puts(doing, "filling memory"); break;
  }
}

kiln_status opencl_submit(struct native_stream *stream, const struct command *command) {
  cl_int code = queue_command(stream->handle, command);
  if (code == CL_SUCCESS) code = clFlush(stream->handle); /* some drivers start nothing until then */
  if (code == CL_SUCCESS) return KILN_OK;

  CLEANUP(text_free) struct text doing = {0};
  describe(command, &doing);
  return opencl_check_queued(stream, code, text_string(&doing));
}
