#include "case.h"

typedef int row[3];
struct node {
  struct node *next;
  int value;
};

int first(const void *restrict any) {
  const int *number = any;
  return *number;
}
void bump(int *number) { ++*number; }
int corner(row *rows, int grid[][3], int flat[static const 2]) { return rows[1][2] + grid[0][1] + flat[1]; }
global const int *later(global const int *a, global const int *b) { return a > b ? a : b; }

CASE() {
  BEGIN();
  int i = ITEM, grid[2][3] = {{1, 2, 3}, {4, 5, i}};
  void *any = grid;
  NOTE(first(any + 2 * sizeof(int)));
  any += 4;
  any++, any--;
  NOTE(*(int *)any + (any - (void *)grid));

  const int *fixed = &i;
  bump(fixed);
  uint *other_sign = &i;
  NOTE(*other_sign);
  NOTE(corner(grid, grid, *grid));
  int(*whole)[3] = &grid[1];
  NOTE((*whole)[1] + sizeof *whole + (&grid[1][2] - grid[0]));

  NOTE(*later(in + 3, 5 + in));
  global const char *bytes = (global const char *)in;
  NOTE(bytes[8] + (uint)(bytes + 4) - (uint)bytes + ((size_t)in & 3));

  struct node last = {0, 7}, head = {&last, i}, *none = NULL;
  int sum = 0;
  for (struct node *node = &head; node; node = node->next) sum += node->value;
  NOTE(sum);
  EXPECT(!none && none == 0 && (i ? &head : 0) == &head && (void *)&head != &last);
  EXPECT((size_t) & ((struct node *)0)->value == 8 && __builtin_offsetof(struct node, value) == 8);
  EXPECT(all((long3)(in - (in + i), (long2)1) == (long3)(-i, 1, 1)) && min(in + i - in, 1l << 40) == i);
}
