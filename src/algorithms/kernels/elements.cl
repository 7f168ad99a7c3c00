/* Reads the elements of a reduction, scan or selection.
 *
 * For each of FROM, WITH and TO, the settings give the type in memory (_STORED), the type that expressions see
 * (_NUMBER), and the conversions between them (_READ and _WRITE), which are empty but for half and bfloat16.
 *
 * A thread loads PACK neighbouring elements at once. The packs of a warp's lanes make a row, and a warp works on
 * several rows that follow each other. */
#pragma once
#include "block.cl"

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#pragma OPENCL FP_CONTRACT OFF /* or an expression's bits could depend on where it was inlined */

#define ROW (LANES * PACK)

INLINE float read_half(ushort bits) { return vload_half(0, (const half *)&bits); }
INLINE ushort write_half(float number) {
  ushort bits;
  vstore_half_rte(number, 0, (half *)&bits);
  return bits;
}

INLINE float read_bfloat16(ushort bits) { return as_float((uint)bits << 16); }
INLINE ushort write_bfloat16(float number) {
  uint bits = as_uint(number), to_nearest_even = 0x7fff + (bits >> 16 & 1), quiet = 0x40;
  return isnan(number) ? bits >> 16 | quiet : (bits + to_nearest_even) >> 16;
}

#define PACK_OF(type)                                      \
  struct __attribute__((aligned(PACK * sizeof(type)))) {   \
    type at[PACK];                                         \
  }
typedef PACK_OF(FROM_STORED) from_pack;
typedef PACK_OF(WITH_STORED) with_pack;
typedef struct {
  from_pack x;
  with_pack y;
} pack;

typedef struct {
  global const FROM_STORED *from;
  global const WITH_STORED *with;
  FROM_NUMBER c;
  ulong count;
  bool aligned; /* for whole packs, which a view needn't be */
} input;

/* A buffer comes as a base and an offset in bytes, since OpenCL can't pass a pointer to just any element. */
#define INPUT_PARAMETERS                                                                                         \
  global const uchar *from, ulong from_offset, global const uchar *with, ulong with_offset, ulong constant_bits, \
      ulong count
#define INPUT open_input(from + from_offset, with + with_offset, constant_bits, count)

INLINE input open_input(global const uchar *from, global const uchar *with, ulong constant_bits, ulong count) {
  union {
    ulong bits;
    FROM_STORED stored;
  } c = {constant_bits};
  bool aligned = (size_t)from % sizeof(from_pack) == 0 && (size_t)with % sizeof(with_pack) == 0;
  input in = {(global const FROM_STORED *)from, (global const WITH_STORED *)with, FROM_READ(c.stored), count, aligned};
  return in;
}

/* A thread's `room` is the number of elements from its first to the end of the input. Most warps have all their rows,
 * and aligned. Those pass this constant instead, which leaves no checks in their code. */
#define WHOLE UINT_MAX

INLINE bool has_element(uint room, uint row, uint j) { return room == WHOLE || row * ROW + j < room; }

INLINE pack load_pack(input in, ulong first, uint room, uint row) {
  pack loaded = {{{0}}, {{0}}};
  if (room == WHOLE) {
    loaded.x = *(global const from_pack *)(in.from + first + row * ROW);
    if (HAS_WITH) loaded.y = *(global const with_pack *)(in.with + first + row * ROW);
    return loaded;
  }
  EACH(j, PACK) {
    if (!has_element(room, row, j)) continue;
    loaded.x.at[j] = in.from[first + row * ROW + j];
    if (HAS_WITH) loaded.y.at[j] = in.with[first + row * ROW + j];
  }
  return loaded;
}

/* What `map` and `keep` may name. A name that the call didn't supply is left undeclared, so using it is an error. */
#if HAS_WITH
#define Y y
#else
#define Y no_y
#endif
#if HAS_CONSTANT
#define C c
#else
#define C no_c
#endif
#define VARIABLES const FROM_NUMBER x, const WITH_NUMBER Y, const ulong i, const FROM_NUMBER C
#define VARIABLES_OF(in, loaded, first, row, j) \
  FROM_READ((loaded).x.at[j]), WITH_READ((loaded).y.at[j]), (first) + (row)*ROW + (j), (in).c

/* Each expression is a header of its own, so that it can't disturb the text around it, and messages name it. */
INLINE WORK map_element(VARIABLES) {
  return (WORK)(
#include "map"
  );
}
