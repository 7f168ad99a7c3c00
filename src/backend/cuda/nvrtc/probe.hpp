// Appended to a source, so that the lowered name of __kiln_probe<decltype(__kiln_plain(&kernel))> spells the kernel's
// parameters with typedefs and enums resolved. Every name is a reserved one, out of reach of the source's macros.
template <class __kiln_T, bool = __is_enum(__kiln_T)> struct __kiln_resolve { typedef __kiln_T __kiln_type; };
template <class __kiln_T> struct __kiln_resolve<__kiln_T, true> { typedef __underlying_type(__kiln_T) __kiln_type; };

template <class... __kiln_T>
__device__ auto __kiln_plain(void (*)(__kiln_T...)) -> void (*)(typename __kiln_resolve<__kiln_T>::__kiln_type...);

template <class __kiln_T> __global__ void __kiln_probe(__kiln_T) {}
