// Stands in for <cuda/std/cstdint>. Under NVRTC, libcu++ makes int64_t a long long, which the host's C library doesn't.
// So its own definitions are given other names, and it gets to use the host's, as it does under nvcc.
#ifndef __KILN_LIBCUDACXX_CSTDINT
#define __KILN_LIBCUDACXX_CSTDINT

#include <libc/integers.hpp>

#define int64_t __kiln_unused_int64_t
#define uint64_t __kiln_unused_uint64_t
#define int_least64_t __kiln_unused_int_least64_t
#define uint_least64_t __kiln_unused_uint_least64_t
#define int_fast16_t __kiln_unused_int_fast16_t
#define uint_fast16_t __kiln_unused_uint_fast16_t
#define int_fast32_t __kiln_unused_int_fast32_t
#define uint_fast32_t __kiln_unused_uint_fast32_t
#define int_fast64_t __kiln_unused_int_fast64_t
#define uint_fast64_t __kiln_unused_uint_fast64_t
#define intptr_t __kiln_unused_intptr_t
#define uintptr_t __kiln_unused_uintptr_t
#define intmax_t __kiln_unused_intmax_t
#define uintmax_t __kiln_unused_uintmax_t

#pragma nv_diagnostic push
#pragma nv_diag_suppress 47   // macros are redefined
#include <cuda/std/./cstdint> // spelled so as to reach the real file

#define INT64_C(value) __KILN_INT64_C(value)
#define UINT64_C(value) __KILN_UINT64_C(value)
#define INT64_MAX INT64_C(9223372036854775807)
#define INT64_MIN (-INT64_MAX - 1)
#define UINT64_MAX UINT64_C(18446744073709551615)
#pragma nv_diagnostic pop

#undef int64_t
#undef uint64_t
#undef int_least64_t
#undef uint_least64_t
#undef int_fast16_t
#undef uint_fast16_t
#undef int_fast32_t
#undef uint_fast32_t
#undef int_fast64_t
#undef uint_fast64_t
#undef intptr_t
#undef uintptr_t
#undef intmax_t
#undef uintmax_t

// clang-format off
#ifdef _LIBCUDACXX_BEGIN_NAMESPACE_STD
_LIBCUDACXX_BEGIN_NAMESPACE_STD __KILN_USE_INTEGERS _LIBCUDACXX_END_NAMESPACE_STD
#else
_CCCL_BEGIN_NAMESPACE_CUDA_STD __KILN_USE_INTEGERS _CCCL_END_NAMESPACE_CUDA_STD
#endif
// clang-format on

#endif
