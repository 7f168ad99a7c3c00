#include "case.h"

/* What is left when the preprocessor has removed every member. */
typedef struct {
} nothing;

nothing pass_on(nothing value, nothing *copy) { return *copy = value; }

typedef struct {
  char tag;
  int number;
} pair;

typedef struct __attribute__((packed)) {
  char tag;
  pair one, list[2];
  int8 wide;
} tight;

int number_of(pair value) { return value.number; }

CASE() {
  BEGIN();
  nothing first = {}, second;
  first = pass_on(first, &second);
  EXPECT(sizeof first == 0);

  struct __attribute__((aligned)) roomy {
    char tag;
  };
  NOTE(sizeof(struct roomy));

  /* Whole structs move to and from odd addresses. */
  local tight items[8];
  local tight *own = items + get_local_id(1) * 4 + get_local_id(0);
  own->one = own->list[in[1]] = (pair){1, ITEM};
  *own->list = own->list[1];
  own->wide = (int8)(in[3]);
  barrier(CLK_LOCAL_MEM_FENCE);
  pair copy = own->one;
  NOTE(copy.number + number_of(own->list[in[0]]) + own->list->number);
  NOTE4(own->wide.odd + own->wide.hi);
}
