/* C11 atomics, raced by many work-items in each order and scope. */
#include "families.h"
#include "runner.h"
#include "test.h"

enum { BLOCKS = 8, BLOCK = 64, THREADS = BLOCKS * BLOCK };

/* The kernel's `struct shared`. */
struct shared {
  int64_t sum, least;
  uint64_t most;
  double real_sum;
  uint32_t down, and_bits, or_bits, xor_bits, tickets, tickets_seen, local_total, lock, guarded, arrivals, gathered;
  float last_exchanged;
  uint32_t parts[BLOCKS];
};

static const char source[] =
    "struct shared {\n"
    "  atomic_long sum, least;\n"
    "  atomic_ulong most;\n"
    "  atomic_double real_sum;\n"
    "  atomic_uint down, and_bits, or_bits, xor_bits, tickets, tickets_seen, local_total;\n"
    "  atomic_flag lock;\n"
    "  uint guarded;\n"
    "  atomic_uint arrivals;\n"
    "  uint gathered;\n"
    "  atomic_float last_exchanged;\n"
    "  uint parts[8];\n"
    "};\n"
    "kernel void race(global int *in, global struct shared *s) {\n"
    "  uint id = get_global_id(0);\n"
    "  atomic_fetch_add(&s->sum, (long)id << 32);\n"
    "  atomic_fetch_min_explicit(&s->least, -(long)id, memory_order_relaxed);\n"
    "  atomic_fetch_max_explicit(&s->most, (ulong)id << 55, memory_order_acq_rel, memory_scope_all_svm_devices);\n"
    "  atomic_fetch_sub_explicit(&s->down, 3u, memory_order_release, memory_scope_device);\n"
    "  atomic_fetch_and(&s->and_bits, ~(1u << id % 16));\n"
    "  atomic_fetch_or(&s->or_bits, 1u << id % 16);\n"
    "  atomic_fetch_xor(&s->xor_bits, id * id);\n"
    "  atomic_fetch_add(&s->tickets_seen, atomic_fetch_add(&s->tickets, 1u));\n"
    "  atomic_exchange(&s->last_exchanged, 2.5f);\n"
    "  double seen = atomic_load_explicit(&s->real_sum, memory_order_relaxed);\n"
    "  while (!atomic_compare_exchange_weak_explicit(&s->real_sum, &seen, seen + 0.5, memory_order_relaxed,\n"
    "                                                memory_order_relaxed)) {}\n"
    "\n"
    "  local atomic_uint count;\n"
    "  if (get_local_id(0) == 0) atomic_init(&count, 0u);\n"
    "  work_group_barrier(CLK_LOCAL_MEM_FENCE);\n"
    "  atomic_fetch_add_explicit(&count, 1u, memory_order_seq_cst, memory_scope_work_group);\n"
    "  work_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE, memory_scope_device);\n"
    "  if (get_local_id(0) != 0) return;\n"
    "  atomic_fetch_add(&s->local_total, atomic_load(&count));\n"
    "\n"
    "  /* Plain data behind a lock, and plain data that the last block to arrive gathers. */\n"
    "  while (atomic_flag_test_and_set_explicit(&s->lock, memory_order_acquire)) {}\n"
    "  s->guarded++;\n"
    "  atomic_flag_clear_explicit(&s->lock, memory_order_release);\n"
    "  s->parts[get_group_id(0)] = get_group_id(0) + 1;\n"
    "  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_release, memory_scope_device);\n"
    "  if (atomic_fetch_add_explicit(&s->arrivals, 1u, memory_order_acquire) != 7) return;\n"
    "  for (int i = 0; i < 8; i++) s->gathered += s->parts[i];\n"
    "  uint expected = 1;\n"
    "  if (!atomic_compare_exchange_strong(&s->arrivals, &expected, 0u)) atomic_store(&s->arrivals, 10 * expected);\n"
    "}\n";

void atomics_agree(void **state) {
  (void)state;
  runner_require("cl_khr_int64_extended_atomics");
  if (!runner_build(source, "-cl-std=CL3.0")) return;
  struct shared got = {.and_bits = UINT32_MAX};
  runner_launch("race", kiln_blocks(BLOCKS, BLOCK), &(int){0}, sizeof(int), &got, sizeof got);

  uint32_t id_sum = THREADS * (THREADS - 1) / 2, squares = 0;
  for (uint32_t id = 0; id < THREADS; id++) squares ^= id * id;
  assert_int_equal(got.sum, (int64_t)id_sum << 32);
  assert_int_equal(got.least, 1 - THREADS);
  assert_int_equal(got.most, (uint64_t)(THREADS - 1) << 55);
  assert_true(got.real_sum == 0.5 * THREADS);
  assert_int_equal(got.down, -3u * THREADS);
  assert_int_equal(got.and_bits, 0xffff0000);
  assert_int_equal(got.or_bits, 0xffff);
  assert_int_equal(got.xor_bits, squares);
  assert_int_equal(got.tickets_seen, id_sum);
  assert_true(got.last_exchanged == 2.5f);
  assert_int_equal(got.local_total, THREADS);
  assert_int_equal(got.lock, 0);
  assert_int_equal(got.guarded, BLOCKS);
  assert_int_equal(got.gathered, BLOCKS * (BLOCKS + 1) / 2);
  assert_int_equal(got.arrivals, 10 * BLOCKS);
}
