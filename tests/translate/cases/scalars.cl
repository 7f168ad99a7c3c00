#include "case.h"

enum colour { RED, GREEN = 5, BLUE };
enum offset { BELOW = -1, ABOVE = 1 << 4 };

CASE() {
  BEGIN();
  int i = ITEM, count = in[33];
  EXPECT((1u << 33) == 2 && (1u << count) == 2 && (1l << (count + 32)) == 2 && (-8 >> count) == -4);
  uchar byte = 1;
  ulong wide = 3;
  byte <<= count, wide <<= count + 64;
  NOTE(byte + wide);
  NOTE((short)i << in[17] + 1);
  NOTE(256 >> -in[30]);

  char negative = in[1] + 199;
  EXPECT(negative < 0 && '\xff' == -1 && sizeof('a') == 4 && '\n' == 10 && '\101' == 'A');
  EXPECT(sizeof(long) == 8 && sizeof(size_t) == 8 && sizeof(i < 2) == 4 && sizeof(i ? byte : byte) == 4);
  EXPECT(sizeof(2147483648) == 8 && sizeof(0x80000000) == 4 && sizeof 1.0 == 8 && -1 > 0u && -1l < 0u);
  NOTE(0xffffffff + i);
  NOTE(4294967295 + i);
  NOTE(017 + 0b101 + 1UL - -2147483648 + LONG_MIN / in[2]);
  NOTE(-7 / 2 * 100 + -7 % 2 + - -i - + +i);
  NOTE(as_int(0.1f) + as_long(0.1));
  NOTE(as_int(1.0f / 3) + as_int(0x1.8p-140f) + as_int(.5e1f) + as_int(-0.0f));
  NOTE(as_int(1e-60f) + as_int(-INFINITY) + as_long(HUGE_VAL));
  EXPECT(isnan(NAN) && as_float(0x40400000) == 3 && as_uint(-2.0f) == 0xc0000000 && as_char((uchar)255) == -1);

  bool flag = in[0];
  flag++, flag++;
  NOTE(flag);
  flag = 0.5f * in[1];
  flag += 2;
  NOTE(flag + (bool)in[2] + true);

  enum colour colour = in[5];
  colour++;
  colour += i;
  enum offset offset = BELOW;
  NOTE(colour * 100 + offset + ABOVE + (colour == BLUE));

  float real = i;
  real++;
  i *= 1.5f;
  i += 0.9;
  NOTE(real * 10 + i);
  NOTE(i > 3 ? 1 : 2.5f + 1);
  NOTE((i = 4, i + 1) + (i && in[1]) + !in[0]);
  NOTE(in[0] ? 1 : in[0] ? 2 : 3);
  NOTE(2 [in] + (1 + 2)[in]);
}
