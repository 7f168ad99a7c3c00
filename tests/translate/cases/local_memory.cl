#include "case.h"

#define GROUP 8

int sum_of(__local const int *numbers) {
  barrier(CLK_LOCAL_MEM_FENCE);
  int sum = 0;
  for (int k = 0; k < GROUP; k++) sum += numbers[k];
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  return sum;
}

CASE(local char *bytes, local double4 *wide) {
  BEGIN();
  local int numbers[GROUP], shared, *own;
  local volatile float4 vector;
  int i = ITEM, id = get_local_id(1) * 4 + get_local_id(0);

  /* The pointer is each work-item's own; only what it points at is shared. */
  own = &numbers[id];
  barrier(CLK_LOCAL_MEM_FENCE);
  *own = i;
  bytes[id] = i;
  wide[id] = (double4)(i);
  if (id == 0) shared = i, vector = 0;
  NOTE(sum_of(numbers));
  NOTE(bytes[7 - id] + wide[7 - id].w * 100 + shared * 10000);
  EXPECT((size_t)wide % 32 == 0);

  /* A swizzle leaves the other lanes alone. */
  if (id == 1) vector.xz = (float2)(1, 3);
  if (id == 2) vector.yw = (float2)(2, 4);
  mem_fence(CLK_LOCAL_MEM_FENCE), read_mem_fence(CLK_GLOBAL_MEM_FENCE), write_mem_fence(CLK_GLOBAL_MEM_FENCE);
  barrier(CLK_LOCAL_MEM_FENCE);
  NOTE4(vector);
}
