/* Sixteen threads share one context's objects, and destroy them under one another. Meant for ThreadSanitizer. */
#include "support.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { THREADS = 16, SLOTS = 4, WORDS = 256, LARGE_BYTES = 3 << 20 };

static struct arena {
  kiln_context context;
  _Atomic uint64_t streams[SLOTS], events[SLOTS], buffers[SLOTS], graphs[SLOTS], module, kernel;
  atomic_uint callbacks_queued, callbacks_run, wrong_results;
  unsigned rounds;
  enum ending { NO_ENDING, RESET, DESTROY } ending;
} shared;

static void count_callback(kiln_status status, void *user) {
  (void)status, (void)user;
  shared.callbacks_run++;
}

/* A call that races a destroy completes or gives INVALID_HANDLE. */
static kiln_status raced(kiln_status status) { return status == KILN_ERROR_INVALID_HANDLE ? KILN_OK : status; }

/* Threads that use one graph may also find it in the middle of a recording, or spoil each other's. */
static kiln_status raced_graph(kiln_status status) {
  return status == KILN_ERROR_INVALID_ARGUMENT ? KILN_OK : raced(status);
}

#define REPLACE(kind, slot, create)                                                 \
  do {                                                                              \
    kiln_##kind made;                                                               \
    KILN_TRY(create);                                                               \
    return kiln_##kind##_destroy((kiln_##kind){atomic_exchange(&(slot), made.id)}); \
  } while (0)

static kiln_status replace_module(void) {
  kiln_module module;
  kiln_kernel kernel;
  KILN_TRY(kiln_module_create(shared.context, KILN_MODULE_DESC(.source = step_source), &module));
  KILN_TRY(kiln_kernel_find(module, "step_words", &kernel));
  shared.kernel = kernel.id;
  return kiln_module_destroy((kiln_module){atomic_exchange(&shared.module, module.id)});
}

/* Whatever the others do, a thread's own buffer holds what it wrote. */
static kiln_status use_own_buffer(kiln_stream stream, uint32_t value, uint64_t count) {
  kiln_buffer own;
  KILN_TRY(KILN_ALLOC(shared.context, uint32_t, count, &own));
  uint32_t *words = calloc(count, sizeof *words);
  kiln_status status = words ? KILN_UPLOAD(stream, own, 0, words, count) : KILN_ERROR_OUT_OF_MEMORY;
  if (status == KILN_OK) status = KILN_FILL(stream, uint32_t, own, 1, count - 1, value);
  if (status == KILN_OK) status = KILN_DOWNLOAD(stream, words, own, 0, count);
  if (status == KILN_OK && (words[0] || words[1] != value || words[count - 1] != value)) shared.wrong_results++;
  free(words);
  KILN_TRY(raced(kiln_buffer_destroy(own)));
  return status;
}

static kiln_status record(kiln_graph graph, kiln_kernel kernel, kiln_buffer buffer) {
  kiln_stream recorder;
  KILN_TRY(kiln_graph_record(graph, &recorder));
  KILN_TRY(raced_graph(kiln_zero(recorder, buffer)));
  KILN_TRY(raced_graph(KILN_LAUNCH(recorder, kernel, kiln_blocks(WORDS / 16, 16), buffer, 1)));
  return kiln_graph_finish(graph);
}

static kiln_status act(uint64_t *seed) {
  const size_t slot = random_next(seed) % SLOTS;
  const kiln_context context = shared.context;
  const kiln_stream stream = slot ? (kiln_stream){shared.streams[slot]} : kiln_context_stream(context);
  const kiln_buffer buffer = {shared.buffers[random_next(seed) % SLOTS]};
  const kiln_event event = {shared.events[random_next(seed) % SLOTS]};
  const kiln_graph graph = {shared.graphs[random_next(seed) % SLOTS]};
  const kiln_kernel kernel = {shared.kernel};
  const uint32_t value = (uint32_t)random_next(seed);
  int done;
  switch (random_next(seed) % 24) {
  case 0: REPLACE(stream, shared.streams[slot], kiln_stream_create(context, &made));
  case 1: REPLACE(event, shared.events[slot], kiln_event_create(context, &made));
  case 2: REPLACE(graph, shared.graphs[slot], kiln_graph_create(context, &made));
  case 3:
  case 4: REPLACE(buffer, shared.buffers[slot], KILN_ALLOC(context, uint32_t, WORDS, &made));
  case 5:
    return value % 32 ? kiln_kernel_find((kiln_module){shared.module}, "step_words", &(kiln_kernel){0})
                      : replace_module();
  case 6: return kiln_buffer_destroy(buffer); /* others may destroy it too */
  case 7: return kiln_zero(stream, buffer);
  case 8: return kiln_copy(stream, buffer, 0, buffer, 512, 512);
  case 9:
  case 10: return KILN_LAUNCH(stream, kernel, kiln_blocks(WORDS / 16, 16), buffer, value);
  case 11: return kiln_event_record(stream, event);
  case 12: return kiln_stream_wait(stream, event);
  case 13: return value % 2 ? kiln_event_sync(event) : kiln_event_query(event, &done);
  case 14: return value % 2 ? kiln_stream_sync(stream) : kiln_stream_query(stream, &done);
  case 15: return raced_graph(record(graph, kernel, buffer));
  case 16:
  case 17: return raced_graph(kiln_graph_launch(stream, graph));
  case 18: return value % 2 ? kiln_context_sync(context) : kiln_pool_trim(context, 0);
  case 19: return kiln_buffer_native(buffer, stream, &(void *){NULL});
  case 20:
    KILN_TRY(kiln_stream_add_callback(stream, count_callback, NULL));
    shared.callbacks_queued++;
    return KILN_OK;
  default: return use_own_buffer(stream, value, value % 64 ? WORDS : LARGE_BYTES / 4);
  }
}

static kiln_status take_part(unsigned index, void *first_seed) {
  uint64_t seed = *(uint64_t *)first_seed * THREADS + index;
  for (unsigned round = 0; round < shared.rounds; round++) {
    KILN_TRY(raced(act(&seed)));
    if (index < 2 && round == shared.rounds / 2 && shared.ending != NO_ENDING)
      KILN_TRY(raced((shared.ending == RESET ? kiln_context_reset : kiln_context_destroy)(shared.context)));
  }
  return KILN_OK;
}

static void race(enum ending ending, unsigned rounds, uint64_t seed) {
  require(!rig.simulated);
  shared = (struct arena){.context = make_context(), .rounds = rounds, .ending = ending};
  assert_ok(replace_module());
  run_threads(THREADS, take_part, &seed);
  if (ending != DESTROY) {
    assert_ok(use_own_buffer(kiln_context_stream(shared.context), 1, WORDS));
    assert_ok(kiln_context_destroy(shared.context));
  }
  assert_int_equal(shared.wrong_results, 0);
  assert_int_equal(shared.callbacks_run, shared.callbacks_queued);
}

TEST(objects_are_destroyed_while_in_use) { race(NO_ENDING, 1000, 1); }

TEST(the_context_is_reset_while_in_use) {
  for (uint64_t seed = 0; seed < 8; seed++) race(RESET, 100, seed);
}

TEST(the_context_is_destroyed_while_in_use) {
  for (uint64_t seed = 0; seed < 16; seed++) race(DESTROY, 60, seed);
}

static kiln_status open_and_close(unsigned index, void *user) {
  (void)index, (void)user;
  kiln_context context;
  KILN_TRY(kiln_context_create(NULL, &context));
  return kiln_context_destroy(context);
}

TEST(threads_start_the_library_together) {
  require(!rig.simulated);
  assert_role_passes("start", NULL);
}

int main(int argc, char **argv) {
  if (argc == 3 && !strcmp(argv[2], "start")) { /* is_role would start it first */
    run_threads(THREADS, open_and_close, NULL);
    return rig_close(NULL);
  }
  return RUN_ON_DEVICES(
      argc, argv, DEVICE_TEST(objects_are_destroyed_while_in_use), DEVICE_TEST(the_context_is_reset_while_in_use),
      DEVICE_TEST(the_context_is_destroyed_while_in_use), DEVICE_TEST(threads_start_the_library_together));
}
