/* What one call costs as the number of live buffers, streams or graph nodes grows tenfold, twice. It should stay about
 * the same. Runs on $KILN_DEVICE, else on the best device. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include <kiln/kiln.h>

enum { ROUNDS = 7, CALLS = 500, MOST_STREAMS = 1000 };

static kiln_context context;
static kiln_stream streams[MOST_STREAMS];
static kiln_kernel bump;
static kiln_buffer word;
static kiln_graph graph;
static size_t population;

static double nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return 1e9 * (double)now.tv_sec + (double)now.tv_nsec;
}

static kiln_buffer new_buffer(size_t bytes) {
  kiln_buffer buffer;
  KILN_MUST(KILN_ALLOC(context, char, bytes, &buffer));
  return buffer;
}

static void add_buffer(size_t index) { new_buffer(256 + index % 16 * 256); }

static void add_stream(size_t index) {
  KILN_MUST(kiln_stream_create(context, &streams[index]));
  KILN_MUST(kiln_zero(streams[index], word));
}

/* Each of these makes some calls, and returns how many. */

static size_t create_and_destroy(void) {
  for (size_t i = 0; i < CALLS; i++) KILN_MUST(kiln_buffer_destroy(new_buffer(256 + i % 16 * 256)));
  return CALLS;
}

static size_t launch_on(kiln_stream stream, size_t count) {
  for (size_t i = 0; i < count; i++) KILN_MUST(KILN_LAUNCH(stream, bump, kiln_threads(1), word, i));
  return count;
}

static size_t launch(void) { return launch_on(kiln_context_stream(context), CALLS); }

static size_t use_temporaries(void) {
  for (size_t i = 0; i < CALLS; i++) {
    kiln_buffer temporary = new_buffer(256);
    KILN_MUST(kiln_zero(streams[i % 10], temporary));
    KILN_MUST(kiln_buffer_destroy(temporary));
  }
  return CALLS;
}

static size_t sync_idle_stream(void) {
  for (size_t i = 0; i < CALLS; i++) KILN_MUST(kiln_stream_sync(streams[0]));
  return CALLS;
}

static size_t replace_stream(void) {
  for (size_t i = 0; i < CALLS; i++) {
    KILN_MUST(kiln_stream_destroy(streams[0]));
    KILN_MUST(kiln_stream_create(context, &streams[0]));
  }
  return CALLS;
}

static size_t record_nodes(void) {
  kiln_stream recorder;
  KILN_MUST(kiln_graph_record(graph, &recorder));
  launch_on(recorder, population);
  KILN_MUST(kiln_graph_finish(graph));
  return population;
}

static size_t run_nodes(void) {
  KILN_MUST(kiln_graph_launch(kiln_context_stream(context), graph));
  KILN_MUST(kiln_stream_sync(kiln_context_stream(context)));
  return population;
}

static void start_afresh(void) {
  kiln_module module;
  const char *source = "kernel void bump(global uint *word, uint by) { *word += by; }";
  KILN_MUST(kiln_context_reset(context));
  KILN_MUST(kiln_module_create(context, KILN_MODULE_DESC(.source = source), &module));
  KILN_MUST(kiln_kernel_find(module, "bump", &bump));
  KILN_MUST(kiln_graph_create(context, &graph));
  word = new_buffer(4);
  population = 0;
}

/* The fastest round is the one that nothing interrupted. */
static double cost(size_t (*calls)(void)) {
  double fastest = 1e18;
  for (int round = 0; round < ROUNDS; round++) {
    KILN_MUST(kiln_context_sync(context));
    double start = nanoseconds(), count = (double)calls(), each = (nanoseconds() - start) / count;
    if (each < fastest) fastest = each;
  }
  return fastest;
}

static const struct {
  const char *call, *among;
  size_t fewest;
  void (*add)(size_t index); /* NULL for graph nodes */
  size_t (*calls)(void);
} rows[] = {
    {"create and destroy a buffer", "buffers", 1000, add_buffer, create_and_destroy},
    {"launch", "buffers", 1000, add_buffer, launch},
    {"launch", "streams", 10, add_stream, launch},
    {"create, zero and destroy a buffer", "streams", 10, add_stream, use_temporaries},
    {"sync an idle stream", "streams", 10, add_stream, sync_idle_stream},
    {"destroy and create a stream", "streams", 10, add_stream, replace_stream},
    {"record again, for each node", "nodes", 100, NULL, record_nodes},
    {"run, for each node", "nodes", 100, NULL, run_nodes},
};

int main(void) {
  KILN_MUST(kiln_context_create(NULL, &context));
  printf("%s\n%-34s %14s %9s %9s %9s\n", kiln_context_device(context)->name, "ns per call", "among", "1x", "10x",
         "100x");
  for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
    start_afresh();
    printf("%-34s %6zu %-7s", rows[i].call, rows[i].fewest, rows[i].among);
    for (size_t target = rows[i].fewest; target <= 100 * rows[i].fewest; target *= 10) {
      for (; population < target; population++)
        if (rows[i].add) rows[i].add(population);
      if (!rows[i].add) record_nodes();
      printf(" %9.0f", cost(rows[i].calls));
    }
    printf("\n");
  }
  KILN_MUST(kiln_context_destroy(context));
  return EXIT_SUCCESS;
}
