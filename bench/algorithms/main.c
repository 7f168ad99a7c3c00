/* Times Kiln's algorithms and a rival's in turns, on one stream and the same buffers, and compares their results.
 *
 *   bench_cub [POWER...]     for 2^POWER elements; the default is 10 16 22 28
 *
 * "Alone" is one call and the wait for it. "Queued" is the time for each of many calls on different buffers, with one
 * wait at the end. Both are medians on the host's clock. */
#include <err.h>
#include <kiln/kiln.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "rival.h"

enum { MAX_SETS = 32, MAX_ROUNDS = 101, MIN_ROUNDS = 3, QUEUED_ELEMENTS = 1 << 26 };
#define LONGEST_QUEUED_SECONDS 0.005 /* a longer call gains nothing by being queued */
#define SECONDS_FOR_EACH_FIGURE 0.05

enum keys { RANDOM, SORTED, CONSTANT, FEW_VALUED, TWO_VALUED };

static const struct trial {
  const char *name;
  enum task task;
  kiln_type type;
  enum keys keys;
} trials[] = {
    {"reduce uint32", REDUCE, KILN_U32, RANDOM},
    {"reduce float", REDUCE_FLOAT, KILN_F32, RANDOM},
    {"scan uint32", SCAN, KILN_U32, RANDOM},
    {"scan float", SCAN_FLOAT, KILN_F32, RANDOM},
    {"select half", SELECT, KILN_U32, RANDOM},
    {"sort uint32", SORT, KILN_U32, RANDOM},
    {"sort with values", SORT_PAIRS, KILN_U32, RANDOM},
    {"sort uint64", SORT_64, KILN_U64, RANDOM},
    {"sort sorted keys", SORT, KILN_U32, SORTED},
    {"sort constant keys", SORT, KILN_U32, CONSTANT},
    {"sort 16 values", SORT, KILN_U32, FEW_VALUED},
    {"sort 2 values", SORT, KILN_U32, TWO_VALUED},
};

static const char source[] = "ulong mix(ulong n) {\n"
                             "  for (int i = 0; i < 3; i++) n = (n ^ n >> 31) * 0x9e3779b97f4a7c15 + 1;\n"
                             "  return n ^ n >> 29;\n"
                             "}\n"
                             "kernel void generate(global uint *to, ulong seed, ulong values, int as_floats) {\n"
                             "  uint bits = mix(mix(get_global_id(0) + (seed << 40)) % values + 1);\n"
                             "  to[get_global_id(0)] = as_floats ? as_uint((bits >> 8) * 0x1p-24f) : bits;\n"
                             "}\n";

static kiln_context context;
static kiln_stream stream;
static kiln_kernel generate;

/* The buffers of one call. */
struct set {
  kiln_buffer data, values, out, spare, kept;
  struct rival_buffers native;
};

struct bench {
  const struct trial *trial;
  uint64_t count;
  size_t set_count;
  struct set sets[MAX_SETS];
  void *native_stream;
  bool sorted_into_spares;
};

static double seconds_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* ---- Data ---- */

static kiln_buffer make_buffer(kiln_type type, uint64_t count, void **native) {
  kiln_buffer buffer;
  KILN_MUST(kiln_buffer_create_array(context, type, kiln_type_bytes(type), count, &buffer));
  KILN_MUST(kiln_buffer_native(buffer, stream, native));
  return buffer;
}

static void make_set(const struct bench *bench, struct set *set) {
  uint64_t value_count = bench->trial->task == SORT_PAIRS ? bench->count : 1;
  set->data = make_buffer(bench->trial->type, bench->count, &set->native.data);
  set->out = make_buffer(bench->trial->type, bench->count, &set->native.out);
  set->values = make_buffer(KILN_U32, value_count, &set->native.values);
  set->spare = make_buffer(KILN_U32, value_count, &set->native.spare);
  set->kept = make_buffer(KILN_U32, 1, &set->native.kept);
}

static void destroy_set(const struct set *set) {
  const kiln_buffer all[] = {set->data, set->values, set->out, set->spare, set->kept};
  for (size_t i = 0; i < sizeof all / sizeof *all; i++) KILN_MUST(kiln_buffer_destroy(all[i]));
}

static void fill_randomly(kiln_buffer buffer, uint64_t words, uint64_t seed, uint64_t values, bool as_floats) {
  kiln_buffer untyped;
  KILN_MUST(kiln_buffer_view(buffer, 0, KILN_BUFFER_DESC(.bytes = words * sizeof(uint32_t)), &untyped));
  KILN_MUST(KILN_LAUNCH(stream, generate, kiln_threads(words), untyped, seed, values, (int)as_floats));
  KILN_MUST(kiln_buffer_destroy(untyped));
}

static void fill_set(const struct bench *bench, size_t index) {
  static const uint64_t values[] = {
      [RANDOM] = UINT64_MAX, [SORTED] = UINT64_MAX, [CONSTANT] = 1, [FEW_VALUED] = 16, [TWO_VALUED] = 2};
  const struct trial *trial = bench->trial;
  const struct set *set = &bench->sets[index];
  uint64_t words = bench->count * kiln_type_bytes(trial->type) / sizeof(uint32_t);
  fill_randomly(set->data, words, index, values[trial->keys], trial->type == KILN_F32);
  if (trial->task == SORT_PAIRS) fill_randomly(set->values, words, MAX_SETS + index, UINT64_MAX, false);
  if (trial->keys == SORTED) KILN_MUST(kiln_sort(stream, set->data, bench->count, NULL));
}

/* ---- Running ---- */

static kiln_status run_kiln(enum task task, uint64_t count, const struct set *set) {
  switch (task) {
  case REDUCE:
  case REDUCE_FLOAT: return kiln_reduce(stream, set->out, set->data, count, NULL);
  case SCAN:
  case SCAN_FLOAT: return kiln_scan(stream, set->out, set->data, count, NULL);
  case SELECT:
    return kiln_select(stream, set->out, set->kept, set->data, count,
                       KILN_SELECT_DESC(.keep = "x < c", .constant = kiln_arg_uint(KEEP_BELOW)));
  case SORT_PAIRS: return kiln_sort(stream, set->data, count, KILN_SORT_DESC(.values = set->values));
  default: return kiln_sort(stream, set->data, count, NULL);
  }
}

/* The seconds for each of so many calls. */
static double time_calls(struct bench *bench, bool rival, size_t calls) {
  enum task task = bench->trial->task;
  for (size_t i = 0; i < calls; i++) fill_set(bench, i);
  KILN_MUST(kiln_stream_sync(stream));
  bench->sorted_into_spares = false;
  double start = seconds_now();
  for (size_t i = 0; i < calls; i++) {
    if (rival) bench->sorted_into_spares = rival_run(task, bench->count, &bench->sets[i].native, bench->native_stream);
    else KILN_MUST(run_kiln(task, bench->count, &bench->sets[i]));
  }
  KILN_MUST(kiln_stream_sync(stream));
  return (seconds_now() - start) / (double)calls;
}

/* A hash of the first set's result that depends on the order. A floating result is its last element. */
static double summarize(const struct bench *bench) {
  const struct set *set = &bench->sets[0];
  enum task task = bench->trial->task;
  uint64_t count = task <= REDUCE_FLOAT ? 1 : bench->count;
  if (bench->trial->type == KILN_F32) {
    float last;
    KILN_MUST(KILN_DOWNLOAD(stream, &last, set->out, count - 1, 1));
    return last;
  }
  kiln_buffer result = task < SORT || bench->sorted_into_spares ? set->out : set->data;
  if (task == SORT_PAIRS) result = bench->sorted_into_spares ? set->spare : set->values;
  uint32_t hash;
  KILN_MUST(kiln_reduce(stream, set->kept, result, count, KILN_FOLD_DESC(.map = "(x ^ x >> 15) * (2 * i + 1)")));
  KILN_MUST(KILN_DOWNLOAD(stream, &hash, set->kept, 0, 1));
  return hash;
}

/* Also compiles, and warms both up. */
static void compare_results(struct bench *bench) {
  double results[2];
  for (int rival = 0; rival < 2; rival++) {
    KILN_MUST(kiln_zero(stream, bench->sets[0].out));
    time_calls(bench, rival, 1);
    results[rival] = summarize(bench);
  }
  double error = results[0] / results[1] - 1, allowed = bench->trial->type == KILN_F32 ? 1e-3 : 0;
  if (error > allowed || error < -allowed)
    errx(EXIT_FAILURE, "%s: Kiln's result (%.10g) isn't %s's (%.10g)", bench->trial->name, results[0], rival_name,
         results[1]);
}

static int compare_doubles(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Gives the slower one's seconds for a call. */
static double print_figures(struct bench *bench, size_t calls) {
  double times[2][MAX_ROUNDS], end = seconds_now() + SECONDS_FOR_EACH_FIGURE;
  size_t rounds = 0;
  for (; rounds < MIN_ROUNDS || (rounds < MAX_ROUNDS && seconds_now() < end); rounds++)
    for (int rival = 0; rival < 2; rival++) times[rival][rounds] = time_calls(bench, rival, calls);
  for (int rival = 0; rival < 2; rival++) qsort(times[rival], rounds, sizeof(double), compare_doubles);
  double ours = times[0][rounds / 2], theirs = times[1][rounds / 2];
  printf(" %10.1f %10.1f %6.2fx", 1e6 * ours, 1e6 * theirs, theirs / ours);
  return ours > theirs ? ours : theirs;
}

static void run_trial(const struct trial *trial, int power) {
  struct bench bench = {trial, (uint64_t)1 << power, .set_count = 1};
  while (bench.set_count < MAX_SETS && bench.set_count * bench.count < QUEUED_ELEMENTS) bench.set_count *= 2;
  KILN_MUST(kiln_stream_native(stream, &bench.native_stream));
  for (size_t i = 0; i < bench.set_count; i++) make_set(&bench, &bench.sets[i]);
  rival_prepare(trial->task, bench.count);
  compare_results(&bench);

  printf("%-18s 2^%-2d", trial->name, power);
  bool is_quick = print_figures(&bench, 1) < LONGEST_QUEUED_SECONDS;
  if (is_quick && bench.set_count > 1) print_figures(&bench, bench.set_count);
  puts("");
  fflush(stdout);
  for (size_t i = 0; i < bench.set_count; i++) destroy_set(&bench.sets[i]);
}

static int read_power(const char *text) {
  char *end;
  long power = strtol(text, &end, 10);
  if (end == text || *end || power < 1 || power > 30) errx(2, "\"%s\" is no power of two from 1 to 30", text);
  return (int)power;
}

int main(int argc, char **argv) {
  const char *const *powers = argc > 1 ? (const char *const *)argv + 1 : KILN_LIST("10", "16", "22", "28");
  const char *device = getenv("KILN_DEVICE");
  kiln_module module;
  KILN_MUST(kiln_context_create(KILN_CONTEXT_DESC(.device = device ? device : rival_backend), &context));
  KILN_MUST(kiln_module_create(context, KILN_MODULE_DESC(.source = source), &module));
  KILN_MUST(kiln_kernel_find(module, "generate", &generate));
  stream = kiln_context_stream(context);

  printf("%s, in microseconds\n%23s %10s %10s %7s %10s %10s\n", kiln_context_device(context)->name, "", "Kiln alone",
         rival_name, "", "queued", rival_name);
  for (; *powers; powers++)
    for (size_t i = 0; i < sizeof trials / sizeof *trials; i++) run_trial(&trials[i], read_power(*powers));
  return kiln_context_destroy(context);
}
