/* A warp's lanes come together after a loop of atomics, and never wait for each other while one of them has a lock. */
#include <stdio.h>

#include "harness.h"

enum { ITEMS = 64, WARP = 32, WORDS = 4 + ITEMS };

static const char macros[] = "#define LANES sub_group_non_uniform_reduce_add(1)\n"
                             "#define FENCE mem_fence(CLK_GLOBAL_MEM_FENCE)\n"
                             "typedef volatile global int *word;"
                             "typedef struct { const int id, lanes; } sight;\n";

static const char declarations[] = "int lanes(void); void add(word); int add_and_tell(word); sight look(word, int);"
                                   "int insert(word, int); void lock_one(word, int);"
                                   "void lock(word); void unlock(word); void acquire(word); void release(word);\n";

static const char helpers[] =
    "HELPER int lanes(void) { return LANES; }"
    "HELPER void add(word to) { int old; do old = *to; while (atomic_cmpxchg(to, old, old + 1) != old); }"
    "HELPER int add_and_tell(word to) {"
    "  for (;;) { int old = *to; if (atomic_cmpxchg(to, old, old + 1) == old) return old + 1; }"
    "}"
    "HELPER sight look(word to, int id) {"
    "  for (;;) {"
    "    const int old = *to;"
    "    if (atomic_cmpxchg(to, old, old + 1) != old) continue;"
    "    if (id % 2) return (sight){id, 16};"
    "    break;"
    "  }"
    "  return (sight){id, LANES};"
    "}"
    "HELPER int insert(word table, int key) { int k = 0; while (atomic_cmpxchg(table + k, 0, key)) k++; return k; }"
    "HELPER void lock_one(word locks, int k) { k %= 2; while (atomic_or(locks + k, 1)); }"
    "HELPER void lock(word it) { while (atomic_xchg(it, 1)); }"
    "HELPER void unlock(word it) { FENCE; atomic_xchg(it, 0); }"
    "HELPER void acquire(word users) {"
    "  int old; do old = *users; while (old > 0 || atomic_cmpxchg(users, old, old + 1) != old);"
    "}"
    "HELPER void release(word users) { FENCE; atomic_dec(users); }\n";

/* Each body adds 1 to `*total` for each work-item, and leaves 32 in `seen` if the right lanes were together. */
static const char *const retries[] = {
    "add(total); seen = LANES;",
    "add(total); seen = lanes();",
    "if (id % 2) add(total); else atomic_inc(total); seen = LANES;",
    "add(total); if (id >= 64) printf(\"never\"); seen = LANES;",
    "if (add_and_tell(total)) seen = LANES;",
    "seen = ({ add(total); LANES; });",
    "for (int i = 0; i < 2; i++) { seen = LANES; if (id % 2 == i) add(total); }",
    "for (;;) { int old = *total; if (atomic_cmpxchg(total, old, old + 1) == old) break; } seen = lanes();",
    "add(total); if (id >= 48) { out[id] = 32; return; } seen = LANES * (id < 32 ? 1 : 2);",
    "add(total); if (id >= 64) return; barrier(CLK_LOCAL_MEM_FENCE); seen = LANES;",
    "switch (get_num_groups(0)) { case 0: add(total); break; case 1: add(total); case 2: seen = LANES; }",
    "atomic_inc(total); if (insert(total + 4, id + 1) >= 0) seen = LANES;",
    ("int sum = 0; for (int i = 0; i <= id; i++) sum += atomic_inc(total + 1); out[id] = sum; atomic_inc(total);"
     "seen = LANES;"),
    ("for (int i = 0, n = 1; i < n; i++) { int old = *total; n += atomic_cmpxchg(total, old, old + 1) != old; }"
     "seen = LANES;"),
    ("int bound = atomic_inc(total); for (int i = 0; i < bound; i++) out[id] += atomic_inc(total + 1);"
     "seen = LANES;"),
    "atomic_inc(total); total[4 + id] = id; for (int i = 0; i < total[4 + id]; i++) out[id] += i; seen = LANES;",
    ("atomic_inc(total); total[4 + id] = max(id - 1, 0); barrier(CLK_GLOBAL_MEM_FENCE);"
     "int root = id; while (total[4 + root] != root) root = total[4 + root]; seen = LANES + root;"),
    "while (atomic_inc(total + 1) < 64) add(total); seen = LANES;",
    ("int old = *total; while (!atomic_compare_exchange_weak((volatile global atomic_int *)total, &old, old + 1));"
     "seen = LANES;"),
};

static const char *const jumps[] = {
    ("for (;;) {"
     "  int old = *total; if (atomic_cmpxchg(total, old, old + 1) != old) continue;"
     "  if (id % 2) break; out[id] = 32; return;"
     "}"
     "seen = 2 * LANES;"),
    "sight own = look(total, id); seen = own.id == id ? own.lanes + LANES / 2 : -1;",
    "for (;;) { int old = *total; if (atomic_cmpxchg(total, old, old + 1) == old) goto done; } done: seen = LANES;",
    "again:; int old = *total; if (atomic_cmpxchg(total, old, old + 1) != old) goto again; seen = LANES;",
    "if (id % 2) { atomic_inc(total); goto past; } add(total); past: seen = LANES;",
    "int round = 0; next: if (id % 2 == round) add(total); seen = LANES; if (++round < 2) goto next;",
    ("for (int i = 0; i < 2; i++) {"
     "  if (id % 2 == i) { add(total); if (id % 4 < 2) continue; }"
     "  if (i == 1) seen = LANES + 8;"
     "}"
     "if (id % 4 == 1) seen = 32;"),
    ("for (;;) { int old = *total; if (atomic_cmpxchg(total, old, old + 1) == old) { if (id % 4) break; goto end; } }"
     "int most = LANES; out[id] = most; end: seen = LANES + (id % 4 ? out[id] - 24 : 0);"),
};

static const char *const released_locks[] = {
    "lock(total + 1); *total += 1; unlock(total + 1); seen = LANES;",
    "lock_one(total, 3); *total += 1; unlock(total + 1); seen = LANES;",
    "while (atomic_xchg(total + 1, 1)); *total += 1; FENCE; total[1] = 0; seen = LANES;",
    ("for (bool done = false; !done;)"
     "  if (!atomic_cmpxchg(total + 1, 0, 1)) { *total += 1; FENCE; atomic_xchg(total + 1, 0); done = true; }"
     "seen = LANES;"),
    "acquire(total + 1); if (id >= 64) { release(total + 1); return; } *total += 1; release(total + 1); seen = LANES;",
    ("int ticket = atomic_inc(total + 1); while (total[2] != ticket); *total += 1; FENCE; atomic_inc(total + 2);"
     "sub_group_barrier(0); seen = LANES;"),
};

/* Only the lane that has the lock is active at the shuffle. */
static const char *const held_locks[] = {
    "while (atomic_cmpxchg(total + 1, 0, id + 1)); *total += LANES; unlock(total + 1); seen = 32;",
    "while (atomic_or(total + 1, 1)) atomic_inc(total + 2); *total += LANES; unlock(total + 1); seen = 32;",
    "int k = id; k = 1; while (atomic_or(total + k, 1)); *total += LANES; unlock(total + k); seen = 32;",
    "spin: if (atomic_xchg(total + 1, 1)) goto spin; *total += lanes(); unlock(total + 1); seen = 32;",
    ("int ticket = atomic_inc(total + 1); while (atomic_add(total + 2, 0) != ticket);"
     "*total += LANES; FENCE; atomic_inc(total + 2); seen = 32;"),
    ("add(total + 3); int ticket = atomic_inc(total + 1); while (total[2] != ticket);"
     "*total += LANES; FENCE; total[2] = ticket + 1; seen = 32;"),
    ("int free = 0;"
     "while (!atomic_compare_exchange_strong((volatile global atomic_int *)total + 1, &free, id + 1)) free = 0;"
     "*total += LANES; unlock(total + 1); seen = 32;"),
    ("while (atomic_xchg(total + 1, 1)); total[2] = 1; if (id >= 64) { unlock(total + 1); return; }"
     "*total += LANES; atomic_xchg(total + 1, 0); seen = 32;"),
    "lock(total + 1); add(total); unlock(total + 1); seen = 32;",
    "acquire(total + 1); add(total); release(total + 1); seen = 32;",
};

enum home { INLINED, CALLED, LINKED };
static const char *const home_names[] = {"inlined", "called", "linked"};

static kiln_kernel kernel_with(const char *body, enum home home) {
  char library[2048], source[4096];
  const char *attribute = home == CALLED ? "__attribute__((noinline))" : "";
  snprintf(library, sizeof library, "#define HELPER %s\n%s%s", attribute, macros, helpers);
  snprintf(source, sizeof source,
           "%s%s kernel void count(global int *out, word total) {"
           "  int id = get_global_id(0), seen = 0; %s out[id] = seen;"
           "}",
           home == LINKED ? macros : library, declarations, body);
  if (home != LINKED) return make_kernel(source, "count");

  const kiln_module_desc *inputs[] = {KILN_MODULE_DESC(.path = "library.cl", .source = library),
                                      KILN_MODULE_DESC(.path = "count.cl", .source = source)};
  kiln_module module;
  kiln_kernel kernel;
  assert_ok(kiln_module_link(rig.context, inputs, LENGTH(inputs), &module));
  assert_ok(kiln_kernel_find(module, "count", &kernel));
  return kernel;
}

static bool runs_right(const char *body, enum home home) {
  kiln_buffer out = make_zeros(sizeof(int[ITEMS])), total = make_zeros(sizeof(int[WORDS]));
  assert_ok(KILN_LAUNCH(rig.stream, kernel_with(body, home), kiln_blocks(1, ITEMS), out, total));
  int count = *(const int *)contents(total, sizeof(int)), apart = 0;
  const int *seen = contents(out, sizeof(int[ITEMS]));
  for (int item = 0; item < ITEMS; item++) apart += seen[item] != WARP;
  if (count == ITEMS && !apart) return true;
  printf("%s\nwith %s helpers counted to %d, and left %d apart\n", body, home_names[home], count, apart);
  return false;
}

static void run_bodies(const char *const *bodies, size_t count) {
  int failures = 0;
  for (enum home home = INLINED; home <= LINKED; home++)
    for (size_t i = 0; i < count; i++) failures += !runs_right(bodies[i], home);
  assert_int_equal(failures, 0);
}

TEST(lanes_come_together_after_a_retry) { run_bodies(retries, LENGTH(retries)); }
TEST(lanes_come_together_though_some_jump) { run_bodies(jumps, LENGTH(jumps)); }
TEST(lanes_come_together_once_a_lock_is_released) { run_bodies(released_locks, LENGTH(released_locks)); }
TEST(no_lane_waits_while_it_has_a_lock) { run_bodies(held_locks, LENGTH(held_locks)); }

int main(int argc, char **argv) {
  return RUN_ON_DEVICES(
      argc, argv, DEVICE_TEST(lanes_come_together_after_a_retry), DEVICE_TEST(lanes_come_together_though_some_jump),
      DEVICE_TEST(lanes_come_together_once_a_lock_is_released), DEVICE_TEST(no_lane_waits_while_it_has_a_lock));
}
