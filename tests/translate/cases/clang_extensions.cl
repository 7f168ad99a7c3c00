#include "case.h"

/* PoCL 5 compiles as OpenCL C 3.0 unasked, where a plain `int *` is generic. */
#define KIND(x) _Generic((x), int: 1, float: 2, float4: 3, private const int *: 4, private int *: 5, default: 0)
#define LARGER(a, b) ({ __auto_type first = (a); const __auto_type second = (b); first > second ? first : second; })

__extension__ typedef struct {
  __extension__ int x, y;
} point;

constant uchar classes[] = {[0 ... 9] = 1, [4] = 2, [12 ... 13] = 3, 4};
constant int fallback = 0 ?: 6;

int classify(long value) {
  switch (value) {
  case LONG_MIN ... -1: return 1;
  case 0: return 2;
  case 1 ... 3:
  case 10 ... 19: return 3;
  case 5 ... 4: return 4;
  default: return 5;
  }
}

CASE() {
  BEGIN();
  int count = 0;
  EXPECT((in[count++] ?: 7) == 7 && (in[count++] ?: 7) == 1 && count == 2);
  EXPECT((in[0] ?: in[0] ?: 2.5f) == 2.5f && fallback == 6);

  EXPECT(classify(-in[9]) == 1 && classify(in[0]) == 2 && classify(in[3]) == 3 && classify(in[19]) == 3);
  EXPECT(classify(in[4]) == 5 && classify(in[5]) == 5 && classify(in[20]) == 5);
  switch ((uchar)count++) {
  case 1 ... 200: count += 10;
  }
  EXPECT(count == 13);

  EXPECT(sizeof classes == 15 && classes[in[9]] == 1 && classes[in[4]] == 2 && classes[in[10]] == 0);
  EXPECT(classes[in[13]] == 3 && classes[in[14]] == 4);
  point grid[3][2] = {[0 ... 1][0 ... 1].y = 5, [2][0 ... 1] = {1, 2}};
  EXPECT(grid[in[1]][in[1]].y == 5 && grid[in[1]][0].x == 0 && grid[in[2]][in[1]].y == 2);

  const int fixed = 1;
  EXPECT(KIND(fixed) == 1 && KIND(1.0f) == 2 && KIND((float4)0) == 3 && KIND(&fixed) == 4 && KIND(&count) == 5);
  EXPECT(KIND(count++ + 1L) == 0 && count == 13);
  _Generic(count, int: count, default: fixed) = 3;
  EXPECT(count == 3 && __builtin_choose_expr(sizeof count == 4, 1, 2.0) == 1);
  EXPECT(__builtin_types_compatible_p(const int, int) && !__builtin_types_compatible_p(int, uint));

  __extension__ __auto_type narrow = (short)in[2];
  __auto_type pointer = in + 3;
  EXPECT(sizeof narrow == 2 && *pointer == 3 && LARGER(LARGER(count++, 1), 2.5f) == 3 && count == 4);

  char roomy __attribute__((aligned(64)));
  struct {
    char tag __attribute__((aligned(8)));
  } holder;
  EXPECT(__alignof__(roomy) == 64 && __alignof__(holder.tag) == 8 && __alignof__(count) == 4);
}
