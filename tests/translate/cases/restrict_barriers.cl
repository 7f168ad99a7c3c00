#include "case.h"

/* restrict says nothing of other work-items. */
int broadcast(local int *restrict slot, bool speaks, int value) {
  if (speaks) *slot = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  int heard = *slot;
  barrier(CLK_LOCAL_MEM_FENCE);
  return heard;
}

CASE(local int *restrict numbers, local int *restrict slot) {
  BEGIN();
  int id = get_local_id(1) * 4 + get_local_id(0);
  numbers[id] = 7;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (id == 0) numbers[5] = in[3];
  barrier(CLK_LOCAL_MEM_FENCE);
  EXPECT(numbers[id] == (id == 5 ? 3 : 7));
  for (int speaker = 0; speaker < 3; speaker++) EXPECT(broadcast(slot, id == speaker, id * 10) == speaker * 10);
}
