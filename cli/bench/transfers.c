/* Uploads and downloads of ordinary memory, beside the driver's of the same memory and of pinned memory. */
#include "bench.h"
#include "table.h"
#include "timing.h"

#include <stdio.h>
#include <string.h>

enum side { KILN, DRIVER, PINNED, SIDES };
enum {
  KIB = 1 << 10,
  MIB = 1 << 20,
  SMALLEST_BYTES = 4 * KIB,
  SHORT_BYTES = 64 * KIB,
  MAX_REPEATS = 16,
  MAX_CASES = 32
};
static const double ROW_SECONDS = 0.15;

enum condition {
  PLAIN,
  UNCACHED,  /* each upload reads other memory, so that no cache holds it */
  UNTOUCHED, /* a download's memory has no pages yet, as when it is newly allocated */
  BOUND,     /* the calling thread is bound to one core, from before the context's first transfer */
};

/* One size under one condition. A row that is NULL isn't measured. */
struct transfer_case {
  enum condition condition;
  uint64_t bytes;
  struct row *upload, *download;
};

struct transfers {
  struct bench *bench;
  kiln_stream stream;
  kiln_buffer buffer;
  void *memory[SIDES]; /* on the device, for the raw sides */
  char *ordinary, *pinned;
  uint64_t ordinary_bytes, next_uncached;
  struct transfer_case now;
  bool is_upload;
};

static char *host_of(const struct transfers *work, enum side side) {
  return side == PINNED ? work->pinned : work->ordinary;
}

static kiln_status transfer(struct transfers *work, enum side side) {
  const struct raw_driver *raw = work->bench->raw;
  char *host = host_of(work, side);
  uint64_t bytes = work->now.bytes;
  if (!work->is_upload)
    return side == KILN ? kiln_download(work->stream, host, work->buffer, 0, bytes)
                        : raw->download(host, work->memory[side], bytes);
  if (work->now.condition == UNCACHED && side != PINNED) host += work->next_uncached++ * bytes % work->ordinary_bytes;
  if (side != KILN) return raw->upload(work->memory[side], host, bytes);
  KILN_TRY(kiln_upload(work->stream, work->buffer, 0, host, bytes));
  return kiln_stream_sync(work->stream);
}

static uint64_t repeats_of(const struct transfers *work, enum side side) {
  if (work->now.condition == UNTOUCHED) return 1;
  /* The uncached rows are about a series of uploads, which finds Kiln's threads awake. */
  uint64_t turn_bytes = work->now.condition == UNCACHED && side != DRIVER ? 256 * MIB : 4 * MIB;
  uint64_t repeats = (turn_bytes + work->now.bytes - 1) / work->now.bytes;
  return repeats < MAX_REPEATS ? repeats : MAX_REPEATS;
}

static int transfer_turn(const struct contestant *contestant, struct timing *timing) {
  struct transfers *work = contestant->work;
  enum side side = contestant->variant;
  if (work->now.condition == UNTOUCHED && !work->is_upload && side != PINNED)
    drop_pages(work->ordinary, work->now.bytes);
  /* The first transfer after another side's turn also pays for changing queues, which shows in a short one. */
  if (work->now.bytes <= SHORT_BYTES) TRY_KILN(transfer(work, side));
  uint64_t repeats = repeats_of(work, side);
  double start = now();
  for (uint64_t i = 0; i < repeats; i++) TRY_KILN(transfer(work, side));
  timing->seconds = (now() - start) / (double)repeats;
  return EXIT_SUCCESS;
}

static int measure_row(struct transfers *work, struct contestant *sides, struct row *row) {
  struct bench *bench = work->bench;
  progress_show(bench, row);
  TRY(compete(bench, sides, SIDES, ROW_SECONDS));
  row_set(row, sides[KILN].median.seconds, sides[DRIVER].median.seconds,
          work->is_upload ? bench->raw->upload_calls : bench->raw->download_calls);
  row->pinned = sides[PINNED].median.seconds;
  row->bytes = work->now.bytes;
  return EXIT_SUCCESS;
}

static int check_arrival(const struct transfers *work, enum side side, uint32_t seed) {
  const uint32_t *words = (const void *)host_of(work, side);
  uint32_t difference = 0;
  for (uint64_t i = 0; i < work->now.bytes / sizeof *words; i++) difference |= words[i] ^ pattern_at(i, seed);
  if (difference == 0) return EXIT_SUCCESS;
  return failure("%s came back changed through %s", format_bytes(work->now.bytes).text,
                 side == KILN ? "Kiln" : "the driver");
}

/* Each case has data of its own, which every side must bring back from its own buffer into cleared memory. */
static int measure_case(void *transfers) {
  struct transfers *work = transfers;
  const struct transfer_case *it = &work->now;
  struct contestant sides[SIDES];
  struct timing unused;
  for (int side = 0; side < SIDES; side++)
    sides[side] = (struct contestant){.turn = transfer_turn, .work = work, .variant = side, .is_raw = side != KILN};
  uint32_t seed = (uint32_t)it->bytes + it->condition;
  pattern_fill((void *)work->pinned, it->bytes / sizeof seed, seed);
  for (uint64_t done = 0; done < (it->condition == UNCACHED ? work->ordinary_bytes : it->bytes); done += it->bytes)
    memcpy(work->ordinary + done, work->pinned, it->bytes);

  work->is_upload = true;
  if (it->upload) TRY(measure_row(work, sides, it->upload));
  for (int side = 0; side < SIDES && !it->upload; side++) TRY(take_turn(work->bench, &sides[side], &unused));

  work->is_upload = false;
  if (it->download) TRY(measure_row(work, sides, it->download));
  for (int side = 0; side < SIDES; side++) {
    memset(host_of(work, side), 0, it->bytes);
    TRY(take_turn(work->bench, &sides[side], &unused));
    TRY(check_arrival(work, side, seed));
  }
  return EXIT_SUCCESS;
}

/* Measures the bound cases, or else all others, on that context. */
static int measure_cases(struct transfers *work, kiln_context context, const struct transfer_case *cases, bool bound) {
  work->stream = kiln_context_stream(context);
  for (const struct transfer_case *it = cases; it->bytes; it++) {
    if ((it->condition == BOUND) != bound) continue;
    work->now = *it;
    TRY_KILN(kiln_buffer_create(context, KILN_BUFFER_DESC(.bytes = it->bytes), &work->buffer));
    TRY(bound ? run_on_one_core(measure_case, work) : measure_case(work));
    TRY_KILN(kiln_buffer_destroy(work->buffer));
    TRY_KILN(kiln_pool_trim(context, 0));
  }
  return EXIT_SUCCESS;
}

static kiln_status allocate_raw(struct transfers *work, uint64_t bytes) {
  const struct raw_driver *raw = work->bench->raw;
  void *pinned = NULL;
  KILN_TRY(raw->enter());
  kiln_status status = raw->allocate(bytes, &work->memory[DRIVER]);
  if (status == KILN_OK) status = raw->allocate(bytes, &work->memory[PINNED]);
  if (status == KILN_OK) status = raw->allocate_pinned(bytes, &pinned);
  raw->leave();
  work->pinned = pinned;
  return status;
}

static int measure_all(struct transfers *work, const struct transfer_case *cases) {
  struct bench *bench = work->bench;
  uint64_t largest = 0;
  bool any_uncached = false, any_bound = false;
  for (const struct transfer_case *it = cases; it->bytes; it++) {
    if (it->bytes > largest) largest = it->bytes;
    any_uncached |= it->condition == UNCACHED;
    any_bound |= it->condition == BOUND;
  }
  if (!largest) return EXIT_SUCCESS;
  work->ordinary_bytes = any_uncached ? largest_bytes(bench->device) : largest;
  work->ordinary = or_exit(malloc(work->ordinary_bytes));
  TRY_KILN(allocate_raw(work, largest));
  TRY(measure_cases(work, bench->context, cases, false));
  if (!any_bound) return EXIT_SUCCESS;

  kiln_context fresh;
  TRY_KILN(bench_open_context(bench, &fresh));
  int code = measure_cases(work, fresh, cases, true);
  kiln_context_destroy(fresh);
  return code;
}

/* "upload/4MiB", or with a condition "bound/upload-4MiB". */
static struct row *row_of(struct bench *bench, enum condition condition, const char *direction, uint64_t bytes) {
  static const char *const groups[] = {[UNCACHED] = "uncached", [UNTOUCHED] = "untouched", [BOUND] = "bound"};
  struct figure size = format_bytes(bytes);
  char *space = strchr(size.text, ' ');
  memmove(space, space + 1, strlen(space));
  if (condition == PLAIN) return bench_row(bench, direction, size.text);
  char name[2 * sizeof size.text];
  snprintf(name, sizeof name, "%s-%s", direction, size.text);
  return bench_row(bench, groups[condition], name);
}

static void add_case(struct bench *bench, struct transfer_case **end, enum condition condition, uint64_t bytes) {
  if (bytes > largest_bytes(bench->device)) return;
  struct transfer_case it = {.condition = condition, .bytes = bytes};
  if (condition != UNTOUCHED) it.upload = row_of(bench, condition, "upload", bytes);
  if (condition != UNCACHED) it.download = row_of(bench, condition, "download", bytes);
  if (it.upload || it.download) *(*end)++ = it;
}

int bench_transfers(struct bench *bench) {
  struct transfer_case cases[MAX_CASES] = {0}, *end = cases; /* one with no bytes ends the list */
  for (uint64_t bytes = SMALLEST_BYTES; bytes <= largest_bytes(bench->device); bytes *= 2)
    add_case(bench, &end, PLAIN, bytes);
  add_case(bench, &end, UNCACHED, (uint64_t)4 * MIB);
  add_case(bench, &end, UNCACHED, (uint64_t)64 * MIB);
  add_case(bench, &end, UNTOUCHED, (uint64_t)(is_gpu(bench->device) ? 256 : 16) * MIB);
  for (uint64_t bytes = (uint64_t)256 * KIB; bytes <= (uint64_t)64 * MIB; bytes *= 16)
    add_case(bench, &end, BOUND, bytes);

  struct transfers work = {.bench = bench};
  int code = measure_all(&work, cases);
  release_raw(bench, work.memory, SIDES);
  free(work.ordinary);
  return code;
}
