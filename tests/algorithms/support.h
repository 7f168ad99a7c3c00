/* What the algorithms' tests share. */
#ifndef KILN_TESTS_ALGORITHMS_SUPPORT_H
#define KILN_TESTS_ALGORITHMS_SUPPORT_H

#include "arrays.h"

/* A count that takes several blocks and launches, and fills no tile exactly. Oclgrind only has time for a short one. */
uint64_t long_count(void);

/* The counts from 0 to `most` that lie on or next to the edge of a row, a tile or a run on some device. */
#define EACH_EDGE(count, most) for (uint64_t count = 0; (count) <= (most); (count) = next_edge(count))
uint64_t next_edge(uint64_t count);

/* Each kind of call is compiled, and OpenCL's compilers are slow. So CUDA runs all cases, other GPUs and Oclgrind one
 * in `period`, and a CPU skips the test. With $KILN_TEST_ALL_CASES every device runs all.
 * $KILN_TEST_THIRD, from 0 to 2, picks that third of them. */
bool is_sampled(unsigned number, unsigned period);

/* The reference: sets each of `to` to the running total of `from`, for KILN_SUM, KILN_MIN or KILN_MAX. */
void scan_on_host(array to, array from, kiln_operation operation, bool exclusive);

/* An operation on uint64 that is associative but not commutative. It composes maps from t to `high * t + low`. */
#define COMPOSE "upsample((uint)(a >> 32) * (uint)(b >> 32), (uint)a * (uint)(b >> 32) + (uint)b)"
#define COMPOSE_IDENTITY "1ul << 32"
array random_maps(uint64_t count);
array compose_on_host(array maps);

/* Calls imitate_gpu for the rest of an IMITATING_TEST. */
void imitate(uint32_t block, bool waits_for_blocks);
int rig_close_and_restore(void **state);
#define IMITATING_TEST(test) cmocka_unit_test_setup_teardown(test, rig_open, rig_close_and_restore)

#endif
