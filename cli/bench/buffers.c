/* Creating and destroying a buffer. */
#include "bench.h"
#include "timing.h"

enum { BYTES = 1 << 20, CYCLES = 1000 };
static const double ROW_SECONDS = 0.3;

static kiln_status cycle_kiln(const struct bench *bench) {
  for (int i = 0; i < CYCLES; i++) {
    kiln_buffer buffer;
    KILN_TRY(kiln_buffer_create(bench->context, KILN_BUFFER_DESC(.bytes = BYTES), &buffer));
    KILN_TRY(kiln_buffer_destroy(buffer));
  }
  return kiln_stream_sync(bench->stream);
}

static kiln_status cycle_raw(const struct bench *bench) {
  KILN_TRY(bench->raw->cycle_buffers(BYTES, CYCLES));
  return bench->raw->sync();
}

static int cycle_turn(const struct contestant *contestant, struct timing *timing) {
  double start = now();
  TRY_KILN(contestant->is_raw ? cycle_raw(contestant->work) : cycle_kiln(contestant->work));
  timing->seconds = (now() - start) / CYCLES;
  return EXIT_SUCCESS;
}

int bench_buffers(struct bench *bench) {
  struct row *row = bench_row(bench, "buffer", "create-destroy");
  if (!row) return EXIT_SUCCESS;
  progress_show(bench, row);
  struct contestant sides[] = {{.turn = cycle_turn, .work = bench},
                               {.turn = cycle_turn, .work = bench, .is_raw = true}};
  TRY(compete(bench, sides, COUNT_OF(sides), ROW_SECONDS));
  row_set(row, sides[0].median.seconds, sides[1].median.seconds, bench->raw->buffer_calls);
  return EXIT_SUCCESS;
}
