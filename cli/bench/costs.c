/* What Kiln's transfers leave behind, as the operating system sees it. This must run before any other transfer. */
#include "bench.h"
#include "timing.h"

#include <math.h>

enum { ROUND_TRIPS = 3, SETTLE_MILLISECONDS = 20, IDLE_MILLISECONDS = 500 };

/* How many cores the process keeps busy while this thread sleeps. */
static double idle_cores(void) {
  sleep_milliseconds(SETTLE_MILLISECONDS); /* the system books a running thread's time only at its next tick */
  double start = now();
  double used = busy_seconds();
  sleep_milliseconds(IDLE_MILLISECONDS);
  return (busy_seconds() - used) / (now() - start);
}

static int measure(struct bench *bench, uint32_t *host, uint64_t bytes, struct row *memory, struct row *idle) {
  kiln_buffer buffer;
  pattern_fill(host, bytes / sizeof *host, 0);
  TRY_KILN(kiln_buffer_create(bench->context, KILN_BUFFER_DESC(.bytes = bytes), &buffer));
  TRY_KILN(kiln_zero(bench->stream, buffer)); /* on a CPU device this makes it resident */
  TRY_KILN(kiln_stream_sync(bench->stream));

  double cores_before = idle ? idle_cores() : 0, resident_before = resident_bytes();
  for (int i = 0; i < ROUND_TRIPS; i++) {
    TRY_KILN(kiln_upload(bench->stream, buffer, 0, host, bytes));
    TRY_KILN(kiln_download(bench->stream, host, buffer, 0, bytes));
  }
  double growth = resident_bytes() - resident_before; /* pinned memory is resident, so this bounds it from above */
  row_set(memory, growth < 0 ? 0 : growth, NAN, NULL);
  if (memory) memory->unit = UNIT_BYTES;
  if (!idle) return EXIT_SUCCESS;
  row_set(idle, idle_cores(), cores_before, "before the first transfer");
  idle->unit = UNIT_CORES;
  return EXIT_SUCCESS;
}

int bench_costs(struct bench *bench) {
  struct row *memory = bench_row(bench, "cost", "staging-memory"), *idle = bench_row(bench, "cost", "idle-cpu");
  if (!memory && !idle) return EXIT_SUCCESS;
  progress_show(bench, memory);
  progress_show(bench, idle);
  uint64_t bytes = largest_bytes(bench->device);
  uint32_t *host = or_exit(malloc(bytes));
  int code = measure(bench, host, bytes, memory, idle);
  free(host);
  return code;
}
