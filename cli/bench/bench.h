/* What the parts of `kiln bench` share. Functions that return int give an exit code. */
#ifndef CLI_BENCH_BENCH_H
#define CLI_BENCH_BENCH_H

#include "command.h"
#include "raw.h"

enum unit { UNIT_SECONDS, UNIT_BYTES, UNIT_CORES };

enum { ROW_NAME_BYTES = 32 };

/* One line of the report. */
struct row {
  char name[ROW_NAME_BYTES]; /* "GROUP/CASE" */
  bool is_chosen;
  enum unit unit;
  double kiln, baseline;
  const char *baseline_name;
  uint64_t bytes; /* 0 unless it is a transfer, which also has the time from pinned memory */
  double pinned;
};

enum { MAX_ROWS = 96 };

struct bench {
  const kiln_device *device;
  int32_t transfer_threads;
  kiln_context context;
  kiln_stream stream;
  const struct raw_driver *raw;
  struct row rows[MAX_ROWS];
  size_t row_count, rows_begun;
  bool is_planning;
};

/* Each is called twice. While planning it only declares its rows, because bench_row gives it none to measure. */
int bench_costs(struct bench *bench);
int bench_transfers(struct bench *bench);
int bench_pitched(struct bench *bench);
int bench_buffers(struct bench *bench);
int bench_launches(struct bench *bench);
int bench_branches(struct bench *bench);
int bench_modules(struct bench *bench);

/* A context on the device, with the options that were asked for. */
kiln_status bench_open_context(const struct bench *bench, kiln_context *out);

/* ---- rows.c ---- */

/* The row "GROUP/CASE" if it is to be measured now, else NULL. */
struct row *bench_row(struct bench *bench, const char *group, const char *name);

/* Chooses the rows that a name, group or shell pattern stands for. False if there are none. */
bool bench_choose(struct bench *bench, const char *pattern);

/* Fills in a row, unless it is NULL. */
void row_set(struct row *row, double kiln, double baseline, const char *baseline_name);

/* ---- report.c ---- */

/* On a terminal, shows that `row` is being measured. NULL does nothing. */
void progress_show(struct bench *bench, const struct row *row);
void progress_clear(void);

void report_print(const struct bench *bench);
void report_write_json(const struct bench *bench);

/* ---- turns.c ---- */

struct timing {
  double seconds;         /* of one operation, until the device has finished it */
  double enqueue_seconds; /* of one operation's call alone, where that is measured */
};

struct contestant {
  int (*turn)(const struct contestant *contestant, struct timing *timing); /* NULL: it doesn't take part */
  void *work;
  int variant; /* for `turn` */
  bool is_raw;
  bool enters; /* Kiln too finds the driver's context current, as the raw side always does */
  struct timing median;
};

enum { MAX_CONTESTANTS = 6 };

/* Takes one turn, between the raw driver's `enter` and `leave` if it needs them. */
int take_turn(const struct bench *bench, const struct contestant *contestant, struct timing *timing);

/* Lets the contestants take turns for about `seconds`, after a round to warm up, and sets their medians. */
int compete(const struct bench *bench, struct contestant *contestants, size_t count, double seconds);

/* ---- workload.c ---- */

/* Words that look random, and that differ for each seed. */
static inline uint32_t pattern_at(uint64_t index, uint32_t seed) { return ((uint32_t)index + seed) * 2654435761U | 1; }
void pattern_fill(uint32_t *words, uint64_t count, uint32_t seed);

/* Other devices get less work, to keep the run short. */
bool is_gpu(const kiln_device *device);

/* The largest size to measure: a power of two, of which the device and the host can well hold a few. */
uint64_t largest_bytes(const kiln_device *device);

/* Whether kernels in that language can be compiled for the device. */
bool can_compile(const kiln_device *device, kiln_language language);

/* Builds the kernel `advance`. */
kiln_status build_advance(kiln_context context, kiln_language language, uint32_t multiplier, kiln_module *module,
                          kiln_kernel *kernel);

/* Frees what the raw driver allocated. Kiln's objects go when the context is reset, after each group. */
void release_raw(const struct bench *bench, void *const *memory, size_t count);

#endif
