#include "../case.h"
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

constant half steps[] = {0.1h, 1.0h / 3, 65519.0, 65520.0, 0x1p-24h, 0x1p-25, 2049, 2051, -0.0h};
constant half4 quad = -(half4)(-2, -5.0f, (half2)(-6.0h)) / 2;

struct __attribute__((packed)) tight {
  char tag;
  half one;
  half2 two;
};

half halved(half x) { return x / 2; }
int __attribute__((overloadable)) which(half x) { return 16; }
int __attribute__((overloadable)) which(float x) { return 32; }

CASE() {
  BEGIN();
  ushort bits[] = {0x2e66, 0x3555, 0x7bff, 0x7c00, 1, 0, 0x6800, 0x6802, 0x8000};
  for (int k = in[0]; k < 9; k++) EXPECT(as_ushort(steps[k]) == bits[k]);
  EXPECT(as_ushort(1.5h) == 0x3e00 && as_half((ushort)0xc500) == -5 && as_half((ushort)3) == 0x3p-24f);

  /* A half ranks above every integer and below float. */
  half one = in[1], big = in[32] * 64, zero = in[0];
  EXPECT(sizeof(one + 1ul) == 2 && sizeof(one * 1.0f) == 4 && sizeof(1.0 - one) == 8 && sizeof(-one) == 2);
  EXPECT(sizeof(in[0] ? one : 1) == 2 && sizeof(in[0] ? one : 1.0f) == 4 && which(one + 1) == 16 && which(one + 1.f) == 32);
  half sum = big + one;
  EXPECT(sum == 2048 && big + 1.0f == 2049 && big == 2049 && big != 2049.0f && halved(one) == 0.5h);

  /* Each conversion rounds once. */
  double above_tie = 1 + 0x1p-11 + 0x1p-40 * in[1];
  EXPECT((half)above_tie == 1 + 0x1p-10f && (half)(float)above_tie == 1 && (int)(half)(-2.75f * in[1]) == -2);
  EXPECT((half)(in[1] < 2) == 1 && (bool)steps[in[4]] && !steps[in[8]] && (one && !zero) && (zero || one));

  /* ptxas has been seen to convert the value where a byte of a result is stored. */
  global uchar *bytes = (global uchar *)(notes + 201);
  bytes[0] = as_ushort(steps[in[1]] + zero), bytes[1] = as_ushort((half)(0.1f * in[1]));
  EXPECT(bytes[in[0]] == 0x55 && bytes[in[1]] == 0x66);

  half x = one;
  x += 2, x *= 1.5f, x /= one + one, x -= 0.25;
  EXPECT(x++ == 2 && x == 3 && --x == 2 && +x == 2 && -x < 0);
  int whole = 7;
  float real = 2048;
  whole *= halved(one), real += one;
  EXPECT(whole == 3 && real == 2049);

  half4 v = quad * x + 1;
  v.wx -= v.yy, v.z++;
  EXPECT(all(v == (half4)(-3, 6, 8, 1)) && sizeof(v > x) == 8 && sizeof(half3) == 8);
  EXPECT(all((v > x ? v : -v) == (half4)(3, 6, 8, -1)) && all(!(v - 6) == (short4)(0, -1, 0, 0)));
  EXPECT(all(convert_int4(v) == (int4)(-3, 6, 8, 1)) && fmax(v, x).x == 2 && dot(v.yz, v.ww) == 14);

  volatile local half shared[8];
  int me = get_local_linear_id();
  shared[me] = me, shared[me] += one;
  barrier(CLK_LOCAL_MEM_FENCE);
  EXPECT(shared[7 - me] == 8 - me);

  struct tight packed[2] = {{1, 2, (half2)(3, 4)}, {5}};
  packed[in[0]].one += 10, packed[in[0]].two.y *= x, packed[in[1]].two = packed[in[0]].two.yx;
  EXPECT(sizeof packed == 14 && packed[0].one == 12 && packed[1].one == 0 && packed[1].two.x == 8);
}
