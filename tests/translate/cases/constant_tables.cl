/* A table may be in the constant bank, in global memory or in both, and no program can tell. */
#include "case.h"

constant int both[4] = {10, 20, 30, 40}, compared[4] = {1, 2, 3, 4}, measured[4] = {5, 6, 7, 8};
constant struct {
  float2 weights;
  uchar codes[2];
} rows[2] = {{(float2)(1, 2), {3, 4}}, {(float2)(5, 6), {7, 8}}};

int at(constant int *table, int index) { return table[index]; }

CASE() {
  BEGIN();
  int i = ITEM & 3, total = 0;
  EXPECT(both[in[2]] == 30 && both[i] == 10 * i + 10 && at(both, 3 - i) == 40 - 10 * i);
  for (constant int *each = compared + i; each < compared + 4; each++) total += *each;
  EXPECT(total == 10 - i * (i + 1) / 2 && compared[in[1]] == 2);
  constant int *own = &measured[i];
  EXPECT(*own == 5 + i && own - measured == i && measured[in[3]] == 8);
  EXPECT(rows[i & 1].codes[i >> 1] == 3 + 4 * (i & 1) + (i >> 1) && rows[in[1]].weights.y == 6);
}
