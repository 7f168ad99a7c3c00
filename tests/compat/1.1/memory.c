/* Views, images and native work, with no kernel. */
#include "../1.0/check.h"

static kiln_context gpu;
static kiln_stream stream;

static void views(void) {
  kiln_buffer whole, tail, last;
  uint16_t halves[2];
  KILN_MUST(KILN_ALLOC(gpu, uint32_t, 3, &whole));
  KILN_MUST(KILN_UPLOAD(stream, whole, 0, ((const uint32_t[]){1, 2, 0x40003fc0}), 3));
  KILN_MUST(kiln_buffer_view(whole, 4, KILN_BUFFER_DESC(.bytes = 8, .type = KILN_U32), &tail));
  KILN_MUST(kiln_buffer_view(tail, 4, KILN_BUFFER_DESC(.bytes = 4, .type = KILN_BF16, .label = "last"), &last));
  REFUSED(OUT_OF_RANGE, kiln_buffer_view(whole, 12, KILN_BUFFER_DESC(.bytes = 1), &(kiln_buffer){0}));
  KILN_MUST(kiln_buffer_destroy(whole));
  KILN_MUST(kiln_buffer_destroy(tail));
  KILN_MUST(kiln_download(stream, halves, last, 0, sizeof halves));
  CHECK(halves[0] == 0x3fc0 && halves[1] == 0x4000 && kiln_type_bytes(KILN_BF16) == 2);
  SAME_TEXT(kiln_type_name(KILN_BF16), "bfloat16");
}

static void images(void) {
  const kiln_image_desc *desc = KILN_IMAGE_DESC(.width = 2, .height = 2, .kind = KILN_IMAGE_2D, .flags = 0,
                                                .label = "a", .channels = KILN_CHANNELS_RGBA, .pixel = KILN_PIXEL_U8);
  const kiln_region left = {.width = 1, .height = 2}, corner = {.x = 1, .y = 1, .width = 1, .height = 1};
  const kiln_layout packed = {0};
  kiln_image first, second, wrapped;
  kiln_buffer column;
  uint32_t pixels[4];
  void *native;
  KILN_MUST(kiln_image_create(gpu, desc, &first));
  KILN_MUST(kiln_image_create(gpu, desc, &second));
  KILN_MUST(KILN_ALLOC(gpu, uint32_t, 2, &column));
  KILN_MUST(kiln_image_upload(stream, first, NULL, (const uint32_t[]){1, 2, 3, 4}, packed));
  KILN_MUST(kiln_image_copy(stream, second, NULL, first, NULL));
  KILN_MUST(kiln_image_copy_to_buffer(stream, column, packed, first, &(kiln_region){1, 0, 0, 1, 2, 1}));
  KILN_MUST(kiln_image_copy_from_buffer(stream, second, &left, column, packed));
  KILN_MUST(kiln_image_fill(stream, second, &corner, &(uint32_t){9}, 4));
  REFUSED(OUT_OF_RANGE, kiln_image_fill(stream, second, &(kiln_region){.width = 3, .height = 1}, &(uint32_t){9}, 4));

  KILN_MUST(kiln_image_native(second, stream, &native));
  KILN_MUST(kiln_image_wrap(gpu, native, desc, &wrapped));
  KILN_MUST(kiln_image_download(stream, pixels, packed, wrapped, NULL));
  CHECK(pixels[0] == 2 && pixels[1] == 2 && pixels[2] == 4 && pixels[3] == 9);
  KILN_MUST(kiln_image_destroy(wrapped));

  kiln_image_info info = {.struct_size = sizeof info};
  KILN_MUST(kiln_image_describe(first, &info));
  CHECK(info.width == 2 && info.height == 2 && info.depth == 1 && info.pixel_bytes == 4);
  CHECK(info.kind == KILN_IMAGE_2D && info.channels == KILN_CHANNELS_RGBA && info.pixel == KILN_PIXEL_U8);
  SAME_TEXT(info.label, "a");
  KILN_MUST(kiln_image_destroy(first));
  REFUSED(INVALID_HANDLE, kiln_image_describe(first, &info));

  KILN_MUST(
      kiln_image_create(gpu, KILN_IMAGE_DESC(.width = 2, .height = 2, .depth = 2, .kind = KILN_IMAGE_3D), &first));
  desc = KILN_IMAGE_DESC(.width = 2, .kind = KILN_IMAGE_1D_BUFFER, .pixel = KILN_PIXEL_U8, .buffer = column);
  KILN_MUST(kiln_image_create(gpu, desc, &first));
}

static kiln_status note_handle(void *native_stream, void *const *buffers, void *user) {
  (void)native_stream;
  *(void **)user = buffers[0];
  return KILN_OK;
}

static void native_work_and_recorded_uploads(void) {
  kiln_native_work *work = note_handle;
  kiln_buffer buffer;
  void *given, *expected;
  KILN_MUST(KILN_ALLOC(gpu, int, 1, &buffer));
  KILN_MUST(kiln_stream_add_native(stream, work, &given, &buffer, 1));
  KILN_MUST(kiln_buffer_native(buffer, stream, &expected));
  CHECK(given == expected);

  kiln_graph graph;
  kiln_stream recorder;
  int value = 7;
  KILN_MUST(kiln_graph_create(gpu, &graph));
  KILN_MUST(kiln_graph_record(graph, &recorder));
  KILN_MUST(KILN_UPLOAD(recorder, buffer, 0, &value, 1));
  KILN_MUST(kiln_graph_finish(graph));
  value = 0;
  KILN_MUST(kiln_graph_launch(stream, graph));
  KILN_MUST(KILN_DOWNLOAD(stream, &value, buffer, 0, 1));
  CHECK(value == 7);
}

int main(void) {
  CHECK(kiln_library_version().major == 1 && kiln_library_version().minor >= 1);
  gpu = open_device();
  stream = kiln_context_stream(gpu);
  views();
  images();
  native_work_and_recorded_uploads();
  return kiln_context_destroy(gpu);
}
