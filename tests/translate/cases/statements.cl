#include "case.h"

#define LARGER(a, b)    \
  ({                    \
    __typeof__(a) x = (a); \
    __typeof__(b) y = (b); \
    x > y ? x : y;      \
  })

int unused_result(int *x) { *x += 1; }

CASE() {
  BEGIN();
  int i = ITEM, sum = 0;
  if (i & 1) goto skip;
  const int jumped = i * 2;
  int list[3] = {1, i}, *end = list + 2;
  float4 vector = (float4)(i);
  struct { int a, b; } pair = {i, 3};
  sum = jumped + list[1] + *end + vector.y + pair.b;
skip:
  NOTE(sum);

  const int two = 2;
  switch ((char)i) {
    int hidden;
  case 0:
  case 1:;
    int declared = 5;
    sum += declared;
  case two:
    hidden = 3;
    sum += hidden;
    break;
  case sizeof(int) + 1: {
    sum = -1;
  } break;
  default:
    if (i > 20)
    case 7:
      sum = 77;
  }
  NOTE(sum);

again:;
  int fresh[2] = {0};
  fresh[in[1]] += 1;
  if (++sum < 3) goto again;
  NOTE(fresh[1]);

  for (int k = 0, step = 2; k < 9; k += step) {
    int step = k;
    if (step == 4) continue;
    sum += step;
  }
#pragma unroll
  for (int k = 0; k < 4; k++) sum += in[k];
#pragma unroll(two * 2)
  while (sum % 7) sum++;
#pragma nounroll
  do sum += 3;
  while (sum < 50);
  if (i == 0) sum = 1;
  else if (i == 1)
    if (sum) sum = 2;
    else sum = 3;
  else if (i == 2) sum = 4;
  NOTE(sum);

  unused_result(&sum);
  NOTE(LARGER(sum, 60.5f) * 2);
  float sized[two * 2];
  NOTE(sizeof sized);
}
