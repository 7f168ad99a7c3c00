// Appended to a source, so that the lowered name of __kiln_probe<decltype(__kiln_describe(0, &kernel))> spells the
// kernel's parameters with typedefs and enums resolved. After them come the size of what each points at, and then the
// alignments, as the bounds of arrays: one more than the figure, so 1 where there is none. Nothing here makes any code.
// Every name is a reserved one, out of reach of the source's macros.
template <class __kiln_T, bool = __is_enum(__kiln_T)> struct __kiln_resolve { typedef __kiln_T __kiln_type; };
template <class __kiln_T> struct __kiln_resolve<__kiln_T, true> { typedef __underlying_type(__kiln_T) __kiln_type; };

template <class __kiln_T, class = void> struct __kiln_pointee {
  typedef char (*__kiln_size)[1], (*__kiln_alignment)[1];
};
template <class __kiln_T> struct __kiln_pointee<__kiln_T *, decltype(void(sizeof(__kiln_T)))> {
  typedef char (*__kiln_size)[sizeof(__kiln_T) + 1], (*__kiln_alignment)[alignof(__kiln_T) + 1];
};

template <class... __kiln_T>
__device__ auto __kiln_describe(int, void (*)(__kiln_T...))
    -> void (*)(typename __kiln_resolve<__kiln_T>::__kiln_type..., typename __kiln_pointee<__kiln_T>::__kiln_size...,
                typename __kiln_pointee<__kiln_T>::__kiln_alignment...);

struct __kiln_absent;
template <class __kiln_T> __global__ void __kiln_probe(__kiln_T);
