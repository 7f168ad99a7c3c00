#include "../case.h"

global int lasting;

int space_of(const int *pointer) { return !!to_global(pointer) + 2 * !!to_local(pointer) + 4 * !!to_private(pointer); }

CASE() {
  BEGIN();
  local int shared[1];
  int own = 0;
  const int *pointers[] = {in, shared, &own, &lasting};
  EXPECT(space_of(pointers[in[0]]) == 1 && space_of(pointers[in[1]]) == 2);
  EXPECT(space_of(pointers[in[2]]) == 4 && space_of(pointers[in[3]]) == 1);
  global const int *again = to_global(pointers[in[0]]);
  EXPECT(again[5] == 5 && get_fence(pointers[in[1]]) & CLK_LOCAL_MEM_FENCE);
}
