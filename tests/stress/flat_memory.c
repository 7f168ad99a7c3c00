/* Launches allocate nothing, and memory doesn't grow with the number of calls. */
#include "heap.h"
#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* A million launches take too long on PoCL, or under a sanitizer. */
static uint32_t many(void) { return !SANITIZED && (rig.cuda || rig.gpu) ? 1000000 : 50000; }

static int64_t resident_bytes(void) {
  long size = 0, pages = 0;
  FILE *file = fopen("/proc/self/statm", "r");
  assert_non_null(file);
  assert_int_equal(fscanf(file, "%ld %ld", &size, &pages), 2);
  fclose(file);
  return pages * sysconf(_SC_PAGESIZE);
}

/* The first tenth of the rounds may fill pools and tables; the rest must add next to nothing. The whole process is
 * measured too, for what Kiln might leak inside a driver, but not where a sanitizer holds on to freed memory. */
static void assert_flat(void (*round)(uint32_t index), uint32_t rounds) {
  int64_t heap = 0, resident = 0;
  for (uint32_t i = 0; i < rounds; i++) {
    if (i == rounds / 10) heap = heap_bytes(), resident = resident_bytes();
    round(i);
    if (i % 500 == 0) assert_ok(kiln_stream_sync(rig.stream));
  }
  heap = heap_bytes() - heap, resident = resident_bytes() - resident;
  print_message("over %u rounds Kiln's heap grew by %ld bytes, and the process by %ld\n", rounds, heap, resident);
  assert_true(labs(heap) < (int64_t)KIB(128)); /* a fall would mean that heap.c misses a way to allocate */
  assert_true(SANITIZED || resident < (int64_t)MIB(16));
}

static kiln_kernel step;
static kiln_buffer words;

static void launch(uint32_t index) { assert_ok(KILN_LAUNCH(rig.stream, step, kiln_threads(16), words, index)); }

TEST(a_launch_allocates_nothing) {
  kiln_kernel kernel = make_kernel("typedef struct { int values[100]; } table;\n"
                                   "kernel void mixed(global int *p, float f, local int *shared, table t) {}\n",
                                   "mixed");
  const int table[100] = {0};
  const uint64_t offset = rig.device->offset_alignment;
  kiln_buffer buffer = make_buffer(KILN_MEMORY_DEVICE, 2 * offset);
  kiln_stream streams[8];
  for (size_t i = 0; i < LENGTH(streams); i++) streams[i] = make_stream();
  /* On PoCL, a buffer remembers each offset that it has been passed at. */
  assert_ok(KILN_LAUNCH(streams[0], kernel, kiln_threads(16), kiln_arg_buffer_at(buffer, offset), 0,
                        kiln_arg_shared(64), kiln_arg_bytes(table, sizeof table)));
  const uint64_t before = heap_allocations();
  for (uint32_t i = 0; i < 100; i++)
    assert_ok(KILN_LAUNCH(streams[i % LENGTH(streams)], kernel, kiln_threads(16),
                          kiln_arg_buffer_at(buffer, i % 2 * offset), i, kiln_arg_shared(64),
                          kiln_arg_bytes(table, sizeof table)));
  assert_int_equal(heap_allocations(), before);
}

TEST(launches) {
  step = make_step(), words = make_words(16, 0);
  assert_flat(launch, many());
}

static void replace_a_buffer(uint32_t index) {
  static kiln_buffer live[64];
  static uint64_t seed;
  if (index == 0) memset(live, 0, sizeof live);
  kiln_buffer *slot = &live[random_next(&seed) % LENGTH(live)];
  const uint64_t octave = 4u << random_next(&seed) % 12;
  assert_ok(kiln_buffer_destroy(*slot));
  *slot = make_buffer(KILN_MEMORY_DEVICE, octave + random_next(&seed) % octave);
  if (index % 32 == 0) assert_ok(fill_words(rig.stream, *slot, 1, index));
}

TEST(buffers_of_mixed_sizes) {
  assert_flat(replace_a_buffer, SANITIZED ? 200000 : 1000000);
  assert_true(pool_info().idle_bytes < MIB(8));
}

static void use_one_of_everything(uint32_t index) {
  kiln_stream stream = make_stream();
  kiln_event event = make_event();
  kiln_graph graph = make_graph();
  kiln_buffer host = make_buffer(KILN_MEMORY_HOST, 64);
  assert_ok(KILN_LAUNCH(start_recording(graph), step, kiln_threads(16), words, index));
  assert_ok(kiln_graph_finish(graph));
  assert_ok(kiln_graph_launch(stream, graph));
  assert_ok(kiln_copy(stream, host, 0, words, 0, 64));
  assert_ok(kiln_event_record(stream, event));
  assert_ok(kiln_event_sync(event));
  assert_bad_handle(kiln_zero(stream, (kiln_buffer){0}));
  assert_ok(kiln_buffer_destroy(host));
  assert_ok(kiln_graph_destroy(graph));
  assert_ok(kiln_event_destroy(event));
  assert_ok(kiln_stream_destroy(stream));
}

TEST(streams_events_and_graphs) {
  step = make_step(), words = make_words(16, 0);
  assert_flat(use_one_of_everything, 10000);
}

int main(int argc, char **argv) {
  return RUN_ON_DEVICES(argc, argv, DEVICE_TEST(a_launch_allocates_nothing), DEVICE_TEST(launches),
                        DEVICE_TEST(buffers_of_mixed_sizes), DEVICE_TEST(streams_events_and_graphs));
}
