#include "case.h"

CASE() {
  int group = get_group_id(2) * 2 + get_group_id(0), id = get_local_id(1) * 4 + get_local_id(0);
  local int numbers[21];
  local int2 pairs[5];
  local long spread[8];
  prefetch(in, 8);
  event_t events[2];
  events[0] = async_work_group_copy(numbers, in + group, 21, 0);
  events[1] = async_work_group_strided_copy(pairs, (global const int2 *)in, 5, 3, 0);
  wait_group_events(2, events);
  spread[id] = ITEM;
  barrier(CLK_LOCAL_MEM_FENCE);

  /* The end of the group's first item's notes is free. */
  global long *spare = notes + (ITEM - get_local_id(1) * 8 - get_local_id(0) + 1) * WORDS_PER_ITEM - 16;
  event_t event = async_work_group_strided_copy(spare + 1, spread, 8, 2, 0);
  wait_group_events(1, &event);

  BEGIN();
  NOTE(numbers[20 - id] + numbers[id] * 100);
  NOTE2(pairs[id % 5]);
  NOTE(spare[15 - 2 * id]);
}
