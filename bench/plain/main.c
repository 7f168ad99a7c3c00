/* Plainly written kernels under Kiln, beside its own general code, NVIDIA's OpenCL and nvcc.
 * Usage: bench_plain [--nvcc CUBIN] [WORD], where WORD picks the workloads whose names have it.
 * against_torch.py makes the cubin, runs this, and adds torch.compile.
 * Needs an NVIDIA GPU. If its OpenCL isn't registered, set OCL_ICD_FILENAMES=libnvidia-opencl.so.1. */
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <kiln/kiln.h>

#include "../same_card.h"
#include "workloads.h"

static const char tuned_cl[] = {
#include "tuned.cl.inc"
};
static const char unseen_cl[] = {
#include "unseen.cl.inc"
};

enum { BUFFER_WORDS = 1 << 28, ROUNDS = 5, LAUNCHES = 4, MOST_ARGUMENTS = 12 };
enum { KILN, GENERAL, OPENCL, NVCC, WAYS };
enum { OUT, A, B, BUFFERS };

static const char *const way_names[] = {"Kiln", "general", "OpenCL", "nvcc"};
static const char *const buffer_names[] = {"out", "a", "b"};
static const char *const set_names[] = {"the first seven", "the other tuned ones", "the unseen ones"};

static const char tools[] =
    "uint mix_bits(uint x) { x = (x ^ x >> 16) * 0x45d9f3bu; return (x ^ x >> 16) * 0x45d9f3bu; }"
    "kernel void scramble(global volatile float *x, uint seed) {"
    "  x[get_global_id(0)] = mix_bits(get_global_id(0) * 3 + seed) * 0x1p-32f;"
    "}";

struct way {
  kiln_context context; /* {0} if it isn't there */
  kiln_stream stream;
  kiln_module modules[SETS];
  kiln_kernel scramble;
  kiln_buffer buffers[BUFFERS];
  kiln_event start, end;
};

struct job {
  const struct way *way;
  kiln_kernel kernel; /* {0} if this way can't run it */
  kiln_grid grid;
  kiln_arg args[MOST_ARGUMENTS];
  size_t arg_count;
  double seconds[ROUNDS];
};

/* ---- Setting up ---- */

static void scramble(const struct way *way, int buffer) {
  kiln_arg args[] = {kiln_arg_buffer(way->buffers[buffer]), kiln_arg_int(buffer)};
  KILN_MUST(kiln_launch(way->stream, way->scramble, kiln_threads(BUFFER_WORDS), args, 2));
}

static kiln_module build(const struct way *way, const char *source) {
  kiln_module module;
  KILN_MUST(kiln_module_create(way->context, KILN_MODULE_DESC(.source = source), &module));
  return module;
}

static struct way open_way(const char *device, kiln_adapt adapt) {
  struct way way;
  KILN_MUST(kiln_context_create(KILN_CONTEXT_DESC(.device = device, .adapt = adapt), &way.context));
  way.stream = kiln_context_stream(way.context);
  way.modules[FIRST_SEVEN] = way.modules[TUNED] = build(&way, tuned_cl);
  way.modules[UNSEEN] = build(&way, unseen_cl);
  KILN_MUST(kiln_kernel_find(build(&way, tools), "scramble", &way.scramble));
  KILN_MUST(kiln_event_create(way.context, &way.start));
  KILN_MUST(kiln_event_create(way.context, &way.end));
  for (int i = 0; i < BUFFERS; i++) {
    KILN_MUST(kiln_buffer_create(way.context, KILN_BUFFER_DESC(.bytes = 4ull * BUFFER_WORDS), &way.buffers[i]));
    scramble(&way, i);
  }
  return way;
}

static kiln_arg read_argument(const struct way *way, const char *word) {
  size_t length = strcspn(word, " +");
  for (int i = 0; i < BUFFERS; i++)
    if (strlen(buffer_names[i]) == length && strncmp(word, buffer_names[i], length) == 0)
      return kiln_arg_buffer_at(way->buffers[i], word[length] == '+' ? strtoull(word + length, NULL, 10) : 0);
  return kiln_arg_float(strtod(word, NULL));
}

static struct job prepare(const struct way *way, const struct workload *workload) {
  struct job job = {.way = way};
  char name[64];
  snprintf(name, sizeof name, "%.*s", (int)strcspn(workload->name, " "), workload->name);
  KILN_MUST(kiln_kernel_find(way->modules[workload->set], name, &job.kernel));
  const uint64_t *threads = workload->threads;
  job.grid = threads[1] ? kiln_threads_2d(threads[0], threads[1]) : kiln_threads(threads[0]);
  job.grid.block[0] = workload->block;
  for (const char *word = workload->arguments; *word; word += strspn(word, " ")) {
    job.args[job.arg_count++] = read_argument(way, word);
    word += strcspn(word, " ");
  }
  return job;
}

/* ---- Running ---- */

static void launch(const struct job *job) {
  KILN_MUST(kiln_launch(job->way->stream, job->kernel, job->grid, job->args, job->arg_count));
}

static uint64_t digest_of_result(const struct job *job) {
  const struct way *way = job->way;
  kiln_buffer words, sum;
  uint64_t digest;
  scramble(way, OUT);
  launch(job);
  KILN_MUST(
      kiln_buffer_view(way->buffers[OUT], 0, KILN_BUFFER_DESC(.bytes = 4ull * BUFFER_WORDS, .type = KILN_U64), &words));
  KILN_MUST(KILN_ALLOC(way->context, uint64_t, 1, &sum));
  KILN_MUST(
      kiln_reduce(way->stream, sum, words, BUFFER_WORDS / 2, KILN_FOLD_DESC(.map = "(x ^ x >> 29) * (2 * i + 1)")));
  KILN_MUST(kiln_download(way->stream, &digest, sum, 0, sizeof digest));
  KILN_MUST(kiln_buffer_destroy(words));
  KILN_MUST(kiln_buffer_destroy(sum));
  return digest;
}

static void copy(const struct job *job) {
  KILN_MUST(kiln_copy(job->way->stream, job->way->buffers[OUT], 0, job->way->buffers[A], 0, 4ull * BUFFER_WORDS));
}

/* The copy keeps the device busy while the rest is queued, or a short kernel's time would be that of its call. */
static void time_round(struct job *job, void (*run)(const struct job *job), int round) {
  const struct way *way = job->way;
  copy(job);
  run(job);
  KILN_MUST(kiln_event_record(way->stream, way->start));
  for (int i = 0; i < LAUNCHES; i++) run(job);
  KILN_MUST(kiln_event_record(way->stream, way->end));
  KILN_MUST(kiln_stream_sync(way->stream));
  KILN_MUST(kiln_event_elapsed(way->start, way->end, &job->seconds[round]));
  job->seconds[round] /= LAUNCHES;
}

static int by_value(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median_seconds(struct job *job) {
  qsort(job->seconds, ROUNDS, sizeof *job->seconds, by_value);
  return job->seconds[ROUNDS / 2];
}

static double copy_bytes_per_second(const struct way *way) {
  struct job job = {.way = way};
  for (int round = 0; round < ROUNDS; round++) time_round(&job, copy, round);
  return 2 * 4.0 * BUFFER_WORDS / median_seconds(&job);
}

/* Of Kiln's speed against one other way. */
struct tally {
  double log_sum, worst;
  int count;
};

static void compare(const struct way *ways, const struct workload *workload, double copy_rate, struct tally *tallies) {
  struct job jobs[WAYS] = {0};
  for (int i = 0; i < WAYS; i++) {
    bool lacks_views = i == OPENCL && strchr(workload->arguments, '+');
    if (ways[i].context.id && !lacks_views) jobs[i] = prepare(&ways[i], workload);
  }
  if (jobs[GENERAL].kernel.id && digest_of_result(&jobs[KILN]) != digest_of_result(&jobs[GENERAL])) {
    fprintf(stderr, "%s: the variant's result differs from the general kernel's\n", workload->name);
    exit(1);
  }
  for (int round = 0; round < ROUNDS; round++)
    for (int i = 0; i < WAYS; i++)
      if (jobs[i].kernel.id) time_round(&jobs[i], launch, round);

  double ours = median_seconds(&jobs[KILN]);
  double items = (double)workload->threads[0] * (double)(workload->threads[1] ? workload->threads[1] : 1);
  printf("%-24s %9.4f", workload->name, 1e3 * ours);
  if (workload->item_bytes) printf(" %6.0f%%", 100 * items * workload->item_bytes / ours / copy_rate);
  else printf("%8s", "");
  for (int i = GENERAL; i < WAYS; i++) {
    if (!jobs[i].kernel.id) {
      printf("%9s", "");
      continue;
    }
    double gain = median_seconds(&jobs[i]) / ours;
    printf(" %7.2fx", gain);
    tallies[i].worst = tallies[i].count++ ? fmin(tallies[i].worst, gain) : gain;
    tallies[i].log_sum += log(gain);
  }
  putchar('\n');
}

int main(int argc, char **argv) {
  setvbuf(stdout, NULL, _IOLBF, 0);
  struct way ways[WAYS] = {open_way("cuda", KILN_ADAPT_NOW)};
  const kiln_device *card = kiln_context_device(ways[KILN].context);
  const kiln_device *in_opencl = same_card_in_opencl(card);
  ways[GENERAL] = open_way("cuda", KILN_ADAPT_OFF);
  if (in_opencl) ways[OPENCL] = open_way(in_opencl->id, KILN_ADAPT_OFF);
  if (argc > 2 && strcmp(argv[1], "--nvcc") == 0) {
    ways[NVCC] = ways[GENERAL];
    for (int set = 0; set < SETS; set++)
      KILN_MUST(kiln_module_create(ways[NVCC].context, KILN_MODULE_DESC(.path = argv[2]), &ways[NVCC].modules[set]));
    argc -= 2;
    argv += 2;
  }

  double copy_rate = copy_bytes_per_second(&ways[KILN]);
  printf("%s; a copy moves %.0f GB/s; medians of %d rounds\n\n", card->name, 1e-9 * copy_rate, ROUNDS);
  printf("%-24s %9s %7s %8s %8s %8s\n", "Kiln's speed against", "ms", "a copy", way_names[GENERAL], way_names[OPENCL],
         way_names[NVCC]);
  struct tally tallies[SETS][WAYS] = {0};
  for (const struct workload *each = workloads; each->name; each++)
    if (argc == 1 || strstr(each->name, argv[1])) compare(ways, each, copy_rate, tallies[each->set]);

  putchar('\n');
  for (int set = 0; set < SETS; set++)
    for (int i = GENERAL; i < WAYS; i++) {
      const struct tally *tally = &tallies[set][i];
      if (!tally->count) continue;
      printf("%s against %s: geometric mean %.2fx, worst %.2fx\n", set_names[set], way_names[i],
             exp(tally->log_sum / tally->count), tally->worst);
    }
  for (int i = 0; i < NVCC; i++) KILN_MUST(kiln_context_destroy(ways[i].context));
  return 0;
}
