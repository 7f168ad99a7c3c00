// Stands in for libcu++'s abs of integers. After `using namespace std`, that is as good a match as the one built into
// NVRTC. So it is given another name, and reached through templates, which lose such a tie.
#ifndef __KILN_LIBCUDACXX_ABS
#define __KILN_LIBCUDACXX_ABS

#include <cuda/std/detail/__config>

#define abs __kiln_abs
#define labs __kiln_labs
#define llabs __kiln_llabs
#include <cuda/std/__cstdlib/./abs.h> // spelled so as to reach the real file
#undef abs
#undef labs
#undef llabs

// clang-format off
#define __KILN_YIELD(name, type) \
  template <class = void> __device__ constexpr type name(type __x) noexcept { return __kiln_##name(__x); }
#define __KILN_YIELD_ALL \
  __KILN_YIELD(abs, int) __KILN_YIELD(abs, long) __KILN_YIELD(abs, long long) \
  __KILN_YIELD(labs, long) __KILN_YIELD(llabs, long long)

#ifdef _LIBCUDACXX_BEGIN_NAMESPACE_STD
_LIBCUDACXX_BEGIN_NAMESPACE_STD __KILN_YIELD_ALL _LIBCUDACXX_END_NAMESPACE_STD
#else
_CCCL_BEGIN_NAMESPACE_CUDA_STD __KILN_YIELD_ALL _CCCL_END_NAMESPACE_CUDA_STD
#endif
// clang-format on

#endif
