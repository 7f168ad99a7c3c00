#include "case.h"

typedef union {
  struct {
    char tag;
    long wide;
  } padded;
  uint words[4];
  float4 reals;
} overlay;

constant union {
  uint bits;
  float real;
} one = {0x3f800000};

overlay same(overlay value) { return value; }
int next(int *count) { return ++*count; }

CASE() {
  BEGIN();
  int i = ITEM;

  /* Type punning, through unions and through pointers. */
  overlay first = {.words = {0x11223344, i, 3, 4}}, second = same(first);
  NOTE(second.words[0] + second.words[1] + one.real);
  float real = i;
  *(uint *)&real ^= 0x80000000;
  float4 vector = (float4)(real, 1, 2, 3);
  ((uint *)&vector)[in[1]] = 0x40800000;
  ((float2 *)&vector)[1] = vector.yx;
  NOTE4(vector);

  /* A scalar fills a whole vector that has no braces of its own. */
  float2 pairs[2] = {1, i};
  struct {
    int2 lanes;
    int after;
  } record = {i, 5};
  NOTE4((float4)(pairs[0], pairs[1]));
  NOTE(record.lanes.y + record.after);

  /* Each operand runs once, and a target may overlap its source. */
  int count = 0;
  int4 list[4] = {0, 1, 2, 3};
  list[next(&count)].xy += (int2)(7, i);
  list[count++].zw++;
  list[0] = (int4)(next(&count));
  list[1].wzyx = list[1];
  list[2].xz = list[2].zx = list[1].wz;
  list[3] = (int4)(list[3].w + 1, list[3].x, list[3].yy * list[3].x);
  list[3] *= list[3].x;
  for (int k = 0; k < 4; k++) NOTE4(list[k]);
  NOTE(count);

  /* Lanes aren't promoted, but a single lane is. */
  uchar4 bytes = (uchar4)(200, 100, i, 255);
  NOTE4((bytes + bytes) >> 1);
  NOTE((bytes.x + bytes.y) >> 1);
  NOTE4(bytes << 9);
  NOTE(bytes.x << 9);
  NOTE4(-bytes / (uchar)3);
  NOTE4(as_char4(bytes) >> (char)1);
  NOTE4(bytes > (uchar)150);
  NOTE(abs(i - 9) - 20 > 0);
  NOTE(sizeof(bytes > bytes) + sizeof(bytes.xyz) * 10 + sizeof(abs(bytes.x)) * 100 + sizeof(+bytes.x) * 1000);

  /* True is 1 for a scalar and -1 for a lane. */
  bool flag = in[2];
  NOTE4((int4)(i > 3) + (int4)(flag, !flag, isnan(real), 0) + isless(vector, (float4)(2)));
  NOTE4((int4)(flag));
  NOTE4(list[0] * flag + (flag ? list[1] : i > 3));
  NOTE4(select((int4)(1), (int4)(2), (int4)(1, -1, i, -i)) + select(10, 20, i));
  NOTE4(!list[1] + (list[1] && list[2]) + (vector > 1 ? 1 : 0));
  NOTE(any((int2)(1, 2)) + all(-i) * 2 + signbit(real) * 4 + as_int(real < 0) * 8);

  /* A vector of three has the room of four. */
  float3 triples[2] = {(float3)(1, 2, 3), (float3)(4, 5, i)};
  NOTE(((float *)triples)[6] + vload3(in[1], (float *)triples).z + dot(triples[0], triples[1]));
  NOTE(all(triples[0].xyz == (float3)(1, 2, 3)) + any(triples[0] != triples[0]) * 2);
  NOTE(((int3)(6, 8, 9) / (int3)(in[2], in[4], in[3])).z);
}
