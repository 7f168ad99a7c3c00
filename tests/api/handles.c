/* Every call, given a handle that is zero, stale, made up, of another kind or of another context. */
#include "support.h"

enum kind { CONTEXT, STREAM, EVENT, BUFFER, MODULE, KERNEL, GRAPH, KINDS };

/* One of each, all valid but the one under test. */
typedef union objects {
  struct {
    kiln_context context;
    kiln_stream stream;
    kiln_event event;
    kiln_buffer buffer;
    kiln_module module;
    kiln_kernel kernel;
    kiln_graph graph;
  };
  uint64_t ids[KINDS];
} objects;

static objects make_objects(void) {
  objects made = {.context = make_context()};
  assert_ok(kiln_stream_create(made.context, &made.stream));
  assert_ok(kiln_event_create(made.context, &made.event));
  assert_ok(kiln_event_record(made.stream, made.event));
  assert_ok(KILN_ALLOC(made.context, uint32_t, 64, &made.buffer));
  assert_ok(kiln_module_create(made.context, KILN_MODULE_DESC(.source = step_source), &made.module));
  assert_ok(kiln_kernel_find(made.module, "step_words", &made.kernel));
  assert_ok(kiln_graph_create(made.context, &made.graph));
  return made;
}

static void ignore(kiln_status status, void *user) { (void)status, (void)user; }

/* A refused call must also zero its output. */
#define assert_makes_nothing(type, function, ...)    \
  do {                                               \
    type made = {1};                                 \
    assert_bad_handle(function(__VA_ARGS__, &made)); \
    assert_int_equal(made.id, 0);                    \
  } while (0)

static uint32_t host[64];
static void *pointer;
static int done;

static void refuse_context(objects o) {
  assert_null(kiln_context_device(o.context));
  assert_int_equal(kiln_context_stream(o.context).id, 0);
  assert_bad_handle(kiln_context_sync(o.context));
  assert_bad_handle(kiln_context_reset(o.context));
  assert_bad_handle(kiln_context_memory(o.context, NULL, NULL));
  assert_bad_handle(kiln_context_native(o.context, &pointer));
  assert_bad_handle(kiln_pool_describe(o.context, &(kiln_pool_info){.struct_size = sizeof(kiln_pool_info)}));
  assert_bad_handle(kiln_pool_set_limit(o.context, 0));
  assert_bad_handle(kiln_pool_trim(o.context, 0));
  assert_makes_nothing(kiln_stream, kiln_stream_create, o.context);
  assert_makes_nothing(kiln_stream, kiln_stream_create_with, o.context, NULL);
  assert_makes_nothing(kiln_stream, kiln_stream_wrap, o.context, host);
  assert_makes_nothing(kiln_event, kiln_event_create, o.context);
  assert_makes_nothing(kiln_graph, kiln_graph_create, o.context);
  assert_makes_nothing(kiln_buffer, kiln_buffer_create, o.context, KILN_BUFFER_DESC(.bytes = 4));
  assert_makes_nothing(kiln_buffer, kiln_buffer_create_array, o.context, KILN_U32, 4, 1);
  assert_makes_nothing(kiln_buffer, kiln_buffer_pin, o.context, host, KILN_BUFFER_DESC(.bytes = 4));
  assert_makes_nothing(kiln_buffer, kiln_buffer_wrap, o.context, host, KILN_BUFFER_DESC(.bytes = 4));
  assert_makes_nothing(kiln_module, kiln_module_create, o.context, KILN_MODULE_DESC(.source = step_source));
}

/* The calls that take a stream and a buffer. */
static void refuse_transfers(objects o) {
  const kiln_layout start = {0}, further = {.offset = 64};
  for (uint64_t bytes = 0; bytes <= 4; bytes += 4) {
    assert_bad_handle(kiln_upload(o.stream, o.buffer, 0, host, bytes));
    assert_bad_handle(kiln_download(o.stream, host, o.buffer, 0, bytes));
    assert_bad_handle(kiln_copy(o.stream, o.buffer, 0, o.buffer, 64, bytes));
    assert_bad_handle(kiln_copy_between(o.stream, o.buffer, 0, o.stream, o.buffer, 64, bytes));
    assert_bad_handle(kiln_fill(o.stream, o.buffer, 0, bytes, host, 4));
    assert_bad_handle(kiln_upload_2d(o.stream, o.buffer, start, host, start, bytes, 2));
    assert_bad_handle(kiln_upload_3d(o.stream, o.buffer, start, host, start, bytes, 2, 2));
    assert_bad_handle(kiln_download_2d(o.stream, host, start, o.buffer, start, bytes, 2));
    assert_bad_handle(kiln_download_3d(o.stream, host, start, o.buffer, start, bytes, 2, 2));
    assert_bad_handle(kiln_copy_2d(o.stream, o.buffer, start, o.buffer, further, bytes, 2));
    assert_bad_handle(kiln_copy_3d(o.stream, o.buffer, start, o.buffer, further, bytes, 2, 2));
    assert_bad_handle(KILN_UPLOAD(o.stream, o.buffer, 0, host, bytes));
    assert_bad_handle(KILN_DOWNLOAD(o.stream, host, o.buffer, 0, bytes));
    assert_bad_handle(KILN_COPY(o.stream, uint32_t, o.buffer, 0, o.buffer, 16, bytes));
    assert_bad_handle(KILN_FILL(o.stream, uint32_t, o.buffer, 0, bytes, 1));
  }
  assert_bad_handle(kiln_zero(o.stream, o.buffer));
}

static void refuse_launches(objects o) {
  assert_bad_handle(KILN_LAUNCH(o.stream, o.kernel, kiln_threads(1), o.buffer, 1));
  assert_bad_handle(KILN_LAUNCH(o.stream, o.kernel, kiln_threads(0), o.buffer, 1));
  assert_bad_handle(KILN_LAUNCH_WITH(o.stream, o.kernel, NULL, kiln_threads(1), o.buffer, 1));
}

/* The calls that take a handle of this kind together with a stream. */
static void refuse_pairs(objects o, enum kind kind) {
  if (kind == STREAM || kind == BUFFER) refuse_transfers(o);
  if (kind == STREAM || kind == BUFFER || kind == KERNEL) refuse_launches(o);
  if (kind == STREAM || kind == GRAPH) assert_bad_handle(kiln_graph_launch(o.stream, o.graph));
  if (kind == STREAM || kind == EVENT) {
    assert_bad_handle(kiln_event_record(o.stream, o.event));
    assert_bad_handle(kiln_stream_wait(o.stream, o.event));
  }
}

static void refuse(objects o, enum kind kind) {
  double seconds;
  refuse_pairs(o, kind);
  switch (kind) {
  case CONTEXT: refuse_context(o); break;
  case STREAM:
    assert_bad_handle(kiln_stream_sync(o.stream));
    assert_bad_handle(kiln_stream_query(o.stream, &done));
    assert_bad_handle(kiln_stream_add_callback(o.stream, ignore, NULL));
    assert_bad_handle(kiln_stream_native(o.stream, &pointer));
    break;
  case EVENT:
    assert_bad_handle(kiln_event_sync(o.event));
    assert_bad_handle(kiln_event_query(o.event, &done));
    assert_bad_handle(kiln_event_elapsed(o.event, o.event, &seconds));
    assert_bad_handle(kiln_event_native(o.event, &pointer));
    break;
  case BUFFER:
    assert_bad_handle(kiln_buffer_host(o.buffer, &pointer));
    assert_bad_handle(kiln_buffer_describe(o.buffer, &(kiln_buffer_info){.struct_size = sizeof(kiln_buffer_info)}));
    assert_bad_handle(kiln_buffer_native(o.buffer, o.stream, &pointer));
    break;
  case MODULE:
    assert_makes_nothing(kiln_kernel, kiln_kernel_find, o.module, "step_words");
    assert_bad_handle(kiln_module_native(o.module, &pointer));
    break;
  case KERNEL: assert_bad_handle(kiln_kernel_native(o.kernel, &pointer)); break;
  default: assert_makes_nothing(kiln_stream, kiln_graph_record, o.graph); assert_bad_handle(kiln_graph_finish(o.graph));
  }
}

static kiln_status destroy(objects o, enum kind kind) {
  switch (kind) {
  case CONTEXT: return kiln_context_destroy(o.context);
  case STREAM: return kiln_stream_destroy(o.stream);
  case EVENT: return kiln_event_destroy(o.event);
  case BUFFER: return kiln_buffer_destroy(o.buffer);
  case GRAPH: return kiln_graph_destroy(o.graph);
  default: return kiln_module_destroy(o.module);
  }
}

static objects with(objects o, enum kind kind, uint64_t id) {
  o.ids[kind] = id;
  return o;
}

static void refuse_even_destroying(objects o, enum kind kind) {
  refuse(o, kind);
  if (kind != KERNEL) assert_bad_handle(destroy(o, kind));
}

static void assert_usable(objects o) {
  assert_ok(fill_words(o.stream, o.buffer, 64, 5));
  assert_ok(KILN_DOWNLOAD(o.stream, host, o.buffer, 0, 64));
  assert_int_equal(host[63], 5);
  assert_ok(KILN_LAUNCH(o.stream, o.kernel, kiln_threads(1), o.buffer, 1));
  assert_ok(kiln_graph_launch(o.stream, o.graph));
  assert_ok(kiln_event_sync(o.event));
}

TEST(zero_is_refused_but_may_be_destroyed) {
  objects good = make_objects();
  for (enum kind kind = 0; kind < KINDS; kind++) {
    refuse(with(good, kind, 0), kind);
    assert_ok(destroy((objects){0}, kind));
  }
  assert_usable(good);
}

TEST(destroyed_handles_stay_stale_when_their_slots_are_reused) {
  objects stale = make_objects();
  for (int kind = GRAPH; kind >= CONTEXT; kind--)
    if (kind != KERNEL) assert_ok(destroy(stale, (enum kind)kind));
  objects good = make_objects();
  for (enum kind kind = 0; kind < KINDS; kind++) refuse_even_destroying(with(good, kind, stale.ids[kind]), kind);
  assert_usable(good);
}

TEST(a_context_takes_its_objects_with_it) {
  objects good = make_objects(), destroyed = make_objects(), reset = make_objects();
  assert_ok(kiln_context_destroy(destroyed.context));
  assert_ok(kiln_context_reset(reset.context));
  for (enum kind kind = STREAM; kind < KINDS; kind++) {
    refuse_even_destroying(with(good, kind, destroyed.ids[kind]), kind);
    refuse_even_destroying(with(good, kind, reset.ids[kind]), kind);
  }
  assert_usable(good);
}

TEST(another_kind_is_refused) {
  objects good = make_objects();
  for (enum kind kind = 0; kind < KINDS; kind++)
    for (enum kind other = 0; other < KINDS; other++)
      if (other != kind) refuse_even_destroying(with(good, kind, good.ids[other]), kind);
  assert_usable(good);
}

TEST(made_up_handles_are_refused) {
  objects good = make_objects();
  uint64_t seed = 1;
  for (enum kind kind = 0; kind < KINDS; kind++) {
    refuse_even_destroying(with(good, kind, 1), kind);
    refuse_even_destroying(with(good, kind, UINT64_MAX), kind);
    for (int i = 0; i < 50; i++) refuse_even_destroying(with(good, kind, random_next(&seed)), kind);
  }
  assert_usable(good);
}

TEST(contexts_do_not_mix) {
  objects one = make_objects(), other = make_objects();
  for (enum kind kind = STREAM; kind < KINDS; kind++) refuse_pairs(with(one, kind, other.ids[kind]), kind);
  double seconds;
  assert_bad_handle(kiln_event_elapsed(one.event, other.event, &seconds));
  assert_bad_handle(kiln_copy(one.stream, one.buffer, 0, other.buffer, 0, 4));
  assert_bad_handle(kiln_buffer_native(one.buffer, other.stream, &pointer));
  assert_contains(kiln_error_message(), "context");
  assert_usable(one);
  assert_usable(other);
}

TEST(null_pointers_are_refused) {
  objects o = make_objects();
  const kiln_buffer_desc *desc = KILN_BUFFER_DESC(.bytes = 4);
  const kiln_layout packed = {0};
  kiln_buffer buffer;
  const kiln_status statuses[] = {
      kiln_context_create(NULL, NULL),
      kiln_device_find(NULL, NULL),
      kiln_device_attribute(rig.device, 1, 0, NULL),
      kiln_device_string(rig.device, 1, NULL),
      kiln_platform_string(rig.device->platform, 1, NULL),
      kiln_driver_version(rig.device, NULL),
      kiln_toolkit_version(NULL),
      kiln_pool_describe(o.context, NULL),
      kiln_stream_create(o.context, NULL),
      kiln_stream_query(o.stream, NULL),
      kiln_stream_add_callback(o.stream, NULL, NULL),
      kiln_event_create(o.context, NULL),
      kiln_event_query(o.event, NULL),
      kiln_event_elapsed(o.event, o.event, NULL),
      kiln_buffer_create(o.context, desc, NULL),
      kiln_buffer_create(o.context, NULL, &buffer),
      kiln_buffer_create_array(o.context, KILN_U32, 4, 1, NULL),
      kiln_buffer_pin(o.context, NULL, desc, &buffer),
      kiln_buffer_pin(o.context, host, NULL, &buffer),
      kiln_buffer_wrap(o.context, NULL, desc, &buffer),
      kiln_buffer_host(o.buffer, NULL),
      kiln_buffer_describe(o.buffer, NULL),
      kiln_upload(o.stream, o.buffer, 0, NULL, 4),
      kiln_download(o.stream, NULL, o.buffer, 0, 4),
      kiln_upload_2d(o.stream, o.buffer, packed, NULL, packed, 4, 2),
      kiln_download_2d(o.stream, NULL, packed, o.buffer, packed, 4, 2),
      kiln_fill(o.stream, o.buffer, 0, 4, NULL, 4),
      kiln_launch(o.stream, o.kernel, kiln_threads(1), NULL, 2),
      kiln_graph_create(o.context, NULL),
      kiln_graph_record(o.graph, NULL),
      kiln_device_native(rig.device, NULL),
      kiln_device_native(NULL, &pointer),
      kiln_context_native(o.context, NULL),
      kiln_stream_native(o.stream, NULL),
      kiln_event_native(o.event, NULL),
      kiln_buffer_native(o.buffer, o.stream, NULL),
      kiln_module_native(o.module, NULL),
      kiln_kernel_native(o.kernel, NULL),
  };
  for (size_t i = 0; i < LENGTH(statuses); i++)
    if (statuses[i] != KILN_ERROR_INVALID_ARGUMENT) fail_msg("call %zu gave %s", i, kiln_status_name(statuses[i]));
  assert_usable(o);
}

int main(int argc, char **argv) {
  return RUN_ON_DEVICES(argc, argv, DEVICE_TEST(zero_is_refused_but_may_be_destroyed),
                        DEVICE_TEST(destroyed_handles_stay_stale_when_their_slots_are_reused),
                        DEVICE_TEST(a_context_takes_its_objects_with_it), DEVICE_TEST(another_kind_is_refused),
                        DEVICE_TEST(made_up_handles_are_refused), DEVICE_TEST(contexts_do_not_mix),
                        DEVICE_TEST(null_pointers_are_refused));
}
