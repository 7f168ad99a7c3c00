#include "case.h"

typedef struct {
  int x, y;
} point;
struct shape {
  char name[6];
  point corners[2];
  float4 colour;
  union {
    uint bits;
    float real;
    struct {
      short low, high;
    };
  };
};

int area(point size) { return size.x * size.y; }
int total(const int *numbers, int count) { return count ? numbers[0] + numbers[count - 1] : 0; }

CASE() {
  BEGIN();
  int i = ITEM;
  uchar narrowed[] = {i + 250, -1, 3.7f, in[2] > 1};
  NOTE(narrowed[0] + narrowed[1] + narrowed[2] + narrowed[3] + sizeof narrowed);

  int sparse[] = {[4] = i, 9, [1] = 2, 3, [4] = 5};
  NOTE(sparse[in[0]] + sparse[1] * 10 + sparse[2] * 100 + sparse[4] * 1000 + sparse[5] * 10000 + sizeof sparse);
  int flat[2][3] = {1, 2, 3, i}, mixed[3][2] = {{1}, 2, 3, [2][1] = i}, scalar = {i}, none[40] = {0};
  NOTE(flat[1][0] + flat[1][in[1]] + mixed[0][1] + mixed[1][1] * 10 + mixed[2][1] * 100 + scalar + none[in[39]]);

  point p = {.y = i, .x = 3}, copies[] = {p, 1, 2, {5}};
  NOTE(area(p) + area(copies[1]) + area(copies[2]) + sizeof copies);
  struct shape a = {"box", 1, 2, 3, 4, (float4)(i), 7};
  struct shape b = {.corners[1].x = 8, 9, .real = 1.0f, .name = {"sixsix"}};
  struct shape c = {.high = 2, .corners = {p}};
  NOTE(a.name[2] + a.name[in[5]] + a.corners[1].y + a.colour.w + a.bits);
  NOTE(b.name[5] + b.corners[0].x + b.corners[1].y + b.colour.x + (long)b.bits);
  NOTE(c.bits + c.corners[0].y);

  union {
    uchar bytes[4];
    uint word;
  } pun = {.word = 0x01020304 + i};
  NOTE(pun.bytes[0] + pun.bytes[3] * 256);

  NOTE(area((point){i, 2}) + (point){.y = 4}.y + total((private int[]){i, 2, 30}, 3));
  int *kept = (private int[3]){1, i};
  point *moved = &(private point){1, 2};
  for (int k = 0; k < 3; k++) kept[k] += moved->x++;
  NOTE(kept[0] + kept[1] * 10 + kept[2] * 1000 + sizeof(char[]){1, 2, 3});

  char text[] = "a\tb" "\0\x41?\"";
  NOTE(sizeof text + text[1] + text[4] + text[6] + "xyz"[in[1]]);
}
