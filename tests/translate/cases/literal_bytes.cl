#include "case.h"

/* The first holds one byte of Latin-1, and the second a byte-order mark. */
constant char accent[] = "é", marked[] = "aï»¿b";

CASE() {
  BEGIN();
  EXPECT(sizeof accent == 2 && (uchar)accent[in[0]] == 233 && sizeof marked == 6);
}
