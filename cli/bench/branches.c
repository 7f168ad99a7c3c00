/* A graph of independent chains of kernels, beside a graph that has as many kernels in one chain. Both are recorded in
 * the same way, on one stream; only their buffers differ. Times are for one kernel. */
#include "bench.h"
#include "timing.h"

enum { CHAINS = 8, KERNELS = 200, BLOCKS = 4, BLOCK = 32, THREADS = BLOCKS * BLOCK, TRIAL_ROUNDS = 4000 };
static const double KERNEL_SECONDS = 10e-6, ROW_SECONDS = 0.4;

static const char source[] = {
#include "churn.cl.inc"
};

struct chains {
  const struct bench *bench;
  kiln_kernel churn;
  uint32_t count, rounds;
  kiln_buffer words[CHAINS];
  kiln_graph graph;
};

static kiln_status record(struct chains *chains, uint32_t rounds) {
  kiln_stream recorder;
  chains->rounds = rounds;
  KILN_TRY(kiln_graph_record(chains->graph, &recorder));
  for (uint32_t link = 0; link < KERNELS; link++)
    KILN_TRY(KILN_LAUNCH(recorder, chains->churn, kiln_blocks(BLOCKS, BLOCK),
                         chains->words[link * chains->count / KERNELS], link, rounds));
  return kiln_graph_finish(chains->graph);
}

static int replay_turn(const struct contestant *contestant, struct timing *timing) {
  const struct chains *chains = contestant->work;
  const int runs = is_gpu(chains->bench->device) ? 10 : 1;
  double start = now();
  for (int run = 0; run < runs; run++) TRY_KILN(kiln_graph_launch(chains->bench->stream, chains->graph));
  TRY_KILN(kiln_stream_sync(chains->bench->stream));
  timing->seconds = (now() - start) / runs / KERNELS;
  return EXIT_SUCCESS;
}

static int check_run(const struct chains *chains) {
  kiln_stream stream = chains->bench->stream;
  uint32_t wanted[CHAINS] = {0}, got[THREADS];
  for (uint32_t link = 0; link < KERNELS && chains->rounds; link++) {
    uint32_t *x = &wanted[link * chains->count / KERNELS];
    *x += link;
    for (uint32_t rounds = chains->rounds; rounds--;) *x = (*x ^ rounds) * 2654435761U;
  }
  for (uint32_t i = 0; i < chains->count; i++) TRY_KILN(kiln_zero(stream, chains->words[i]));
  TRY_KILN(kiln_graph_launch(stream, chains->graph));
  for (uint32_t i = 0; i < chains->count; i++) {
    TRY_KILN(KILN_DOWNLOAD(stream, got, chains->words[i], 0, THREADS));
    for (int thread = 0; thread < THREADS; thread++)
      if (got[thread] != wanted[i]) return failure("a graph of %u chains gave a wrong result", chains->count);
  }
  return EXIT_SUCCESS;
}

static kiln_status prepare(const struct bench *bench, kiln_kernel churn, uint32_t count, struct chains *out) {
  *out = (struct chains){.bench = bench, .churn = churn, .count = count};
  for (uint32_t i = 0; i < count; i++) KILN_TRY(KILN_ALLOC(bench->context, uint32_t, THREADS, &out->words[i]));
  return kiln_graph_create(bench->context, &out->graph);
}

/* The rounds that make a kernel of one chain last KERNEL_SECONDS. The second estimate allows for its fixed costs. */
static int calibrate(struct contestant *one_chain, uint32_t *rounds) {
  struct chains *chains = one_chain->work;
  *rounds = is_gpu(chains->bench->device) ? TRIAL_ROUNDS : TRIAL_ROUNDS / 100;
  for (int estimate = 0; estimate < 2; estimate++) {
    TRY_KILN(record(chains, *rounds));
    TRY(compete(chains->bench, one_chain, 1, 0));
    *rounds = 1 + (uint32_t)(*rounds * KERNEL_SECONDS / one_chain->median.seconds);
  }
  return EXIT_SUCCESS;
}

static int measure_row(struct bench *bench, struct contestant sides[2], struct row *row, bool is_empty) {
  if (!row) return EXIT_SUCCESS;
  progress_show(bench, row);
  uint32_t rounds = 0;
  if (!is_empty) TRY(calibrate(&sides[1], &rounds));
  for (int side = 0; side < 2; side++) TRY_KILN(record(sides[side].work, rounds));
  TRY(compete(bench, sides, 2, ROW_SECONDS));
  for (int side = 0; side < 2; side++) TRY(check_run(sides[side].work));
  row_set(row, sides[0].median.seconds, sides[1].median.seconds, "a graph of one chain");
  return EXIT_SUCCESS;
}

int bench_branches(struct bench *bench) {
  if (!can_compile(bench->device, KILN_LANGUAGE_OPENCL_C)) return EXIT_SUCCESS;
  struct row *slow = bench_row(bench, "graph", "8-chains"), *empty = bench_row(bench, "graph", "8-empty-chains");
  if (!slow && !empty) return EXIT_SUCCESS;

  kiln_module module;
  kiln_kernel churn;
  struct chains several, one;
  TRY_KILN(kiln_module_create(bench->context, KILN_MODULE_DESC(.path = "churn.cl", .source = source), &module));
  TRY_KILN(kiln_kernel_find(module, "churn", &churn));
  TRY_KILN(prepare(bench, churn, CHAINS, &several));
  TRY_KILN(prepare(bench, churn, 1, &one));
  struct contestant sides[] = {{.turn = replay_turn, .work = &several, .enters = true},
                               {.turn = replay_turn, .work = &one, .enters = true}};
  TRY(measure_row(bench, sides, slow, false));
  return measure_row(bench, sides, empty, true);
}
