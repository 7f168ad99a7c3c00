#include "case.h"

int4 counted(int *calls) { return (int4)(1, 2, 3, 4) * ++*calls; }

CASE() {
  BEGIN();
  int i = ITEM, calls = 0;
  int4 v = (int4)(i, 10, 20, 30);
  NOTE4(v.wzyx);
  NOTE4(v.xxyy);
  NOTE4(v.S3210.s1032);
  NOTE2(v.even);
  NOTE2(v.odd);
  NOTE(v.hi.lo);
  NOTE2(counted(&calls).hi + 0);

  v.xy = v.yx;
  EXPECT(v.x == 10 && v.y == i);
  v.wzyx = v;
  NOTE4(v);
  v.odd = 7;
  (v.lo).y += 100;
  v.zx *= (int2)(2, 3);
  v.wzyx.lo <<= 33;
  NOTE4(v);
  int2 old = v.hi++, new = --v.xw;
  NOTE4((int4)(old, new));
  int2 chained = v.lo = v.hi = (int2)(i, 5);
  NOTE4(v + chained.xyxy);

  int8 list[3] = {0, 1, 2};
  int next = in[0];
  list[next++].even += v;
  list[next++].s71 = v.xy;
  EXPECT(next == 2);
  NOTE4(list[0].lo + list[1].odd);

  /* The place is found once, though the first lane stored changes the index. */
  int2 table[2] = {(int2)(in[0]), (int2)(50)};
  table[table[0].x].xy = (int2)(1, 9);
  NOTE4((int4)(table[0], table[1]));

  float3 three = (float3)(1, 2, i);
  three.lo = three.zy;
  NOTE4((float4)(three, three.hi.x));
  int4 *pointer = &v;
  pointer->yz = (*pointer).zy;
  v[in[3]] = v[in[1]] + 1;
  NOTE4(v);
}
