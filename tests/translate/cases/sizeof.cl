#include "case.h"

#define COUNT(...) (sizeof((int[]){__VA_ARGS__}) / sizeof(int))

int never_defined(int);
extern constant double nowhere[3];
constant int sizes[] = {sizeof(min(1, 2)), sizeof(never_defined(1)), sizeof nowhere, COUNT(4, 5, 6)};

struct grid {
  char tag;
  struct {
    short x, y;
  } cells[4];
};

CASE() {
  BEGIN();
  int i = 1;
  char sized[sizeof(get_local_id(0)) + vec_step(convert_int3((float3)0))];
  EXPECT(sizes[in[0]] == 4 && sizes[in[1]] == 4 && sizes[in[2]] == 24 && sizes[in[3]] == 3 && sizeof sized == 12);
  EXPECT(sizeof(i++) == 4 && sizeof(never_defined(i = 7)) == 4 && sizeof(({ i += 2; 1l; })) == 8 && i == 1);
  __typeof__(never_defined(i++)) copy = i;
  EXPECT(copy == 1 && (1 || never_defined(i)) && __builtin_offsetof(struct grid, cells[2].y) == 12);
}
