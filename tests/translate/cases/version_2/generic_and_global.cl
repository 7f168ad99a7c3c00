#include "../case.h"

int slots[32];
global int *chosen = &slots[3];
global float2 tentative;
global float2 tentative = (float2)(1, 2);
const int fixed[] = {5, 6};
atomic_int visits[32] = {ATOMIC_VAR_INIT(100)};

struct counter {
  int plain;
  atomic_uint count;
};

void add_to(generic int *target, int amount) { *target += amount; }
int second(global const int *pair) { return pair[1]; }

int next_ticket(int item) {
  static int tickets[32];
  return ++tickets[item];
}

CASE() {
  BEGIN();
  int i = ITEM, me = get_local_linear_id(), own = 1;
  local int shared[8];
  shared[me] = 2;
  int *anywhere[] = {&own, shared + me, slots + i};
  for (int k = in[0]; k < 3; k++) add_to(anywhere[k], i);
  EXPECT(own == 1 + i && *(local int *)anywhere[1] == 2 + i && slots[i] == i && chosen == slots + 3);
  EXPECT(tentative.y == 2 && second(fixed) == 6 && next_ticket(i) == 1 && next_ticket(i) == 2);

  local struct counter counter;
  if (me == 0) atomic_init(&counter.count, 0);
  work_group_barrier(CLK_LOCAL_MEM_FENCE);
  memory_order order = in[0] ? memory_order_acq_rel : memory_order_relaxed;
  atomic_fetch_add_explicit(&counter.count, me, order, memory_scope_work_group);
  work_group_barrier(CLK_LOCAL_MEM_FENCE);
  EXPECT(atomic_load(&counter.count) == 28 && sizeof counter == 8 && sizeof(atomic_long) == 8);

  int expected = 7;
  EXPECT(!atomic_compare_exchange_strong(visits + i, &expected, 1) && expected == (i ? 0 : 100));
  atomic_store((volatile global atomic_int *)slots + i, -i);
  EXPECT(slots[i] == -i);
}
