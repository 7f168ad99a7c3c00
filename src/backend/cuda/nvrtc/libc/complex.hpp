// The functions that <cmath> has put in std would hide libcu++'s for complex numbers, so these lead to them.
#ifndef __KILN_LIBC_COMPLEX
#define __KILN_LIBC_COMPLEX

// clang-format off
namespace std {
#define __KILN_FORWARD(name)                                                                  \
  template <class __T>                                                                        \
  __device__ auto name(const ::cuda::std::complex<__T> &__z) -> decltype(::cuda::std::name(__z)) { \
    return ::cuda::std::name(__z);                                                            \
  }
__KILN_FORWARD(abs) __KILN_FORWARD(exp) __KILN_FORWARD(log) __KILN_FORWARD(log10) __KILN_FORWARD(sqrt)
__KILN_FORWARD(sin) __KILN_FORWARD(cos) __KILN_FORWARD(tan) __KILN_FORWARD(asin) __KILN_FORWARD(acos)
__KILN_FORWARD(atan) __KILN_FORWARD(sinh) __KILN_FORWARD(cosh) __KILN_FORWARD(tanh) __KILN_FORWARD(asinh)
__KILN_FORWARD(acosh) __KILN_FORWARD(atanh)
#undef __KILN_FORWARD

template <class __T, class __U>
__device__ auto pow(const ::cuda::std::complex<__T> &__z, const __U &__power) -> decltype(::cuda::std::pow(__z, __power)) {
  return ::cuda::std::pow(__z, __power);
}
} // namespace std
// clang-format on

#endif
