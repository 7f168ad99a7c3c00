#define TWO 2
#define IS_SET defined(TWO)
#define max(a, b) ((a) > (b) ? (a) : (b))

#if 1 + 2 * 3 == 7 && (1 + 2) * 3 == 9 && 7 / 2 == 3 && -7 % 4 == -3 && 10 - 3 - 2 == 5 && (6 & 3 | 8 ^ 1) == 11
arithmetic
#endif
#if -1 > 0u && -1 < 0 && (1 ? -1 : 0u) > 0 && -8 >> 1 == -4 && 1 << 40 > 0 && ~0 == -1 && !0 == 1 && 2 >= 2 && 2 <= 2
signs
#endif
#if 0x10 == 16 && 010 == 8 && 0b11 == 3 && 5ul == 5L && 5LLU == 5 && 0 == 00
literals
#endif
#if 'a' == 97 && '\n' == 10 && '\x41' == 'A' && '\101' == 65 && '\377' < 0 && '\\' == 92 && '\0' == 0
characters
#endif
#if (0 && 1 / 0) || (1 || 1 % 0) && (1 ? 1 : 1 / 0) && (0 ? 1 / 0 : 0 ? 2 : 3) == 3
lazy
#endif
#if defined TWO && defined(max) && !defined THREE && IS_SET && unknown == 0 && max(TWO, 1) == 2 && true && !false
names
#endif

#if 0
  It's skipped: "so are #errors, and
#  bogus
#  if 1 / 0
#  else
#  endif
/*
#else
*/
#elif TWO == 1
wrong
#elif TWO == 2
second
#elif 1 / 0
wrong
#else
wrong
#endif

#undef TWO
#ifndef TWO
undefined
#endif
#
#pragma push_macro("max")
#undef max
max(1, 2)
#pragma pop_macro("max")
max(1, 2)
