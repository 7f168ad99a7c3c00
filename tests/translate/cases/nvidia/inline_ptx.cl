#include "../case.h"

uint table3(uint a, uint b, uint c, uint table) {
  const uint low = table & 0xff;
  uint result;
  asm("lop3.b32 %0, %1, %2, %3, %4;" : "=r"(result) : "r"(a), "r"(b), "r"(c), "i"(low));
  return result;
}
uint mixed(uint a, uint b, uint c, int all_three) { return table3(a, b, c, all_three ? 0xf0 ^ 0xcc ^ 0xaa : 0xf0 & 0xcc); }

uint turned(uint x, int bits) {
  asm("shf.l.wrap.b32 %0, %0, %0, %1;" : "+r"(x) : "i"(bits));
  return x;
}

int shared_at(local int *base, int bytes) {
  int value;
  asm volatile("ld.shared.s32 %0, [%1 + %2];" : "=r"(value) : "l"(base), "i"(bytes) : "memory");
  return value;
}

constant int primes[] = {2, 3, 5, 7};

CASE() {
  BEGIN();
  uint a = ITEM * 0x01010101, b = in[9], c = in[63], turns = 0;
  EXPECT(mixed(a, b, c, 1) == (a ^ b ^ c) && mixed(a, b, c, 0) == (a & b));
#pragma unroll
  for (int k = 0; k < 3; k++) turns += turned(b, 4 * k);
  EXPECT(turns == 0x999);

  local int shared[9];
  int me = get_local_id(1) * 4 + get_local_id(0), value;
  shared[me] = shared[8] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  asm volatile("red.shared.add.s32 [%0], %1;" : : "l"(shared + me / 2), "r"(me) : "memory");
  barrier(CLK_LOCAL_MEM_FENCE);
  EXPECT(shared_at(shared, 4) == 5 && shared_at(shared + 1, 8) == 13);
  asm volatile("ld.shared.s32 %0, [%1];" : "=r"(value) : "r"((uint)(size_t)(shared + 2)) : "memory");
  local int *moved;
  asm("add.u64 %0, %1, 12;" : "=l"(moved) : "l"(shared));
  EXPECT(value == 9 && *moved == 13 && *(local int *)((size_t)shared + 4) == 5);

  asm("ld.const.s32 %0, [%1];" : "=r"(value) : "l"(primes + me % 4));
  EXPECT(value == primes[me % 4]);

  /* Bits go into a register of another type unconverted. */
  float4 v = 1;
  asm("xor.b32 %0, %0, %1;" : "+r"(v.z) : "r"(-0.0f));
  asm("add.s32 %0, %0, %[step]; add.s32 %0, %1, %1;" : "=r"(value) : "0"(me), [step] "r"(in[5]));
  EXPECT(v.z == -1 && value == 2 * me + 10);
}
