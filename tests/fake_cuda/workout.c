#include "workout.h"

#include "fake_cuda.h"
#include "test.h"

enum { COUNT = 1024, BYTES = COUNT * sizeof(uint32_t) };

static const char ptx[] = ".version 7.0\n.target sm_52\n.address_size 64\n"
                          ".visible .entry touch(.param .u64 memory, .param .u32 number) { ret; }\n";

#define STEP(call)                      \
  do {                                  \
    assert_ok(call);                    \
    if (between_calls) between_calls(); \
  } while (0)

static kiln_status launch(kiln_stream stream, kiln_kernel kernel, kiln_buffer buffer, uint32_t number) {
  return KILN_LAUNCH(stream, kernel, kiln_blocks(3, 32), buffer, kiln_arg_bytes(&number, sizeof number));
}

/* Checks what the driver was given by the call that returned `status`. */
static kiln_status launched(kiln_status status, kiln_context context, uint32_t number) {
  KILN_TRY(status);
  struct fake_launch record;
  void *native;
  assert_true(fake_cuda()->launch(0, &record));
  assert_ok(kiln_context_native(context, &native));
  assert_ptr_equal(record.context, native);
  assert_int_equal(record.grid[0], 3);
  assert_memory_equal(record.arguments + record.offsets[1], &number, sizeof number);
  return KILN_OK;
}

void work_out(kiln_context context, void (*between_calls)(void)) {
  size_t refusals = fake_cuda()->refusals();
  kiln_stream stream, recorder, own = kiln_context_stream(context);
  kiln_event start, end;
  kiln_buffer device, host, managed;
  kiln_module module;
  kiln_kernel kernel;
  kiln_graph graph;
  STEP(kiln_stream_create(context, &stream));
  STEP(kiln_event_create(context, &start));
  STEP(kiln_event_create(context, &end));
  STEP(KILN_ALLOC(context, uint32_t, COUNT, &device));
  STEP(kiln_buffer_create(context, KILN_BUFFER_DESC(.bytes = BYTES, .memory = KILN_MEMORY_HOST), &host));
  STEP(kiln_buffer_create(context, KILN_BUFFER_DESC(.bytes = BYTES, .memory = KILN_MEMORY_MANAGED), &managed));
  STEP(kiln_module_create(context, KILN_MODULE_DESC(.source = ptx, .language = KILN_LANGUAGE_BINARY), &module));
  STEP(kiln_kernel_find(module, "touch", &kernel));
  STEP(kiln_graph_create(context, &graph));

  uint32_t sent[COUNT], received[COUNT];
  for (uint32_t i = 0; i < COUNT; i++) sent[i] = i + (uint32_t)context.id;
  STEP(kiln_event_record(own, start));
  STEP(kiln_upload(own, device, 0, sent, BYTES));
  STEP(launched(launch(own, kernel, device, 7), context, 7));
  STEP(kiln_event_record(own, end));
  STEP(kiln_stream_wait(stream, end));

  for (uint32_t round = 0; round < 2; round++) {
    sent[0] = round;
    STEP(kiln_graph_record(graph, &recorder));
    STEP(kiln_fill(recorder, device, 0, sizeof round, &round, sizeof round));
    STEP(launch(recorder, kernel, device, round));
    STEP(kiln_copy(recorder, managed, 0, device, 0, BYTES));
    STEP(kiln_graph_finish(graph));
    STEP(launched(kiln_graph_launch(stream, graph), context, round));
    STEP(kiln_copy(stream, host, 0, managed, 0, BYTES));
    STEP(kiln_download(stream, received, host, 0, BYTES));
    assert_memory_equal(received, sent, BYTES);
  }

  double seconds;
  STEP(kiln_event_elapsed(start, end, &seconds));
  STEP(kiln_context_memory(context, &(uint64_t){0}, NULL));
  STEP(kiln_graph_destroy(graph));
  STEP(kiln_module_destroy(module));
  STEP(kiln_buffer_destroy(device));
  STEP(kiln_buffer_destroy(host));
  STEP(kiln_buffer_destroy(managed));
  STEP(kiln_event_destroy(start));
  STEP(kiln_event_destroy(end));
  STEP(kiln_stream_destroy(stream));
  STEP(kiln_context_sync(context));
  STEP(kiln_pool_trim(context, 0));
  assert_int_equal(fake_cuda()->refusals(), refusals);
}
