/* Uploads and downloads of ordinary memory, beside the driver's of the same memory and of pinned memory. */
#include "bench.h"
#include "table.h"
#include "timing.h"

#include <string.h>

enum side { KILN, DRIVER, PINNED, SIDES };
enum { SMALLEST_BYTES = 4096, TURN_BYTES = 4 << 20, MAX_REPEATS = 16 };
static const double ROW_SECONDS = 0.15;

struct transfers {
  struct bench *bench;
  kiln_buffer buffer;
  void *memory[SIDES]; /* on the device, for the raw sides */
  void *host[SIDES];   /* KILN and DRIVER share theirs */
  uint64_t bytes;
  bool is_upload;
};

static kiln_status transfer(const struct transfers *work, enum side side) {
  const struct bench *bench = work->bench;
  void *host = work->host[side];
  if (side != KILN && work->is_upload) return bench->raw->upload(work->memory[side], host, work->bytes);
  if (side != KILN) return bench->raw->download(host, work->memory[side], work->bytes);
  if (!work->is_upload) return kiln_download(bench->stream, host, work->buffer, 0, work->bytes);
  KILN_TRY(kiln_upload(bench->stream, work->buffer, 0, host, work->bytes));
  return kiln_stream_sync(bench->stream);
}

static int transfer_turn(const struct contestant *contestant, struct timing *timing) {
  const struct transfers *work = contestant->work;
  int repeats = 0;
  double start = now();
  do TRY_KILN(transfer(work, contestant->variant));
  while (++repeats < MAX_REPEATS && repeats * work->bytes < TURN_BYTES);
  timing->seconds = (now() - start) / repeats;
  return EXIT_SUCCESS;
}

static int measure_row(struct transfers *work, struct contestant *sides, struct row *row) {
  struct bench *bench = work->bench;
  progress_show(bench, row);
  TRY(compete(bench, sides, SIDES, ROW_SECONDS));
  row_set(row, sides[KILN].median.seconds, sides[DRIVER].median.seconds,
          work->is_upload ? bench->raw->upload_calls : bench->raw->download_calls);
  row->pinned = sides[PINNED].median.seconds;
  row->bytes = work->bytes;
  return EXIT_SUCCESS;
}

static int check_arrival(const struct transfers *work, enum side side, uint32_t seed) {
  const uint32_t *words = work->host[side];
  uint32_t difference = 0;
  for (uint64_t i = 0; i < work->bytes / sizeof *words; i++) difference |= words[i] ^ pattern_at(i, seed);
  if (difference == 0) return EXIT_SUCCESS;
  return failure("%s came back changed through %s", format_bytes(work->bytes).text,
                 side == KILN ? "Kiln" : "the driver");
}

/* Each size has data of its own, which every side must bring back from its own buffer into cleared memory. */
static int measure_size(struct transfers *work, struct row *upload, struct row *download) {
  struct contestant sides[SIDES];
  struct timing unused;
  for (int side = 0; side < SIDES; side++)
    sides[side] = (struct contestant){.turn = transfer_turn, .work = work, .variant = side, .is_raw = side != KILN};
  uint32_t seed = (uint32_t)work->bytes;
  pattern_fill(work->host[KILN], work->bytes / sizeof seed, seed);
  memcpy(work->host[PINNED], work->host[KILN], work->bytes);

  work->is_upload = true;
  if (upload) TRY(measure_row(work, sides, upload));
  for (int side = 0; side < SIDES && !upload; side++) TRY(take_turn(work->bench, &sides[side], &unused));

  work->is_upload = false;
  if (download) TRY(measure_row(work, sides, download));
  for (int side = 0; side < SIDES; side++) {
    memset(work->host[side], 0, work->bytes);
    TRY(take_turn(work->bench, &sides[side], &unused));
    TRY(check_arrival(work, side, seed));
  }
  return EXIT_SUCCESS;
}

static struct row *size_row(struct bench *bench, const char *direction, uint64_t bytes) {
  struct figure size = format_bytes(bytes);
  char *space = strchr(size.text, ' ');
  memmove(space, space + 1, strlen(space));
  return bench_row(bench, direction, size.text);
}

static kiln_status allocate_raw(struct transfers *work, uint64_t bytes) {
  const struct raw_driver *raw = work->bench->raw;
  KILN_TRY(raw->enter());
  kiln_status status = raw->allocate(bytes, &work->memory[DRIVER]);
  if (status == KILN_OK) status = raw->allocate(bytes, &work->memory[PINNED]);
  if (status == KILN_OK) status = raw->allocate_pinned(bytes, &work->host[PINNED]);
  raw->leave();
  return status;
}

static int measure_sizes(struct transfers *work, uint64_t largest) {
  struct bench *bench = work->bench;
  work->host[KILN] = work->host[DRIVER] = or_exit(malloc(largest));
  TRY_KILN(kiln_buffer_create(bench->context, KILN_BUFFER_DESC(.bytes = largest), &work->buffer));
  TRY_KILN(allocate_raw(work, largest));
  for (work->bytes = SMALLEST_BYTES; work->bytes <= largest; work->bytes *= 2) {
    struct row *upload = size_row(bench, "upload", work->bytes), *download = size_row(bench, "download", work->bytes);
    if (upload || download) TRY(measure_size(work, upload, download));
  }
  return EXIT_SUCCESS;
}

int bench_transfers(struct bench *bench) {
  uint64_t largest_chosen = 0;
  for (uint64_t bytes = SMALLEST_BYTES; bytes <= largest_bytes(bench->device); bytes *= 2)
    if (size_row(bench, "upload", bytes) || size_row(bench, "download", bytes)) largest_chosen = bytes;
  if (!largest_chosen) return EXIT_SUCCESS;

  struct transfers work = {.bench = bench};
  int code = measure_sizes(&work, largest_chosen);
  release_raw(bench, work.memory, SIDES);
  free(work.host[KILN]);
  return code;
}
