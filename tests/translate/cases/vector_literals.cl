#include "case.h"

typedef float4 colour;
typedef int wide __attribute__((ext_vector_type(4)));

CASE() {
  BEGIN();
  int i = ITEM;
  int4 v = (int4)(1, 2, 3, i);
  EXPECT(v.x == 1 && v.y == 2 && v.z == 3 && v.w == i);
  NOTE4((int4)(i));
  NOTE4((int4)i + 1);
  NOTE4((int4)((int2)(i, 2), v.zw));
  NOTE4((int4)(i, v.xy, 7));
  NOTE4((int4)(v.xyz, 2.9f));
  NOTE4((uchar4)(in[1] + 255, -1, 300, 2.5));
  NOTE4((colour)(1, 2u, 3.0, i) * 2);
  NOTE4((float4)(float)i);
  NOTE4((int4)(v));
  NOTE4((int4)((i, 5)));
  NOTE((int4)(5, 6, 7, i).w);
  NOTE2(-(int4)(5, 6, 7, i).wx);

  int4 braced = {i, 2, 3, 4}, parts = {v.hi, v.lo}, widened = i;
  wide same = (int4){9, 8, i, 6};
  NOTE4(braced + parts * 10 + widened * 100 + same * 1000);
  float2 pairs[3] = {1, 2, {3, 4}};
  NOTE2(pairs[0] + pairs[1] * 10 + pairs[in[2]] * 100);

  int16 all = (int16)(v, (int8)(v.wzyx, 10, 11, 12, 13), 20, (int3)(21, 22, 23));
  NOTE4(all.s4bcF);
  bool yes = in[1];
  EXPECT(((int4)yes).w == -1);

  EXPECT(sizeof(char3) == 4 && sizeof(float3) == 16 && sizeof(double16) == 128 && sizeof v.xy == 8);
  EXPECT(__alignof__(short8) == 16 && vec_step(float3) == 4 && vec_step(v) == 4 && vec_step(int) == 1);
}
