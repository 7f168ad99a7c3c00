#include "clc/builtin_table.h"

#include <math.h>

#include <kiln/image_layout.h>

#define OF(element) (1u << ELEMENT_##element)
enum {
  ONE_FORM = 0,
  REALS = OF(HALF) | OF(FLOAT) | OF(DOUBLE),
  SIGNED = OF(CHAR) | OF(SHORT) | OF(INT) | OF(LONG),
  INTEGERS = SIGNED | OF(UCHAR) | OF(USHORT) | OF(UINT) | OF(ULONG),
  NUMBERS = INTEGERS | REALS,
  BITS_32 = OF(INT) | OF(UINT),
  BITS_64 = OF(LONG) | OF(ULONG),
  WORDS = BITS_32 | BITS_64,
  WORDS_AND_REALS = WORDS | OF(FLOAT) | OF(DOUBLE),
};

/* Flags that go together. */
enum {
  BARRIER = USES_WORK_GROUP | SYNCHRONIZES,
  ATOMIC_READ = IS_ATOMIC | SCALARS_ONLY | SYNCHRONIZES | DIFFERS_BY_THREAD,
  ATOMIC = ATOMIC_READ | WRITES_FIRST,
  COLLECTIVE = SCALARS_ONLY | USES_WORK_GROUP | DIFFERS_BY_THREAD,
  NON_UNIFORM = COLLECTIVE | AMONG_ACTIVE_LANES,
};

/* The names of a collective function with each of its operations. */
#define ADD_MIN_MAX(stem) stem "add " stem "min " stem "max "
#define ARITHMETIC(stem) ADD_MIN_MAX(stem) stem "mul "
#define AND_OR_XOR(stem) stem "and " stem "or " stem "xor "
#define LOGICAL(stem) AND_OR_XOR(stem "logical_")
#define REDUCE_AND_SCAN(OPERATIONS, stem) \
  OPERATIONS(stem "reduce_") OPERATIONS(stem "scan_inclusive_") OPERATIONS(stem "scan_exclusive_")

/* A C11 atomic has a plain form, one that takes its orders, and one that also takes a scope. */
/* clang-format off */
#define C11_ATOMIC(name, shape, orders, elements, flags)                            \
  {name, shape, elements, flags, "atomic_c11.hpp"},                                 \
  {name "_explicit", shape " " orders, elements, flags, "atomic_c11.hpp"},          \
  {name "_explicit", shape " " orders " memory_scope", elements, flags, "atomic_c11.hpp"}

/* The functions on one kind of image, whose pixels are found by `whole` coordinates or sampled at `real` ones. */
#define IMAGE_FUNCTION(name, shape, flags) {name, shape, ONE_FORM, flags, "image.hpp"}
#define PIXEL_ACCESS(suffix, color, pixels, image, whole)                                        \
  IMAGE_FUNCTION("read_image" suffix, color " " image " " whole, pixels),                        \
  IMAGE_FUNCTION("write_image" suffix, "void " image " " whole " " color, (pixels) | WRITES_FIRST)
#define SAMPLING(suffix, color, pixels, image, whole, real)                                      \
  PIXEL_ACCESS(suffix, color, pixels, image, whole),                                             \
  IMAGE_FUNCTION("read_image" suffix, color " " image " sampler_t " whole, pixels),              \
  IMAGE_FUNCTION("read_image" suffix, color " " image " sampler_t " real, pixels)
#define IMAGE(ACCESS, image, ...)                                                                \
  ACCESS("f", "float4", FLOAT_PIXELS, image, __VA_ARGS__),                                       \
  ACCESS("h", "half4", FLOAT_PIXELS, image, __VA_ARGS__),                                        \
  ACCESS("i", "int4", INTEGER_PIXELS, image, __VA_ARGS__),                                       \
  ACCESS("ui", "uint4", INTEGER_PIXELS, image, __VA_ARGS__),                                     \
  IMAGE_FUNCTION("get_image_width get_image_channel_order get_image_channel_data_type", "int " image, 0)
/* clang-format on */

const struct builtin builtins[] = {
    {"get_global_id", "size_t uint", ONE_FORM, NEEDS_EXTENT | DIFFERS_BY_THREAD, "work_item.hpp"},
    {"get_global_size", "size_t uint", ONE_FORM, NEEDS_EXTENT, "work_item.hpp"},
    {"get_global_offset", "size_t uint", ONE_FORM, NEEDS_EXTENT | SHOWS_OFFSET, "work_item.hpp"},
    {"get_work_dim", "uint", ONE_FORM, NEEDS_EXTENT, "work_item.hpp"},
    {"get_local_id", "size_t uint", ONE_FORM, USES_WORK_GROUP | DIFFERS_BY_THREAD, "work_item.hpp"},
    {"get_local_size", "size_t uint", ONE_FORM, USES_WORK_GROUP, "work_item.hpp"},
    {"get_group_id get_num_groups get_enqueued_local_size", "size_t uint", ONE_FORM, USES_WORK_GROUP | NEEDS_EXTENT,
     "groups.hpp"},
    {"get_local_linear_id", "size_t", ONE_FORM, USES_WORK_GROUP | DIFFERS_BY_THREAD, "linear_id.hpp"},
    {"get_global_linear_id", "size_t", ONE_FORM, NEEDS_EXTENT | DIFFERS_BY_THREAD | SHOWS_OFFSET, "linear_id.hpp"},

    {"barrier work_group_barrier", "void uint", ONE_FORM, BARRIER, "sync.hpp"},
    {"work_group_barrier", "void uint memory_scope", ONE_FORM, BARRIER, "sync.hpp"},
    {"mem_fence read_mem_fence write_mem_fence", "void uint", ONE_FORM, SYNCHRONIZES, "sync.hpp"},
    {"atomic_work_item_fence", "void uint memory_order memory_scope", ONE_FORM, SYNCHRONIZES, "sync.hpp"},
    {"async_work_group_copy", "event_t g* g* size_t event_t", NUMBERS, BARRIER | WRITES_FIRST, "async.hpp"},
    {"async_work_group_strided_copy", "event_t g* g* size_t size_t event_t", NUMBERS, BARRIER | WRITES_FIRST,
     "async.hpp"},
    {"wait_group_events", "void int event_t*", ONE_FORM, BARRIER, "async.hpp"},
    {"__kiln_fail", "void char* char* int", ONE_FORM, 0, "assert.hpp"},
    {"prefetch", "void g* size_t", NUMBERS, 0, "async.hpp"},

    {"atomic_add atomic_sub atomic_min atomic_max atomic_xor", "g g* g", WORDS, ATOMIC, "atomic.hpp"},
    {"atomic_and atomic_or", "g g* g", WORDS, ATOMIC | SETS_BITS, "atomic.hpp"},
    {"atomic_xchg", "g g* g", WORDS | OF(FLOAT), ATOMIC | REPLACES, "atomic.hpp"},
    {"atomic_inc atomic_dec", "g g*", WORDS, ATOMIC, "atomic.hpp"},
    {"atomic_cmpxchg", "g g* g g", WORDS, ATOMIC | COMPARES, "atomic.hpp"},
    {"__kiln_atomic_add_float", "g g* g", OF(FLOAT), ATOMIC, "atomic.hpp"},

    {"atomic_init", "void a* g", WORDS_AND_REALS, ATOMIC, "atomic_c11.hpp"},
    C11_ATOMIC("atomic_load", "g a*", "memory_order", WORDS_AND_REALS, ATOMIC_READ),
    C11_ATOMIC("atomic_store", "void a* g", "memory_order", WORDS_AND_REALS, ATOMIC | REPLACES),
    C11_ATOMIC("atomic_exchange", "g a* g", "memory_order", WORDS_AND_REALS, ATOMIC | REPLACES),
    C11_ATOMIC("atomic_compare_exchange_strong", "bool a* g* g", "memory_order memory_order", WORDS_AND_REALS,
               ATOMIC | COMPARES | WRITES_LAST),
    C11_ATOMIC("atomic_compare_exchange_weak", "bool a* g* g", "memory_order memory_order", WORDS_AND_REALS,
               ATOMIC | COMPARES | WRITES_LAST),
    C11_ATOMIC("atomic_fetch_add", "g a* g", "memory_order", WORDS, ATOMIC),
    C11_ATOMIC("atomic_fetch_sub", "g a* g", "memory_order", WORDS, ATOMIC),
    C11_ATOMIC("atomic_fetch_and", "g a* g", "memory_order", WORDS, ATOMIC | SETS_BITS),
    C11_ATOMIC("atomic_fetch_or", "g a* g", "memory_order", WORDS, ATOMIC | SETS_BITS),
    C11_ATOMIC("atomic_fetch_xor", "g a* g", "memory_order", WORDS, ATOMIC),
    C11_ATOMIC("atomic_fetch_min", "g a* g", "memory_order", WORDS, ATOMIC),
    C11_ATOMIC("atomic_fetch_max", "g a* g", "memory_order", WORDS, ATOMIC),
    C11_ATOMIC("atomic_flag_test_and_set", "bool atomic_flag*", "memory_order", ONE_FORM, ATOMIC | SETS_FLAG),
    C11_ATOMIC("atomic_flag_clear", "void atomic_flag*", "memory_order", ONE_FORM, ATOMIC | SETS_FLAG),

    {"work_group_all work_group_any", "int int", ONE_FORM, BARRIER, "work_group.hpp"},
    {"work_group_broadcast", "g g size_t", NUMBERS, COLLECTIVE | BARRIER, "work_group.hpp"},
    {"work_group_broadcast", "g g size_t size_t", NUMBERS, COLLECTIVE | BARRIER, "work_group.hpp"},
    {"work_group_broadcast", "g g size_t size_t size_t", NUMBERS, COLLECTIVE | BARRIER, "work_group.hpp"},
    {REDUCE_AND_SCAN(ADD_MIN_MAX, "work_group_"), "g g", WORDS | REALS, COLLECTIVE | BARRIER, "work_group.hpp"},

    {"get_sub_group_size get_max_sub_group_size get_num_sub_groups get_sub_group_id", "uint", ONE_FORM, USES_WORK_GROUP,
     "sub_group.hpp"},
    {"get_enqueued_num_sub_groups", "uint", ONE_FORM, USES_WORK_GROUP | NEEDS_EXTENT, "sub_group.hpp"},
    {"get_sub_group_local_id", "uint", ONE_FORM, COLLECTIVE, "sub_group.hpp"},
    {"sub_group_barrier", "void uint", ONE_FORM, BARRIER | AMONG_ALL_LANES, "sub_group.hpp"},
    {"sub_group_barrier", "void uint memory_scope", ONE_FORM, BARRIER | AMONG_ALL_LANES, "sub_group.hpp"},
    {"sub_group_all sub_group_any", "int int", ONE_FORM, USES_WORK_GROUP | AMONG_ALL_LANES, "sub_group.hpp"},
    {"sub_group_broadcast", "g g uint", NUMBERS, USES_WORK_GROUP | AMONG_ALL_LANES, "sub_group.hpp"},
    {REDUCE_AND_SCAN(ADD_MIN_MAX, "sub_group_"), "g g", NUMBERS, COLLECTIVE | AMONG_ALL_LANES, "sub_group.hpp"},

    {"sub_group_elect", "int", ONE_FORM, NON_UNIFORM, "non_uniform.hpp"},
    {"sub_group_non_uniform_all sub_group_non_uniform_any", "int int", ONE_FORM, NON_UNIFORM, "non_uniform.hpp"},
    {"sub_group_non_uniform_all_equal", "int g", NUMBERS, NON_UNIFORM, "non_uniform.hpp"},
    {"sub_group_non_uniform_broadcast", "g g uint", NUMBERS, USES_WORK_GROUP | AMONG_ACTIVE_LANES, "non_uniform.hpp"},
    {"sub_group_broadcast_first", "g g", NUMBERS, NON_UNIFORM, "non_uniform.hpp"},
    {"sub_group_shuffle sub_group_shuffle_xor sub_group_shuffle_up sub_group_shuffle_down", "g g uint", NUMBERS,
     NON_UNIFORM, "non_uniform.hpp"},
    {"sub_group_ballot", "uint4 int", ONE_FORM, NON_UNIFORM, "non_uniform.hpp"},
    {"sub_group_inverse_ballot", "int uint4", ONE_FORM, COLLECTIVE, "non_uniform.hpp"},
    {"sub_group_ballot_bit_extract", "int uint4 uint", ONE_FORM, COLLECTIVE, "non_uniform.hpp"},
    {"sub_group_ballot_bit_count sub_group_ballot_inclusive_scan sub_group_ballot_exclusive_scan "
     "sub_group_ballot_find_lsb sub_group_ballot_find_msb",
     "uint uint4", ONE_FORM, COLLECTIVE, "non_uniform.hpp"},
    {"get_sub_group_eq_mask get_sub_group_ge_mask get_sub_group_gt_mask get_sub_group_le_mask get_sub_group_lt_mask",
     "uint4", ONE_FORM, COLLECTIVE, "non_uniform.hpp"},
    {REDUCE_AND_SCAN(ARITHMETIC, "sub_group_non_uniform_"), "g g", NUMBERS, NON_UNIFORM, "non_uniform.hpp"},
    {REDUCE_AND_SCAN(AND_OR_XOR, "sub_group_non_uniform_"), "g g", INTEGERS, NON_UNIFORM, "non_uniform.hpp"},
    {REDUCE_AND_SCAN(LOGICAL, "sub_group_non_uniform_"), "int int", ONE_FORM, NON_UNIFORM, "non_uniform.hpp"},
    {ARITHMETIC("sub_group_clustered_reduce_"), "g g uint", NUMBERS, NON_UNIFORM, "non_uniform.hpp"},
    {AND_OR_XOR("sub_group_clustered_reduce_"), "g g uint", INTEGERS, NON_UNIFORM, "non_uniform.hpp"},
    {LOGICAL("sub_group_clustered_reduce_"), "int int uint", ONE_FORM, NON_UNIFORM, "non_uniform.hpp"},

    {"acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt ceil cos cosh cospi erf erfc exp exp2 exp10 expm1 "
     "fabs floor lgamma log log2 log10 log1p logb rint round rsqrt sin sinh sinpi sqrt tan tanh tanpi tgamma trunc",
     "g g", REALS, BY_LANE, "math.hpp"},
    {"atan2 atan2pi copysign fdim fmax fmin fmod hypot maxmag minmag pow powr remainder", "g g g", REALS, BY_LANE,
     "math.hpp"},
    {"nextafter", "g g g", REALS, BY_LANE | WIDTH_MATTERS, "math.hpp"},
    {"fma mad", "g g g g", REALS, BY_LANE, "math.hpp"},
    {"fract modf sincos", "g g g*", REALS, BY_LANE | WRITES_LAST, "math.hpp"},
    {"frexp lgamma_r", "g g i*", REALS, BY_LANE | WRITES_LAST, "math.hpp"},
    {"remquo", "g g g i*", REALS, BY_LANE | WRITES_LAST, "math.hpp"},
    {"ldexp pown rootn", "g g i", REALS, BY_LANE, "math.hpp"},
    {"ilogb", "i g", REALS, BY_LANE, "math.hpp"},
    {"nan", "r g", OF(USHORT) | OF(UINT) | OF(ULONG), BY_LANE, "math.hpp"},
    {"native_cos native_exp native_exp2 native_exp10 native_log native_log2 native_log10 native_recip native_rsqrt "
     "native_sin native_sqrt native_tan",
     "g g", OF(FLOAT), BY_LANE, "native.hpp"},
    {"native_divide native_powr", "g g g", OF(FLOAT), BY_LANE, "native.hpp"},
    {"half_cos half_exp half_exp2 half_exp10 half_log half_log2 half_log10 half_recip half_rsqrt half_sin half_sqrt "
     "half_tan",
     "g g", OF(FLOAT), BY_LANE, "half_math.hpp"},
    {"half_divide half_powr", "g g g", OF(FLOAT), BY_LANE, "half_math.hpp"},

    {"abs", "u g", INTEGERS, BY_LANE, "integer.hpp"},
    {"abs_diff", "u g g", INTEGERS, BY_LANE, "integer.hpp"},
    {"clz ctz popcount", "g g", INTEGERS, BY_LANE, "integer.hpp"},
    {"hadd rhadd max min", "g g g", INTEGERS, BY_LANE, "integer.hpp"},
    {"add_sat sub_sat mul_hi rotate", "g g g", INTEGERS, BY_LANE | WIDTH_MATTERS, "integer.hpp"},
    {"clamp", "g g g g", INTEGERS, BY_LANE, "integer.hpp"},
    {"mad_hi mad_sat", "g g g g", INTEGERS, BY_LANE | WIDTH_MATTERS, "integer.hpp"},
    {"upsample", "w g u", INTEGERS & ~BITS_64, BY_LANE | WIDTH_MATTERS, "integer.hpp"},
    {"mul24", "g g g", BITS_32, BY_LANE, "integer.hpp"},
    {"mad24", "g g g g", BITS_32, BY_LANE, "integer.hpp"},

    {"bit_reverse", "g g", INTEGERS, BY_LANE, "bit_field.hpp"},
    {"bitfield_insert", "g g g uint uint", INTEGERS, BY_LANE | WIDTH_MATTERS, "bit_field.hpp"},
    {"bitfield_extract_signed", "s g uint uint", INTEGERS, BY_LANE, "bit_field.hpp"},
    {"bitfield_extract_unsigned", "u g uint uint", INTEGERS, BY_LANE, "bit_field.hpp"},

    {"dot", "uint uchar4 uchar4", ONE_FORM, 0, "integer_dot.hpp"},
    {"dot", "int char4 char4", ONE_FORM, 0, "integer_dot.hpp"},
    {"dot", "int uchar4 char4", ONE_FORM, 0, "integer_dot.hpp"},
    {"dot", "int char4 uchar4", ONE_FORM, 0, "integer_dot.hpp"},
    {"dot_acc_sat", "uint uchar4 uchar4 uint", ONE_FORM, 0, "integer_dot.hpp"},
    {"dot_acc_sat", "int char4 char4 int", ONE_FORM, 0, "integer_dot.hpp"},
    {"dot_acc_sat", "int uchar4 char4 int", ONE_FORM, 0, "integer_dot.hpp"},
    {"dot_acc_sat", "int char4 uchar4 int", ONE_FORM, 0, "integer_dot.hpp"},
    {"dot_4x8packed_uu_uint", "uint uint uint", ONE_FORM, 0, "integer_dot.hpp"},
    {"dot_4x8packed_ss_int dot_4x8packed_us_int dot_4x8packed_su_int", "int uint uint", ONE_FORM, 0, "integer_dot.hpp"},
    {"dot_acc_sat_4x8packed_uu_uint", "uint uint uint uint", ONE_FORM, 0, "integer_dot.hpp"},
    {"dot_acc_sat_4x8packed_ss_int dot_acc_sat_4x8packed_us_int dot_acc_sat_4x8packed_su_int", "int uint uint int",
     ONE_FORM, 0, "integer_dot.hpp"},

    {"degrees radians sign", "g g", REALS, BY_LANE, "common.hpp"},
    {"max min step", "g g g", REALS, BY_LANE, "common.hpp"},
    {"clamp mix smoothstep", "g g g g", REALS, BY_LANE, "common.hpp"},

    {"length", "e g", REALS, UP_TO_4_LANES, "geometric.hpp"},
    {"dot distance", "e g g", REALS, UP_TO_4_LANES, "geometric.hpp"},
    {"normalize", "g g", REALS, UP_TO_4_LANES, "geometric.hpp"},
    {"cross", "g g g", REALS, UP_TO_4_LANES, "geometric.hpp"},
    {"fast_length", "e g", OF(FLOAT), UP_TO_4_LANES, "geometric.hpp"},
    {"fast_distance", "e g g", OF(FLOAT), UP_TO_4_LANES, "geometric.hpp"},
    {"fast_normalize", "g g", OF(FLOAT), UP_TO_4_LANES, "geometric.hpp"},

    {"isfinite isinf isnan isnormal signbit", "t g", REALS, BY_LANE, "relational.hpp"},
    {"isequal isnotequal isgreater isgreaterequal isless islessequal islessgreater isordered isunordered", "t g g",
     REALS, BY_LANE, "relational.hpp"},
    {"any all", "int g", SIGNED, 0, "relational.hpp"},
    {"bitselect", "g g g g", NUMBERS, BY_LANE | WIDTH_MATTERS, "relational.hpp"},
    {"select", "g g g c", NUMBERS, 0, "relational.hpp"},

    IMAGE(PIXEL_ACCESS, "image1d_buffer_t", "int"),
    IMAGE(SAMPLING, "image1d_t", "int", "float"),
    IMAGE(SAMPLING, "image1d_array_t", "int2", "float2"),
    IMAGE(SAMPLING, "image2d_t", "int2", "float2"),
    IMAGE(SAMPLING, "image2d_array_t", "int4", "float4"),
    IMAGE(SAMPLING, "image3d_t", "int4", "float4"),
    IMAGE_FUNCTION("get_image_height", "int image2d_t", 0),
    IMAGE_FUNCTION("get_image_height", "int image2d_array_t", 0),
    IMAGE_FUNCTION("get_image_height get_image_depth", "int image3d_t", 0),
    IMAGE_FUNCTION("get_image_dim", "int2 image2d_t", 0),
    IMAGE_FUNCTION("get_image_dim", "int2 image2d_array_t", 0),
    IMAGE_FUNCTION("get_image_dim", "int4 image3d_t", 0),
    IMAGE_FUNCTION("get_image_array_size", "size_t image1d_array_t", 0),
    IMAGE_FUNCTION("get_image_array_size", "size_t image2d_array_t", 0),
    {0},
};

/* The values are clang's, so that a number computed on the host for an OpenCL compiler means the same here. */
const struct builtin_constant builtin_constants[] = {
    {"false", "bool", 0},
    {"true", "bool", 1},

    {"CLK_LOCAL_MEM_FENCE", "int", 1},
    {"CLK_GLOBAL_MEM_FENCE", "int", 2},
    {"CLK_IMAGE_MEM_FENCE", "int", 4},
    {"memory_order_relaxed", "int", 0},
    {"memory_order_acquire", "int", 2},
    {"memory_order_release", "int", 3},
    {"memory_order_acq_rel", "int", 4},
    {"memory_order_seq_cst", "int", 5},
    {"memory_scope_work_item", "int", 0},
    {"memory_scope_work_group", "int", 1},
    {"memory_scope_device", "int", 2},
    {"memory_scope_all_svm_devices", "int", 3},
    {"memory_scope_all_devices", "int", 3},
    {"memory_scope_sub_group", "int", 4},

    {"FP_ILOGB0", "int", INT32_MIN},
    {"FP_ILOGBNAN", "int", INT32_MAX},
    {"NAN", "float", NAN},
    {"INFINITY", "float", INFINITY},
    {"HUGE_VALF", "float", INFINITY},
    {"HUGE_VAL", "double", INFINITY},

    {"HALF_MAX", "half", 0x1.ffcp15},
    {"HALF_MIN", "half", 0x1p-14},
    {"HALF_EPSILON", "half", 0x1p-10},
    {"M_E_H", "half", M_E},
    {"M_LOG2E_H", "half", M_LOG2E},
    {"M_LOG10E_H", "half", M_LOG10E},
    {"M_LN2_H", "half", M_LN2},
    {"M_LN10_H", "half", M_LN10},
    {"M_PI_H", "half", M_PI},
    {"M_PI_2_H", "half", M_PI_2},
    {"M_PI_4_H", "half", M_PI_4},
    {"M_1_PI_H", "half", M_1_PI},
    {"M_2_PI_H", "half", M_2_PI},
    {"M_2_SQRTPI_H", "half", M_2_SQRTPI},
    {"M_SQRT2_H", "half", M_SQRT2},
    {"M_SQRT1_2_H", "half", M_SQRT1_2},

    {"CLK_NORMALIZED_COORDS_FALSE", "int", 0},
    {"CLK_NORMALIZED_COORDS_TRUE", "int", KILN_CLK_NORMALIZED_},
    {"CLK_ADDRESS_NONE", "int", 0},
    {"CLK_ADDRESS_CLAMP_TO_EDGE", "int", KILN_CLK_CLAMP_TO_EDGE_},
    {"CLK_ADDRESS_CLAMP", "int", KILN_CLK_CLAMP_},
    {"CLK_ADDRESS_REPEAT", "int", KILN_CLK_REPEAT_},
    {"CLK_ADDRESS_MIRRORED_REPEAT", "int", KILN_CLK_MIRRORED_REPEAT_},
    {"CLK_FILTER_NEAREST", "int", KILN_CLK_NEAREST_},
    {"CLK_FILTER_LINEAR", "int", KILN_CLK_LINEAR_},

    {"CLK_R", "int", 0x10b0},
    {"CLK_A", "int", 0x10b1},
    {"CLK_RG", "int", 0x10b2},
    {"CLK_RA", "int", 0x10b3},
    {"CLK_RGB", "int", 0x10b4},
    {"CLK_RGBA", "int", 0x10b5},
    {"CLK_BGRA", "int", 0x10b6},
    {"CLK_ARGB", "int", 0x10b7},
    {"CLK_INTENSITY", "int", 0x10b8},
    {"CLK_LUMINANCE", "int", 0x10b9},
    {"CLK_Rx", "int", 0x10ba},
    {"CLK_RGx", "int", 0x10bb},
    {"CLK_RGBx", "int", 0x10bc},
    {"CLK_SNORM_INT8", "int", 0x10d0},
    {"CLK_SNORM_INT16", "int", 0x10d1},
    {"CLK_UNORM_INT8", "int", 0x10d2},
    {"CLK_UNORM_INT16", "int", 0x10d3},
    {"CLK_UNORM_SHORT_565", "int", 0x10d4},
    {"CLK_UNORM_SHORT_555", "int", 0x10d5},
    {"CLK_UNORM_INT_101010", "int", 0x10d6},
    {"CLK_SIGNED_INT8", "int", 0x10d7},
    {"CLK_SIGNED_INT16", "int", 0x10d8},
    {"CLK_SIGNED_INT32", "int", 0x10d9},
    {"CLK_UNSIGNED_INT8", "int", 0x10da},
    {"CLK_UNSIGNED_INT16", "int", 0x10db},
    {"CLK_UNSIGNED_INT32", "int", 0x10dc},
    {"CLK_HALF_FLOAT", "int", 0x10dd},
    {"CLK_FLOAT", "int", 0x10de},
    {0},
};
