/* Kiln beside a program's own CUDA contexts, on two devices. */
#include <kiln/cuda.h>
#include <kiln/kiln.h>

#include "fake_cuda.h"
#include "test.h"
#include "workout.h"

#define assert_cu(...) assert_ok(KILN_CU(__VA_ARGS__))

static CUcontext foreign; /* what must stay current, or NULL */
static kiln_context contexts[2];

static void check_current(void) {
  CUcontext current;
  assert_cu(cuCtxGetCurrent(&current));
  assert_ptr_equal(current, foreign);
}

static void use_the_second_context(void) {
  check_current();
  work_out(contexts[1], check_current);
}

static void use_two_contexts_in_turn(void) {
  for (int i = 0; i < 2; i++) {
    assert_ok(kiln_context_create(KILN_CONTEXT_DESC(.device = i ? "cuda:1" : "cuda:0"), &contexts[i]));
    check_current();
  }
  work_out(contexts[0], use_the_second_context);
  for (int i = 0; i < 2; i++) {
    assert_ok(kiln_context_destroy(contexts[i]));
    check_current();
  }
}

static int push_foreign(void **state) {
  (void)state;
  return cuCtxCreate(&foreign, 0, 0);
}

/* The stack is then empty, so Kiln has popped all that it pushed, and released all that it made. */
static int check_nothing_is_left(void **state) {
  (void)state;
  if (foreign) assert_cu(cuCtxDestroy(foreign));
  foreign = NULL;
  check_current();
  assert_int_equal(fake_cuda()->live_objects(), 0);
  return 0;
}

TEST(a_foreign_context_stays_current) { use_two_contexts_in_turn(); }
TEST(no_context_becomes_current) { use_two_contexts_in_turn(); }

TEST(a_wrapped_context_is_used_and_left_alive) {
  kiln_context wrapped;
  void *native;
  assert_ok(kiln_context_wrap("cuda", foreign, NULL, &wrapped));
  assert_ok(kiln_context_native(wrapped, &native));
  assert_ptr_equal(native, foreign);
  work_out(wrapped, check_current);
  assert_ok(kiln_context_destroy(wrapped));
  assert_cu(cuCtxSynchronize());
}

/* As docs/raw-apis.md has it. */
TEST(raw_calls_keep_their_place_in_a_stream) {
  kiln_context gpu;
  kiln_buffer buffer;
  uint32_t values[] = {1, 2, 3};
  assert_ok(kiln_context_create(KILN_CONTEXT_DESC(.device = "cuda:1"), &gpu));
  kiln_stream stream = kiln_context_stream(gpu);
  assert_ok(KILN_ALLOC(gpu, uint32_t, 3, &buffer));
  assert_ok(kiln_upload(stream, buffer, 0, values, sizeof values));

  void *native_context, *native_stream, *pointer;
  assert_ok(kiln_context_native(gpu, &native_context));
  assert_ok(kiln_stream_native(stream, &native_stream));
  assert_ok(kiln_buffer_native(buffer, stream, &pointer));
  assert_cu(cuCtxPushCurrent(native_context));
  assert_cu(cuMemsetD32Async((CUdeviceptr)pointer, 7, 2, native_stream));
  assert_cu(cuCtxPopCurrent(NULL));

  assert_ok(kiln_download(stream, values, buffer, 0, sizeof values));
  assert_memory_equal(values, ((uint32_t[]){7, 7, 3}), sizeof values);
  assert_ok(kiln_context_destroy(gpu));
}

int main(void) {
  set_variable("FAKE_CUDA_DEVICES", "2");
  KILN_MUST(KILN_CU(cuInit(0)));
  const struct CMUnitTest tests[] = {
      cmocka_unit_test_setup_teardown(a_foreign_context_stays_current, push_foreign, check_nothing_is_left),
      cmocka_unit_test_teardown(no_context_becomes_current, check_nothing_is_left),
      cmocka_unit_test_setup_teardown(a_wrapped_context_is_used_and_left_alive, push_foreign, check_nothing_is_left),
      cmocka_unit_test_teardown(raw_calls_keep_their_place_in_a_stream, check_nothing_is_left),
  };
  return fake_cuda() ? cmocka_run_group_tests(tests, NULL, NULL) : 1;
}
