#include "case.h"

struct __attribute__((packed)) tight {
  char tag;
  int number;
  float4 vector;
  short list[3];
};
typedef struct {
  char tag;
  int loose __attribute__((packed));
  char wide __attribute__((aligned(32)));
} mixed;
#pragma pack(push, 2)
struct even {
  char tag;
  long number;
};
#pragma pack(pop)
struct natural {
  char tag;
  float3 vector;
  struct inner {
    bool flag;
    double real;
  } inner;
  enum { SMALL, LARGE } size;
};
typedef int padded __attribute__((aligned(16)));
struct holder {
  char tag;
  padded number;
} __attribute__((aligned(64)));

struct inner make(int i) {
  struct inner result = {i & 1, i};
  return result;
}

CASE() {
  BEGIN();
  int i = ITEM;
  EXPECT(sizeof(struct tight) == 27 && sizeof(mixed) == 64 && sizeof(struct even) == 10);
  EXPECT(sizeof(struct natural) == 64 && sizeof(struct holder) == 64 && __builtin_offsetof(struct holder, number) == 16);

  struct tight items[3] = {{1, 2, (float4)(3), {4, 5, 6}}}, *item = &items[in[1]];
  *item = items[0];
  item->number += i;
  item->vector.yw = (float2)(i, 9);
  item->vector *= 2;
  item->list[in[2]] += i;
  NOTE4(item->vector);
  NOTE(item->number + item->list[2]);

  struct natural natural = {.inner = make(i), .size = LARGE};
  volatile struct inner watched = natural.inner;
  struct inner copy = watched;
  watched = i > 4 ? copy : make(99);
  NOTE(watched.real + make(i).flag + natural.size);

  {
    struct inner {
      char only;
    } shadowing = {7};
    typedef short mixed;
    NOTE(sizeof shadowing + shadowing.only + sizeof(mixed));
  }
  int mixed = sizeof(struct inner);
  NOTE(mixed);
}
