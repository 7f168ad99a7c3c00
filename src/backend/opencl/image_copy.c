/* Copies to and from images. The core counts an image's bytes as if its rows were packed, and may merge rows or cut
 * them between pixels. OpenCL takes only rectangles, so each copy is split into those. */
#include "backend/opencl/functions.h"
#include "backend/opencl/image.h"

struct origin {
  size_t pixel[3];
};

static struct origin origin_of(struct place place) {
  const struct image_shape *shape = &place.memory->image;
  if (!memory_is_image(place.memory)) return (struct origin){{0}};
  uint64_t index = place.offset / shape->pixel_bytes, row = index / shape->size[0];
  return (struct origin){{index % shape->size[0], row % shape->size[1], row / shape->size[1]}};
}

static const struct image_shape *shape_in(const struct copy *copy) {
  return memory_is_image(copy->to.memory) ? &copy->to.memory->image : &copy->from.memory->image;
}

/* NVIDIA's driver copies between a buffer and a 1D array only for the array's first layer. So each row goes by way of
 * `one_layer`, an array of that one row. */
static cl_int queue_layers_through(cl_command_queue queue, const struct copy *copy, cl_mem one_layer) {
  const size_t start[3] = {0}, row[] = {copy->row_bytes / shape_in(copy)->pixel_bytes, 1, 1};
  cl_mem to = copy->to.memory->handle, from = copy->from.memory->handle;
  bool into_image = memory_is_image(copy->to.memory);
  struct origin layer = origin_of(into_image ? copy->to : copy->from);
  size_t offset = into_image ? copy->from.offset : copy->to.offset;

  cl_int code = CL_SUCCESS;
  for (uint64_t i = 0; code == CL_SUCCESS && i < copy->rows; i++, layer.pixel[1]++, offset += copy->row_bytes) {
    code = into_image ? clEnqueueCopyBufferToImage(queue, from, one_layer, offset, start, row, 0, NULL, NULL)
                      : clEnqueueCopyImage(queue, from, one_layer, layer.pixel, start, row, 0, NULL, NULL);
    if (code != CL_SUCCESS) break;
    code = into_image ? clEnqueueCopyImage(queue, one_layer, to, start, layer.pixel, row, 0, NULL, NULL)
                      : clEnqueueCopyImageToBuffer(queue, one_layer, to, start, row, offset, 0, NULL, NULL);
  }
  return code;
}

static cl_int queue_layer_by_layer(struct native_context *context, cl_command_queue queue, const struct copy *copy) {
  struct image_shape shape = *shape_in(copy);
  shape.size[1] = 1;
  cl_int code;
  cl_mem one_layer = opencl_image_create(context, &shape, NULL, &code);
  if (code != CL_SUCCESS) return code;
  code = queue_layers_through(queue, copy, one_layer);
  clReleaseMemObject(one_layer); /* the queued commands hold it */
  return code;
}

/* It lies within one slice of each image. A buffer's rows are packed. */
static cl_int queue_rectangle(struct native_context *context, cl_command_queue queue, const struct copy *copy) {
  struct place to = copy->to, from = copy->from;
  struct origin target = origin_of(to), source = origin_of(from);
  size_t region[] = {copy->row_bytes / shape_in(copy)->pixel_bytes, copy->rows, 1};
  size_t host_pitch = is_on_host(from) ? copy->from_pitch : copy->to_pitch;
  if (copy->rows == 1 || host_pitch == copy->row_bytes) host_pitch = 0;
  cl_bool waits = copy_is_pageable(copy);
  cl_mem to_handle = to.memory->handle, from_handle = from.memory->handle;

  if (is_on_host(from))
    return clEnqueueWriteImage(queue, to_handle, waits, target.pixel, region, host_pitch, 0, place_host(from), 0, NULL,
                               NULL);
  if (is_on_host(to))
    return clEnqueueReadImage(queue, from_handle, waits, source.pixel, region, host_pitch, 0, place_host(to), 0, NULL,
                              NULL);
  bool has_buffer = !memory_is_image(from.memory) || !memory_is_image(to.memory);
  if (has_buffer && shape_in(copy)->kind == KILN_IMAGE_1D_ARRAY && quirks_of(context)->copies_first_layer_only)
    return queue_layer_by_layer(context, queue, copy);
  if (!memory_is_image(from.memory))
    return clEnqueueCopyBufferToImage(queue, from_handle, to_handle, from.offset, target.pixel, region, 0, NULL, NULL);
  if (!memory_is_image(to.memory))
    return clEnqueueCopyImageToBuffer(queue, from_handle, to_handle, source.pixel, region, to.offset, 0, NULL, NULL);
  return clEnqueueCopyImage(queue, from_handle, to_handle, source.pixel, target.pixel, region, 0, NULL, NULL);
}

/* How many rows of the copy one rectangle can take on this side. */
static uint64_t rows_at_once(const struct copy *copy, struct place place, uint64_t pitch) {
  const struct image_shape *shape = &place.memory->image;
  if (memory_is_image(place.memory))
    return pitch == image_row_bytes(shape) ? shape->size[1] - origin_of(place).pixel[1] : 1;
  /* For a 1D array, OpenCL has two pitches that could part the layers, so neither is relied on. */
  const struct image_shape *other = shape_in(copy);
  /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): the other side is an image */
  bool takes_pitch = is_on_host(place) && other->kind != KILN_IMAGE_1D_ARRAY && pitch % other->pixel_bytes == 0;
  return takes_pitch || pitch == copy->row_bytes ? copy->rows : 1;
}

/* No row of the copy runs past the end of a row of an image. */
static cl_int queue_rows(struct native_context *context, cl_command_queue queue, struct copy rest) {
  while (rest.rows) {
    struct copy piece = rest;
    piece.rows = min_u64(rest.rows, min_u64(rows_at_once(&rest, rest.to, rest.to_pitch),
                                            rows_at_once(&rest, rest.from, rest.from_pitch)));
    cl_int code = queue_rectangle(context, queue, &piece);
    if (code != CL_SUCCESS) return code;
    rest.rows -= piece.rows;
    rest.to.offset += piece.rows * rest.to_pitch;
    rest.from.offset += piece.rows * rest.from_pitch;
  }
  return CL_SUCCESS;
}

static uint64_t bytes_left_in_row(struct place place) {
  if (!memory_is_image(place.memory)) return UINT64_MAX;
  uint64_t row_bytes = image_row_bytes(&place.memory->image);
  return row_bytes - place.offset % row_bytes;
}

/* One unbroken range: the end of a row, whole rows, and the start of another. */
static cl_int queue_range(struct native_context *context, cl_command_queue queue, struct place to, struct place from,
                          uint64_t bytes) {
  while (bytes) {
    struct copy piece = {to, from, .rows = 1};
    piece.row_bytes = min_u64(bytes, min_u64(bytes_left_in_row(to), bytes_left_in_row(from)));
    piece.to_pitch = piece.from_pitch = piece.row_bytes;
    if (piece.row_bytes == image_row_bytes(shape_in(&piece))) piece.rows = bytes / piece.row_bytes;
    cl_int code = queue_rows(context, queue, piece);
    if (code != CL_SUCCESS) return code;
    uint64_t moved = piece.rows * piece.row_bytes;
    to.offset += moved;
    from.offset += moved;
    bytes -= moved;
  }
  return CL_SUCCESS;
}

cl_int opencl_queue_image_copy(struct native_context *context, cl_command_queue queue, const struct copy *copy) {
  bool rows_fit = copy->row_bytes <= min_u64(bytes_left_in_row(copy->to), bytes_left_in_row(copy->from));
  if (rows_fit) return queue_rows(context, queue, *copy);
  cl_int code = CL_SUCCESS;
  for (uint64_t row = 0; code == CL_SUCCESS && row < copy->rows; row++) {
    struct place to = {copy->to.memory, copy->to.offset + row * copy->to_pitch};
    struct place from = {copy->from.memory, copy->from.offset + row * copy->from_pitch};
    code = queue_range(context, queue, to, from, copy->row_bytes);
  }
  return code;
}
