#include "case.h"

struct entry {
  constant char *name;
  float2 weights;
};

extern constant int defined_later[];
int from_later(int i) { return defined_later[i]; }

constant int count = 3;
__constant short squares[] = {0, 1, 4, 9, [count * 2] = 36};
static constant float4 scaled = (float4)((float2)(1, 2), 3, count) * 2.0f;
constant float limits[] = {-INFINITY, 1.0f / 4, M_PI_F, FLT_MAX};
constant struct entry entries[2] = {{"one", (float2)(1, 2)}, {.name = "two"}};
constant short *constant fourth = &squares[3];
constant union {
  int bits;
  float real;
} one = {.real = 1};
constant int defined_later[2] = {70, 80};

/* More than CUDA's constant bank holds. */
constant uint large[20000] = {1, 2, [19999] = 3};

int sum(constant short *numbers, int length) {
  int total = 0;
  while (length--) total += *numbers++;
  return total;
}

CASE() {
  BEGIN();
  constant uchar inside[count] = {5, 6, 7};
  int i = ITEM, sized[count];
  NOTE(sum(squares, sizeof squares / sizeof *squares) + *fourth + inside[i % 3] + sizeof sized);
  NOTE4(scaled);
  const int fixed[] = {count, 2.5f, -1}, varying[] = {i, 1};
  const float2 steps[2] = {(float2)(1, count), 4};
  NOTE(fixed[i % 3] + varying[i & 1] + steps[i & 1].y);
  NOTE(as_int(limits[i % 4]));
  NOTE(entries[i & 1].name[1] + entries[i & 1].weights.y);
  NOTE(one.bits + from_later(i & 1));
  NOTE(large[i] + large[19999 - i]);
}
