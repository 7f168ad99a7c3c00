#include "case.h"

CASE() {
  BEGIN();
  int i = ITEM;
  int4 a = (int4)(i, -3, 0, 40), b = (int4)(2, 5, -7, 40);
  EXPECT((a == b).w == -1 && (a == b).z == 0 && (!a).z == -1);
  NOTE4(a + b * 2 - (3 - a) / b % 5);
  NOTE4((a & b) | (~a ^ 9));
  NOTE4((a < b) + 2 * (a >= 0) + 4 * (a && b) + 8 * (a || 0));
  NOTE4(a << b);
  NOTE4(a >> (uint4)(1, 33, 2, 35));
  NOTE4(a < b ? a : b);
  NOTE4(a ? 1 : 2);
  NOTE4(i & 1 ? a : 6);
  NOTE4(a > 0 ? (float4)(1.5f) * 2 : -2.0f);
  NOTE4((float4)(i, NAN, 2, 3) != (float4)(1, NAN, 2, 4));
  NOTE2((double2)(i, 2) > 1.5);
  EXPECT(sizeof((double2)(1) < 2) == 16 && sizeof((uchar4)(1) == (uchar4)(2)) == 4);

  /* Lanes aren't promoted. */
  uchar4 bytes = (uchar4)(200, 100, i, 255);
  NOTE4((bytes + bytes) / (uchar)2);
  NOTE4(bytes << (uchar4)(9, 1, 8, 7));
  NOTE4(-bytes);
  NOTE2((ushort2)(65535, i) * (ushort2)(65535));
  NOTE2((char2)(-128, i) >> (char)9);

  a += b, a *= 3, a -= i, a /= b, a %= 100, a ^= b, a |= 1, a &= ~4, a >>= 1;
  NOTE4(a);
  int4 before = a++;
  NOTE4(a - before + +b);

  volatile int4 seen = a;
  seen = seen + 1;
  seen.xy += b.zw;
  seen *= 2;
  NOTE4(seen);

  int aligned[8] __attribute__((aligned(16))) = {0, 1, 2, 3, 4, 5, 6, i};
  NOTE4(((int4 *)aligned)[1] + ((global const int4 *)in)[2]);
}
