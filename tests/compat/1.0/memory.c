/* The portable API, as far as it needs no compiler and no kernel's result. */
#include "check.h"

static kiln_context gpu;
static kiln_stream stream;

static kiln_status sync_nothing(void) {
  KILN_TRY(kiln_stream_sync((kiln_stream){0}));
  return KILN_OK;
}

static void errors(void) {
  REFUSED(INVALID_HANDLE, sync_nothing());
  CHECK(kiln_error_status() == KILN_ERROR_INVALID_HANDLE && !kiln_error_native() && *kiln_error_message());
  kiln_error_clear();
  SAME_TEXT(kiln_error_message(), "");
  SAME_TEXT(kiln_status_name(KILN_ERROR_COMPILE), "KILN_ERROR_COMPILE");
  SAME_TEXT(kiln_type_name(KILN_F32), "float32");
  CHECK(kiln_type_bytes(KILN_F16) == 2);
  KILN_MUST(kiln_buffer_destroy((kiln_buffer){0}));
  CHECK(kiln_library_version().major == KILN_VERSION_MAJOR);
}

static void devices(void) {
  const kiln_device *device = kiln_context_device(gpu), *found;
  KILN_MUST(kiln_device_find(device->id, &found));
  CHECK(found == device && device->compute_units && device->memory_bytes);
  REFUSED(NO_DEVICE, kiln_device_find("name:no such device", &found));
  CHECK(kiln_device_at(0) && !kiln_device_at(kiln_device_count()));
  CHECK(kiln_platform_at(0) && !kiln_platform_at(kiln_platform_count()));
  CHECK(kiln_backend_at(1) && !kiln_backend_at(kiln_backend_count()));
  CHECK(kiln_platform_device_count(device->platform, device->kind) > 0);
  CHECK(kiln_platform_device_at(device->platform, NULL, 0)->platform == device->platform);

  int is_cuda = strcmp(device->platform->backend, "cuda") == 0;
  int64_t units;
  KILN_MUST(kiln_device_attribute(device, is_cuda ? 16 : 0x1002, 0, &units));
  CHECK(units == device->compute_units);
  kiln_version version;
  KILN_MUST(kiln_driver_version(device, &version));
  uint64_t free_bytes, total_bytes;
  KILN_MUST(kiln_context_memory(gpu, &free_bytes, &total_bytes));
  CHECK(free_bytes <= total_bytes);
}

static void transfers(void) {
  int in[8] = {1, 2, 3, 4, 5, 6, 7, 8}, out[8];
  kiln_buffer a, b;
  KILN_MUST(KILN_ALLOC(gpu, int, 8, &a));
  KILN_MUST(kiln_buffer_create(gpu, KILN_BUFFER_DESC(.bytes = sizeof in, .type = KILN_I32, .label = "b"), &b));
  kiln_buffer_info info = {.struct_size = sizeof info};
  KILN_MUST(kiln_buffer_describe(b, &info));
  CHECK(info.bytes == sizeof in && info.type == KILN_I32 && info.memory == KILN_MEMORY_DEVICE && *info.label == 'b');

  KILN_MUST(KILN_UPLOAD(stream, a, 0, in, 8));
  KILN_MUST(kiln_zero(stream, b));
  KILN_MUST(KILN_COPY(stream, int, b, 1, a, 6, 2));
  KILN_MUST(KILN_FILL(stream, int, b, 3, 2, -1));
  KILN_MUST(kiln_copy(stream, b, 20, a, 0, 4));
  KILN_MUST(kiln_fill(stream, b, 28, 4, &in[2], 4));
  KILN_MUST(KILN_DOWNLOAD(stream, out, b, 0, 8));
  CHECK(memcmp(out, (int[]){0, 7, 8, -1, -1, 1, 0, 3}, sizeof out) == 0);

  kiln_layout packed = {0}, column = {.offset = 4, .row_pitch = 8}, spaced = {.row_pitch = 8, .slice_pitch = 16};
  KILN_MUST(kiln_upload_2d(stream, b, column, in, packed, 4, 4));
  KILN_MUST(kiln_copy_3d(stream, b, spaced, a, column, 4, 2, 2));
  KILN_MUST(kiln_download_2d(stream, out, packed, b, packed, 8, 4));
  CHECK(memcmp(out, (int[]){2, 1, 4, 2, 6, 3, 8, 4}, sizeof out) == 0);

  REFUSED(OUT_OF_RANGE, kiln_upload(stream, a, 1, in, sizeof in));
  REFUSED(INVALID_ARGUMENT, kiln_copy(stream, a, 0, a, 4, 8));
  REFUSED(INVALID_ARGUMENT, KILN_FILL(stream, float, a, 0, 1, 1.5f));
  KILN_MUST(kiln_buffer_destroy(a));
  REFUSED(INVALID_HANDLE, kiln_zero(stream, a));
}

/* Large enough for Kiln's transfer threads, and at an odd address. */
static void large_transfers(void) {
  enum { BYTES = (24 << 20) + 5 };
  unsigned char *in = malloc(BYTES), *out = calloc(BYTES + 1, 1);
  CHECK(in && out);
  for (size_t i = 0; i < BYTES; i++) in[i] = (unsigned char)(i % 251);
  kiln_context other;
  kiln_buffer here, there;
  KILN_MUST(kiln_context_create(KILN_CONTEXT_DESC(.wait = KILN_WAIT_SLEEP, .transfer_threads = 2), &other));
  KILN_MUST(KILN_ALLOC(gpu, char, BYTES, &here));
  KILN_MUST(KILN_ALLOC(other, char, BYTES, &there));
  KILN_MUST(kiln_upload(stream, here, 0, in, BYTES));
  KILN_MUST(kiln_copy_between(kiln_context_stream(other), there, 0, stream, here, 0, BYTES));
  KILN_MUST(kiln_download(kiln_context_stream(other), out + 1, there, 0, BYTES));
  CHECK(memcmp(in, out + 1, BYTES) == 0);
  KILN_MUST(kiln_context_destroy(other));
  free(in);
  free(out);
}

static void count_success(kiln_status status, void *calls) { *(_Atomic int *)calls += status == KILN_OK; }

static void ordering(void) {
  kiln_stream second, recorder;
  kiln_event start, end;
  kiln_buffer device, host;
  kiln_graph graph;
  KILN_MUST(kiln_stream_create_with(gpu, KILN_STREAM_DESC(.priority = 0), &second));
  KILN_MUST(kiln_event_create(gpu, &start));
  KILN_MUST(kiln_event_create(gpu, &end));
  KILN_MUST(KILN_ALLOC(gpu, int, 1, &device));
  KILN_MUST(kiln_buffer_create(gpu, KILN_BUFFER_DESC(.bytes = 4, .memory = KILN_MEMORY_HOST), &host));
  KILN_MUST(kiln_graph_create(gpu, &graph));
  KILN_MUST(kiln_graph_record(graph, &recorder));
  KILN_MUST(KILN_FILL(recorder, int, device, 0, 1, 1234));
  KILN_MUST(kiln_graph_finish(graph));

  _Atomic int calls = 0;
  KILN_MUST(kiln_range_push("ordering"));
  KILN_MUST(kiln_event_record(stream, start));
  KILN_MUST(kiln_graph_launch(stream, graph));
  KILN_MUST(kiln_event_record(stream, end));
  KILN_MUST(kiln_stream_wait(second, end));
  KILN_MUST(kiln_copy(second, host, 0, device, 0, 4));
  KILN_MUST(kiln_stream_add_callback(second, count_success, &calls));
  KILN_MUST(kiln_stream_sync(second));
  KILN_MUST(kiln_range_pop());

  void *address;
  int done;
  double seconds;
  KILN_MUST(kiln_buffer_host(host, &address));
  KILN_MUST(kiln_event_elapsed(start, end, &seconds));
  KILN_MUST(kiln_event_query(end, &done));
  CHECK(*(int *)address == 1234 && calls == 1 && seconds >= 0 && done == 1);
  KILN_MUST(kiln_graph_destroy(graph));
  KILN_MUST(kiln_event_destroy(end));
  KILN_MUST(kiln_stream_destroy(second));
}

static void interop(void) {
  void *native;
  kiln_context wrapper;
  kiln_stream same_stream;
  kiln_buffer buffer, same_buffer;
  KILN_MUST(KILN_ALLOC(gpu, int, 1, &buffer));
  KILN_MUST(KILN_FILL(stream, int, buffer, 0, 1, 77));
  KILN_MUST(kiln_context_native(gpu, &native));
  KILN_MUST(kiln_context_wrap(kiln_context_device(gpu)->platform->backend, native, NULL, &wrapper));
  KILN_MUST(kiln_stream_native(stream, &native));
  KILN_MUST(kiln_stream_wrap(wrapper, native, &same_stream));
  KILN_MUST(kiln_buffer_native(buffer, stream, &native));
  KILN_MUST(kiln_buffer_wrap(wrapper, native, KILN_BUFFER_DESC(.bytes = 4), &same_buffer));
  int value;
  KILN_MUST(KILN_DOWNLOAD(same_stream, &value, same_buffer, 0, 1));
  CHECK(value == 77);
  KILN_MUST(kiln_context_destroy(wrapper));
}

static void pool(void) {
  kiln_buffer buffer;
  kiln_pool_info info = {.struct_size = sizeof info};
  KILN_MUST(kiln_context_reset(gpu));
  KILN_MUST(kiln_pool_set_limit(gpu, 1 << 24));
  REFUSED(OUT_OF_MEMORY, KILN_ALLOC(gpu, char, 1 << 25, &buffer));
  KILN_MUST(kiln_pool_trim(gpu, 0));
  KILN_MUST(kiln_pool_describe(gpu, &info));
  CHECK(!buffer.id && !info.used_bytes && !info.idle_bytes && info.peak_used_bytes && info.limit_bytes == 1 << 24);
}

/* Option structs as a program built for 1.0 lays them out, whatever has been added since. */
static void old_structs(void) {
  struct {
    uint64_t struct_size, bytes, type_and_memory, label, beyond;
  } desc = {32, 100, 0, 0, UINT64_MAX}, info = {32, 0, 0, 0, UINT64_MAX};
  kiln_buffer buffer;
  KILN_MUST(kiln_buffer_create(gpu, (const void *)&desc, &buffer));
  KILN_MUST(kiln_buffer_describe(buffer, (void *)&info));
  CHECK(info.bytes == 100 && info.beyond == UINT64_MAX);
}

static void bundle(void) {
  kiln_module module;
  kiln_kernel answer;
  kiln_buffer out;
  KILN_MUST(kiln_module_create(gpu, KILN_MODULE_DESC(.path = "tests/compat/format-1.kiln"), &module));
  KILN_MUST(kiln_kernel_find(module, "answer", &answer));
  KILN_MUST(KILN_ALLOC(gpu, int, 1, &out));
  KILN_MUST(KILN_LAUNCH(stream, answer, kiln_threads(1), out, 2.0));
  REFUSED(INVALID_ARGUMENT, KILN_LAUNCH(stream, answer, kiln_threads(1), out, 2.5));
  KILN_MUST(kiln_context_sync(gpu));
}

int main(void) {
  gpu = open_device();
  stream = kiln_context_stream(gpu);
  errors();
  devices();
  transfers();
  large_transfers();
  ordering();
  interop();
  pool();
  old_structs();
  bundle();
  return kiln_context_destroy(gpu);
}
