/* What the radix sorts share. Each pass moves the keys into the order of one byte, the lowest first, and keeps the
 * order of keys that agree in that byte. KEY and VALUE are unsigned types, since only bits are moved. */
#pragma once
#include "block.cl"

#define DIGITS 256
#define PASSES ((uint)sizeof(KEY))
#define SIGN_BIT ((KEY)1 << (8 * sizeof(KEY) - 1))

/* A number whose order, as an unsigned integer, is the order to sort by. */
INLINE KEY ordered(KEY key) {
#ifdef KEY_INFINITY
  KEY size = key & (SIGN_BIT - 1);
  KEY rank = key & SIGN_BIT ? SIGN_BIT - size : SIGN_BIT + size; /* the zeros meet in the middle */
  if (size > KEY_INFINITY) rank = SIGN_BIT + KEY_INFINITY + 1;   /* all NaNs are one value */
#else
  KEY rank = KEY_IS_SIGNED ? key ^ SIGN_BIT : key;
#endif
  return DESCENDING ? ~rank : rank;
}

INLINE uint digit_of(KEY key, uint pass) { return (uint)(ordered(key) >> 8 * pass) % DIGITS; }

typedef struct {
  global KEY *keys;
  global VALUE *values;
} records;

/* The user's buffers, each as a base and an offset in bytes, and scratch of the same size. Passes go to and fro. */
#define SORT_PARAMETERS                                                                                   \
  global uchar *keys, ulong keys_offset, global uchar *values, ulong values_offset, global KEY *spare_keys, \
      global VALUE *spare_values, ulong count
#define SOURCE_OF(step) pick_records((step) % 2, keys + keys_offset, values + values_offset, spare_keys, spare_values)
#define TARGET_OF(step) SOURCE_OF((step) + 1)

INLINE records pick_records(bool spare, global uchar *keys, global uchar *values, global KEY *spare_keys,
                            global VALUE *spare_values) {
  records picked = {spare ? spare_keys : (global KEY *)keys, spare ? spare_values : (global VALUE *)values};
  return picked;
}

INLINE void copy_record(records to, ulong to_index, records from, ulong from_index) {
  to.keys[to_index] = from.keys[from_index];
  if (HAS_VALUES) to.values[to_index] = from.values[from_index];
}
