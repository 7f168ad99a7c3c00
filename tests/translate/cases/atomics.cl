#include "case.h"
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

CASE() {
  BEGIN();
  int i = ITEM;
  local int with_sign[4];
  local uint without[6];
  local long wide[2];
  local float real;
  if (get_local_id(0) + get_local_id(1) == 0) {
    for (int k = 0; k < 6; k++) with_sign[k % 4] = without[k] = wide[k % 2] = k == 3 ? -1 : 0;
    real = 2;
    EXPECT(atomic_xchg(&real, 3.0f) == 2 && real == 3);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(with_sign, i), atomic_sub(with_sign + 1, i), atomic_min(with_sign + 2, 3 - i), atom_max(with_sign + 3, -i);
  atomic_inc(without), atomic_dec(without + 1), atomic_max(without + 2, 3 - i), atomic_and(without + 3, ~i);
  atomic_or(without + 4, 1 << i), atomic_xor(without + 5, i * i);
  atom_add(wide, (long)i << 40), atom_min(wide + 1, -((long)i << 33));
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int k = 0; k < 6; k++) NOTE(without[k] + with_sign[k % 4] * 1000l + wide[k % 2]);

  volatile global ulong *own = (global ulong *)notes + 101;
  EXPECT(atom_xchg(own, 1ul << 63) == 0 && atom_max(own, 5) == 1ul << 63 && atom_dec(own) == 1ul << 63);
  EXPECT(atom_cmpxchg(own, 0, 9) == LONG_MAX && atom_cmpxchg(own, LONG_MAX, 7) == LONG_MAX && atom_sub(own, 7) == 7);
}
