#include "support.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

kiln_memory memory_kinds(void) {
  return device_has(KILN_FEATURE_MANAGED_MEMORY) ? KILN_MEMORY_MANAGED + 1 : KILN_MEMORY_MANAGED;
}

kiln_buffer make_filled(kiln_memory memory, const void *data, uint64_t bytes) {
  kiln_buffer buffer = make_buffer(memory, bytes);
  assert_ok(kiln_upload(rig.stream, buffer, 0, data, bytes));
  assert_ok(kiln_stream_sync(rig.stream));
  return buffer;
}

kiln_status fill_words(kiln_stream stream, kiln_buffer buffer, uint64_t count, uint32_t value) {
  return KILN_FILL(stream, uint32_t, buffer, 0, count, value);
}

kiln_buffer make_words(uint64_t count, uint32_t value) {
  kiln_buffer buffer;
  assert_ok(KILN_ALLOC(rig.context, uint32_t, count, &buffer));
  assert_ok(fill_words(rig.stream, buffer, count, value));
  assert_ok(kiln_stream_sync(rig.stream));
  return buffer;
}

void *host_pointer(kiln_buffer buffer) {
  void *pointer;
  assert_ok(kiln_buffer_host(buffer, &pointer));
  return pointer;
}

kiln_graph make_graph(void) {
  kiln_graph graph;
  assert_ok(kiln_graph_create(rig.context, &graph));
  return graph;
}

kiln_stream start_recording(kiln_graph graph) {
  kiln_stream recorder;
  assert_ok(kiln_graph_record(graph, &recorder));
  return recorder;
}

kiln_pool_info pool_info(void) {
  kiln_pool_info info = {.struct_size = sizeof info};
  assert_ok(kiln_pool_describe(rig.context, &info));
  return info;
}

void check_words(kiln_buffer buffer, uint64_t count, uint32_t value, const char *file, int line) {
  const uint32_t *words = contents(buffer, count * sizeof *words);
  for (size_t i = 0; i < count; i++) {
    if (words[i] == value) continue;
    print_error("word %zu is %u, not %u\n", i, words[i], value);
    fail_at(file, line);
  }
}

const char step_source[] = "kernel void step_words(global uint *words, uint add) {\n"
                           "  words[get_global_id(0)] = words[get_global_id(0)] * 3 + add;\n"
                           "}\n";

void launch_widest_first(kiln_context context, kiln_kernel step, kiln_grid widest) {
  kiln_buffer words;
  assert_ok(KILN_ALLOC(context, uint32_t, widest.threads[0], &words));
  assert_ok(KILN_LAUNCH(kiln_context_stream(context), step, widest, words, 0));
  assert_ok(kiln_context_sync(context));
}

kiln_kernel make_step(void) {
  kiln_kernel step = make_kernel(step_source, "step_words");
  /* A driver may load a kernel at its first launch, and wait for the whole device to do so. */
  launch_widest_first(rig.context, step, kiln_threads(1));
  return step;
}

struct gate {
  atomic_bool open, gave_way;
};

static void wait_at_gate(kiln_status status, void *user) {
  (void)status;
  gate *closed = user;
  for (int milliseconds = 0; milliseconds < 10000 && !closed->open; milliseconds++) usleep(1000);
  closed->gave_way = !closed->open;
}

gate *gate_close(kiln_stream stream) {
  require(!rig.simulated);
  gate *closed = scratch(sizeof *closed);
  assert_ok(kiln_stream_add_callback(stream, wait_at_gate, closed));
  return closed;
}

void gate_open(gate *closed) {
  closed->open = true;
  if (closed->gave_way) fail_msg("a call waited for work that was held back");
}

void pause_briefly(void) { usleep(20000); }

size_t count_threads(const char *name, bool only_running) {
  struct thread_facts threads[MAX_THREADS_LISTED];
  size_t listed = list_threads(threads), count = 0;
  assert_int_not_equal(listed, 0);
  for (size_t i = 0; i < listed; i++)
    count += strstr(threads[i].name, name) && (!only_running || threads[i].is_running);
  return count;
}

struct worker {
  pthread_t thread;
  pthread_barrier_t *start;
  kiln_status (*body)(unsigned index, void *user);
  void *user;
  unsigned index;
  char failure[512];
};

static void *work(void *argument) {
  struct worker *worker = argument;
  pthread_barrier_wait(worker->start);
  kiln_status status = worker->body(worker->index, worker->user);
  if (status != KILN_OK)
    snprintf(worker->failure, sizeof worker->failure, "%s: %s", kiln_status_name(status), kiln_error_message());
  return NULL;
}

void run_threads(unsigned count, kiln_status (*body)(unsigned index, void *user), void *user) {
  struct worker *workers = scratch(count * sizeof *workers);
  pthread_barrier_t start;
  pthread_barrier_init(&start, NULL, count);
  for (unsigned i = 0; i < count; i++) {
    workers[i] = (struct worker){.start = &start, .body = body, .user = user, .index = i};
    assert_int_equal(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
  }
  for (unsigned i = 0; i < count; i++) pthread_join(workers[i].thread, NULL);
  pthread_barrier_destroy(&start);
  for (unsigned i = 0; i < count; i++)
    if (workers[i].failure[0]) fail_msg("thread %u: %s", i, workers[i].failure);
}
