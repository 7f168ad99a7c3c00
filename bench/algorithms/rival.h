/* Another library's algorithms, which the benchmark runs on Kiln's stream and buffers. */
#ifndef BENCH_RIVAL_H
#define BENCH_RIVAL_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Elements are uint32 unless the name says otherwise. A selection keeps those below KEEP_BELOW. */
enum task { REDUCE, REDUCE_FLOAT, SCAN, SCAN_FLOAT, SELECT, SORT, SORT_PAIRS, SORT_64 };
#define KEEP_BELOW 0x80000000u

/* Native handles. A sort works on `data` and `values`, and may use `out` and `spare` as it likes. */
struct rival_buffers {
  void *data, *values, *out, *spare, *kept;
};

extern const char rival_name[], rival_backend[];

/* Not timed: takes whatever scratch memory the runs will need. */
void rival_prepare(enum task task, uint64_t count);

/* True if a sort left its result in `out` and `spare`. */
bool rival_run(enum task task, uint64_t count, const struct rival_buffers *buffers, void *stream);

#ifdef __cplusplus
}
#endif

#endif
