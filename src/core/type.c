#include "core/type.h"

#include <inttypes.h>

#include "base/error.h"

static const struct {
  const char *name;
  uint8_t bytes;
  kiln_type family; /* UNTYPED fits every other */
} types[] = {
    [KILN_UNTYPED] = {"untyped", 0, KILN_UNTYPED}, [KILN_I8] = {"int8", 1, KILN_UNTYPED},
    [KILN_U8] = {"uint8", 1, KILN_UNTYPED},        [KILN_I16] = {"int16", 2, KILN_U16},
    [KILN_U16] = {"uint16", 2, KILN_U16},          [KILN_I32] = {"int32", 4, KILN_U32},
    [KILN_U32] = {"uint32", 4, KILN_U32},          [KILN_I64] = {"int64", 8, KILN_U64},
    [KILN_U64] = {"uint64", 8, KILN_U64},          [KILN_F16] = {"float16", 2, KILN_U16},
    [KILN_F32] = {"float32", 4, KILN_F32},         [KILN_F64] = {"float64", 8, KILN_F64},
};

const char *kiln_type_name(kiln_type type) {
  return (size_t)type < COUNT_OF(types) ? types[type].name : "unknown type";
}
size_t kiln_type_bytes(kiln_type type) { return (size_t)type < COUNT_OF(types) ? types[type].bytes : 0; }

kiln_status type_check(uint32_t type) {
  return type < COUNT_OF(types) ? KILN_OK : FAIL(KILN_ERROR_INVALID_ARGUMENT, "%" PRIu32 " is no kiln_type", type);
}

bool types_fit(kiln_type a, kiln_type b) {
  return types[a].family == types[b].family || types[a].family == KILN_UNTYPED || types[b].family == KILN_UNTYPED;
}

kiln_status array_bytes(uint64_t count, size_t element_bytes, uint64_t *out) {
  if (!__builtin_mul_overflow(count, element_bytes, out)) return KILN_OK;
  return FAIL(KILN_ERROR_OUT_OF_RANGE, "the size of %" PRIu64 " elements of %zu bytes overflows", count, element_bytes);
}
