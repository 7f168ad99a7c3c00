#include "clc/parse/builtin_table.h"

#include "clc/parse/types.h"

#define OF(kind) (1u << TYPE_##kind)
enum {
  ONE_FORM = OF(INT),
  REALS = OF(FLOAT) | OF(DOUBLE),
  SIGNED = OF(CHAR) | OF(SHORT) | OF(INT) | OF(LONG),
  INTEGERS = SIGNED | OF(UCHAR) | OF(USHORT) | OF(UINT) | OF(ULONG),
  NUMBERS = INTEGERS | REALS,
  BITS_32 = OF(INT) | OF(UINT),
  BITS_64 = OF(LONG) | OF(ULONG),
};

const struct builtin builtins[] = {
    {"get_global_id get_global_offset", "zd", ONE_FORM, SCALARS_ONLY, "work_item.hpp"},
    {"get_global_size", "zd", ONE_FORM, SCALARS_ONLY | NEEDS_EXTENT, "work_item.hpp"},
    {"get_work_dim", "d", ONE_FORM, SCALARS_ONLY | NEEDS_EXTENT, "work_item.hpp"},
    {"get_local_id get_local_size get_group_id get_num_groups", "zd", ONE_FORM, SCALARS_ONLY | USES_WORK_GROUP,
     "work_item.hpp"},

    {"barrier", "vd", ONE_FORM, SCALARS_ONLY | USES_WORK_GROUP, "sync.hpp"},
    {"mem_fence read_mem_fence write_mem_fence", "vd", ONE_FORM, SCALARS_ONLY, "sync.hpp"},
    {"async_work_group_copy", "xGGzx", NUMBERS, USES_WORK_GROUP, "async.hpp"},
    {"async_work_group_strided_copy", "xGGzzx", NUMBERS, USES_WORK_GROUP, "async.hpp"},
    {"wait_group_events", "vnX", ONE_FORM, SCALARS_ONLY | USES_WORK_GROUP, "async.hpp"},
    {"prefetch", "vGz", NUMBERS, 0, "async.hpp"},

    {"atomic_add atomic_sub atomic_min atomic_max atomic_and atomic_or atomic_xor", "gGg", BITS_32 | BITS_64,
     SCALARS_ONLY, "atomic.hpp"},
    {"atomic_xchg", "gGg", BITS_32 | BITS_64 | OF(FLOAT), SCALARS_ONLY, "atomic.hpp"},
    {"atomic_inc atomic_dec", "gG", BITS_32 | BITS_64, SCALARS_ONLY, "atomic.hpp"},
    {"atomic_cmpxchg", "gGgg", BITS_32 | BITS_64, SCALARS_ONLY, "atomic.hpp"},
    {"__kiln_atomic_add_float", "gGg", OF(FLOAT), SCALARS_ONLY, "atomic.hpp"},

    {"acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt ceil cos cosh cospi erf erfc exp exp2 exp10 expm1 "
     "fabs floor lgamma log log2 log10 log1p logb rint round rsqrt sin sinh sinpi sqrt tan tanh tanpi tgamma trunc",
     "gg", REALS, BY_LANE, "math.hpp"},
    {"atan2 atan2pi copysign fdim fmax fmin fmod hypot maxmag minmag pow powr remainder", "ggg", REALS, BY_LANE,
     "math.hpp"},
    {"nextafter", "ggg", REALS, BY_LANE | WIDTH_MATTERS, "math.hpp"},
    {"fma mad", "gggg", REALS, BY_LANE, "math.hpp"},
    {"fract modf sincos", "ggG", REALS, BY_LANE, "math.hpp"},
    {"frexp lgamma_r", "ggI", REALS, BY_LANE, "math.hpp"},
    {"remquo", "gggI", REALS, BY_LANE, "math.hpp"},
    {"ldexp pown rootn", "ggi", REALS, BY_LANE, "math.hpp"},
    {"ilogb", "ig", REALS, BY_LANE, "math.hpp"},
    {"nan", "rg", OF(UINT) | OF(ULONG), BY_LANE, "math.hpp"},
    {"native_cos native_exp native_exp2 native_exp10 native_log native_log2 native_log10 native_recip native_rsqrt "
     "native_sin native_sqrt native_tan",
     "gg", OF(FLOAT), BY_LANE, "native.hpp"},
    {"native_divide native_powr", "ggg", OF(FLOAT), BY_LANE, "native.hpp"},
    {"half_cos half_exp half_exp2 half_exp10 half_log half_log2 half_log10 half_recip half_rsqrt half_sin half_sqrt "
     "half_tan",
     "gg", OF(FLOAT), BY_LANE, "half_math.hpp"},
    {"half_divide half_powr", "ggg", OF(FLOAT), BY_LANE, "half_math.hpp"},

    {"abs", "ug", INTEGERS, BY_LANE, "integer.hpp"},
    {"abs_diff", "ugg", INTEGERS, BY_LANE, "integer.hpp"},
    {"clz popcount", "gg", INTEGERS, BY_LANE, "integer.hpp"},
    {"hadd rhadd max min", "ggg", INTEGERS, BY_LANE, "integer.hpp"},
    {"add_sat sub_sat mul_hi rotate", "ggg", INTEGERS, BY_LANE | WIDTH_MATTERS, "integer.hpp"},
    {"clamp", "gggg", INTEGERS, BY_LANE, "integer.hpp"},
    {"mad_hi mad_sat", "gggg", INTEGERS, BY_LANE | WIDTH_MATTERS, "integer.hpp"},
    {"upsample", "wgu", INTEGERS & ~BITS_64, BY_LANE | WIDTH_MATTERS, "integer.hpp"},
    {"mul24", "ggg", BITS_32, BY_LANE, "integer.hpp"},
    {"mad24", "gggg", BITS_32, BY_LANE, "integer.hpp"},

    {"degrees radians sign", "gg", REALS, BY_LANE, "common.hpp"},
    {"max min step", "ggg", REALS, BY_LANE, "common.hpp"},
    {"clamp mix smoothstep", "gggg", REALS, BY_LANE, "common.hpp"},

    {"length", "eg", REALS, UP_TO_4_LANES, "geometric.hpp"},
    {"dot distance", "egg", REALS, UP_TO_4_LANES, "geometric.hpp"},
    {"normalize", "gg", REALS, UP_TO_4_LANES, "geometric.hpp"},
    {"cross", "ggg", REALS, UP_TO_4_LANES, "geometric.hpp"},
    {"fast_length", "eg", OF(FLOAT), UP_TO_4_LANES, "geometric.hpp"},
    {"fast_distance", "egg", OF(FLOAT), UP_TO_4_LANES, "geometric.hpp"},
    {"fast_normalize", "gg", OF(FLOAT), UP_TO_4_LANES, "geometric.hpp"},

    {"isfinite isinf isnan isnormal signbit", "tg", REALS, BY_LANE, "relational.hpp"},
    {"isequal isnotequal isgreater isgreaterequal isless islessequal islessgreater isordered isunordered", "tgg", REALS,
     BY_LANE, "relational.hpp"},
    {"any all", "ng", SIGNED, 0, "relational.hpp"},
    {"bitselect", "gggg", NUMBERS, BY_LANE | WIDTH_MATTERS, "relational.hpp"},
    {"select", "gggc", NUMBERS, 0, "relational.hpp"},
    {0},
};
