#include "algorithms/numbers.h"

const struct spelling spellings[] = {
    [KILN_UNTYPED] = {"uchar", "uchar", "", "", "uchar", "0", "0", NULL}, /* for a buffer that a call doesn't have */
    [KILN_I8] = {"char", "char", "", "", "uchar", "CHAR_MIN", "CHAR_MAX", NULL},
    [KILN_U8] = {"uchar", "uchar", "", "", "uchar", "0", "UCHAR_MAX", NULL},
    [KILN_I16] = {"short", "short", "", "", "ushort", "SHRT_MIN", "SHRT_MAX", NULL},
    [KILN_U16] = {"ushort", "ushort", "", "", "ushort", "0", "USHRT_MAX", NULL},
    [KILN_I32] = {"int", "int", "", "", "uint", "INT_MIN", "INT_MAX", NULL},
    [KILN_U32] = {"uint", "uint", "", "", "uint", "0", "UINT_MAX", NULL},
    [KILN_I64] = {"long", "long", "", "", "ulong", "LONG_MIN", "LONG_MAX", NULL},
    [KILN_U64] = {"ulong", "ulong", "", "", "ulong", "0", "ULONG_MAX", NULL},
    [KILN_F16] = {"ushort", "float", "read_half", "write_half", "ushort", "-INFINITY", "INFINITY", "0x7c00"},
    [KILN_BF16] = {"ushort", "float", "read_bfloat16", "write_bfloat16", "ushort", "-INFINITY", "INFINITY", "0x7f80"},
    [KILN_F32] = {"float", "float", "", "", "uint", "-INFINITY", "INFINITY", "0x7f800000"},
    [KILN_F64] = {"double", "double", "", "", "ulong", "-INFINITY", "INFINITY", "0x7ff0000000000000"},
};
