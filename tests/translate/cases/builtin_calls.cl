/* How calls find their overloads. tests/builtins checks the functions' values. */
#include "case.h"

CASE() {
  BEGIN();
  int i = ITEM;
  float4 f = (float4)(i, -2.5f, 9, 16), whole;
  int4 n = (int4)(i, -2, 300, 7), exponent;
  NOTE4(clamp(f, 0.0f, 10.0f) + fmax(f, 1) + step(3.0f, f) + mix(f, f * 3, 0.5f));
  NOTE4(min(n, 5) + clamp(n, -1, 1) + mad24(n, n, n));
  NOTE4(ldexp(f, 2) + ldexp(f, (int4)(1)) + fabs(f));
  NOTE4(abs(n) - 3u);
  NOTE(max(i < 3, 0) + min(i, 4) + max(2u, (uint)i) + abs((char)-128) + popcount(i) + rotate(1u, (uint)i));
  NOTE(upsample((char)-1, (uchar)i) + upsample(i, 2u));
  float4 part = fract(f, &whole), mantissa = frexp(f, &exponent);
  NOTE4(part * 4 + whole + mantissa * 64 + convert_float4(exponent));
  NOTE4(isless(f, (float4)(3)) + signbit(f) * 2);
  NOTE(isless(1.0f, (float)i) + any(n < 0) * 2 + all(n < 0) * 4);
  NOTE4(select(f, -f, n) * 2 + select(f, -f, as_uint4(n)) * 20);
  NOTE(select(1.0f, 2.0f, i > 3) + select(5, 6, (uint)i));
  NOTE(dot(f, f) * 4 + cross(f.xyz, f.yzw).z * 2);
  NOTE4(convert_uchar4_sat(n));
  NOTE4(convert_int4_rtn(f) + convert_int(i > 1));
  NOTE4(as_uchar4(i + 0x01020300));
  NOTE2(as_ulong2(n));
  NOTE(as_int4(f.xyz).z);
  NOTE4(shuffle(n, (uint4)(3, 2, 5, i)) + shuffle2(n.lo, n.hi, (uint4)(3, 0, 1, 2)));

  int list[8] = {0};
  ushort bits[4];
  vstore3(vload3(i & 3, in + 1), 1, list);
  NOTE4(vload4(0, list + 3));
  vstore_half4_rtz(f, 0, (half *)bits);
  NOTE4(vload_half4(0, (half *)bits) * 2 + vload_half(1, (half *)bits));
}
