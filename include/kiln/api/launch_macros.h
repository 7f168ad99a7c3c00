/* The plumbing of KILN_LAUNCH. */
#ifndef KILN_API_LAUNCH_MACROS_H
#define KILN_API_LAUNCH_MACROS_H

#include <kiln/api/launch.h>

/* These make what the exported kiln_arg functions do, without a call for each argument. <kiln/kiln.hpp> does too. */
enum { KILN_ARG_BUFFER_ = 1, KILN_ARG_INT_ = 5, KILN_ARG_UINT_ = 6, KILN_ARG_FLOAT_ = 7 };

#ifndef __cplusplus
static inline kiln_arg kiln_arg_same_(kiln_arg arg) { return arg; }
static inline kiln_arg kiln_arg_word_(uint32_t kind, uint64_t word) { return (kiln_arg){kind, 0, {{word, 0}}}; }
static inline kiln_arg kiln_arg_buffer_(kiln_buffer buffer) { return kiln_arg_word_(KILN_ARG_BUFFER_, buffer.id); }
static inline kiln_arg kiln_arg_int_(int64_t value) { return kiln_arg_word_(KILN_ARG_INT_, (uint64_t)value); }
static inline kiln_arg kiln_arg_uint_(uint64_t value) { return kiln_arg_word_(KILN_ARG_UINT_, value); }
static inline kiln_arg kiln_arg_float_(double value) { return (kiln_arg){KILN_ARG_FLOAT_, 0, {.f = value}}; }

/* clang-format off */
#define KILN_ARG_(x) _Generic((x), \
  kiln_arg: kiln_arg_same_, kiln_buffer: kiln_arg_buffer_, kiln_image: kiln_arg_image, \
  float: kiln_arg_float_, double: kiln_arg_float_, \
  char: kiln_arg_int_, signed char: kiln_arg_int_, short: kiln_arg_int_, int: kiln_arg_int_, long: kiln_arg_int_, \
  long long: kiln_arg_int_, _Bool: kiln_arg_uint_, unsigned char: kiln_arg_uint_, unsigned short: kiln_arg_uint_, \
  unsigned: kiln_arg_uint_, unsigned long: kiln_arg_uint_, unsigned long long: kiln_arg_uint_)(x)
/* clang-format on */

/* The grid is counted along with the arguments, and a spare item ends the list, because ISO C allows neither an empty
 * `...` nor an empty array. */
#define KILN_GRID_AND_ARGS_(...)                                                                                    \
  KILN_EXPAND_(KILN_COUNT_(__VA_ARGS__, 32, 31, 30, 29, 28, 27, 26, 25, 24, 23, 22, 21, 20, 19, 18, 17, 16, 15, 14, \
                           13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0, ~),                                        \
               __VA_ARGS__, ~)
#define KILN_COUNT_(a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15, a16, a17, a18, a19, a20, \
                    a21, a22, a23, a24, a25, a26, a27, a28, a29, a30, a31, a32, count, ...)                        \
  count
#define KILN_EXPAND_(count, ...) KILN_PASTE_(count, __VA_ARGS__)
#define KILN_PASTE_(count, grid, ...) grid, (const kiln_arg[]){KILN_ARGS_##count##_(__VA_ARGS__)}, count

#define KILN_ARGS_0_(spare) kiln_arg_null()
#define KILN_ARGS_1_(x, spare) KILN_ARG_(x)
#define KILN_ARGS_2_(x, ...) KILN_ARG_(x), KILN_ARGS_1_(__VA_ARGS__)
#define KILN_ARGS_3_(x, ...) KILN_ARG_(x), KILN_ARGS_2_(__VA_ARGS__)
#define KILN_ARGS_4_(x, ...) KILN_ARG_(x), KILN_ARGS_3_(__VA_ARGS__)
#define KILN_ARGS_5_(x, ...) KILN_ARG_(x), KILN_ARGS_4_(__VA_ARGS__)
#define KILN_ARGS_6_(x, ...) KILN_ARG_(x), KILN_ARGS_5_(__VA_ARGS__)
#define KILN_ARGS_7_(x, ...) KILN_ARG_(x), KILN_ARGS_6_(__VA_ARGS__)
#define KILN_ARGS_8_(x, ...) KILN_ARG_(x), KILN_ARGS_7_(__VA_ARGS__)
#define KILN_ARGS_9_(x, ...) KILN_ARG_(x), KILN_ARGS_8_(__VA_ARGS__)
#define KILN_ARGS_10_(x, ...) KILN_ARG_(x), KILN_ARGS_9_(__VA_ARGS__)
#define KILN_ARGS_11_(x, ...) KILN_ARG_(x), KILN_ARGS_10_(__VA_ARGS__)
#define KILN_ARGS_12_(x, ...) KILN_ARG_(x), KILN_ARGS_11_(__VA_ARGS__)
#define KILN_ARGS_13_(x, ...) KILN_ARG_(x), KILN_ARGS_12_(__VA_ARGS__)
#define KILN_ARGS_14_(x, ...) KILN_ARG_(x), KILN_ARGS_13_(__VA_ARGS__)
#define KILN_ARGS_15_(x, ...) KILN_ARG_(x), KILN_ARGS_14_(__VA_ARGS__)
#define KILN_ARGS_16_(x, ...) KILN_ARG_(x), KILN_ARGS_15_(__VA_ARGS__)
#define KILN_ARGS_17_(x, ...) KILN_ARG_(x), KILN_ARGS_16_(__VA_ARGS__)
#define KILN_ARGS_18_(x, ...) KILN_ARG_(x), KILN_ARGS_17_(__VA_ARGS__)
#define KILN_ARGS_19_(x, ...) KILN_ARG_(x), KILN_ARGS_18_(__VA_ARGS__)
#define KILN_ARGS_20_(x, ...) KILN_ARG_(x), KILN_ARGS_19_(__VA_ARGS__)
#define KILN_ARGS_21_(x, ...) KILN_ARG_(x), KILN_ARGS_20_(__VA_ARGS__)
#define KILN_ARGS_22_(x, ...) KILN_ARG_(x), KILN_ARGS_21_(__VA_ARGS__)
#define KILN_ARGS_23_(x, ...) KILN_ARG_(x), KILN_ARGS_22_(__VA_ARGS__)
#define KILN_ARGS_24_(x, ...) KILN_ARG_(x), KILN_ARGS_23_(__VA_ARGS__)
#define KILN_ARGS_25_(x, ...) KILN_ARG_(x), KILN_ARGS_24_(__VA_ARGS__)
#define KILN_ARGS_26_(x, ...) KILN_ARG_(x), KILN_ARGS_25_(__VA_ARGS__)
#define KILN_ARGS_27_(x, ...) KILN_ARG_(x), KILN_ARGS_26_(__VA_ARGS__)
#define KILN_ARGS_28_(x, ...) KILN_ARG_(x), KILN_ARGS_27_(__VA_ARGS__)
#define KILN_ARGS_29_(x, ...) KILN_ARG_(x), KILN_ARGS_28_(__VA_ARGS__)
#define KILN_ARGS_30_(x, ...) KILN_ARG_(x), KILN_ARGS_29_(__VA_ARGS__)
#define KILN_ARGS_31_(x, ...) KILN_ARG_(x), KILN_ARGS_30_(__VA_ARGS__)
#define KILN_ARGS_32_(x, ...) KILN_ARG_(x), KILN_ARGS_31_(__VA_ARGS__)
#endif

#endif
