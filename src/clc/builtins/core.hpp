/* What every translated program starts with. The translator puts these headers and the program in namespace opencl,
 * so CUDA's own functions are reached as ::name. It makes every conversion explicit: a built-in is only ever called
 * with exactly the types that the OpenCL specification lists for it. */

using schar = signed char; /* OpenCL's char */
using uchar = unsigned char;
using ushort = unsigned short;
using uint = unsigned int;
using slong = long long; /* OpenCL's long. C++'s has 32 bits on Windows */
using ulong = unsigned long long;

/* NVRTC has no <math.h>, and folds these. */
#ifndef INFINITY
#define INFINITY (1.0f / 0)
#define NAN (-(0.0f / 0))
#endif

/* Its arithmetic is in fp16.hpp. */
struct half {
  ushort bits;
};

template <class T, ulong Length> using array = T[Length];
template <class T> using open_array = T[];

/* The way to a member of a packed struct, once its address has been taken. */
template <class T> struct __attribute__((packed)) unaligned { T value; };

/* When it copies a whole struct, even by memcpy, NVVM forgets that the struct is a member of a packed one. */
template <class T> __device__ inline T load_unaligned(const void *from) {
  T value;
  for (ulong i = 0; i < sizeof value; i++) ((uchar *)&value)[i] = ((const uchar *)from)[i];
  return value;
}
template <class T> __device__ inline T store_unaligned(T value, void *to) {
  for (ulong i = 0; i < sizeof value; i++) ((uchar *)to)[i] = ((uchar *)&value)[i];
  return value;
}

/* Stands for an array's initialiser where C++ allows none, as after a goto. */
template <class Array> __device__ inline void copy_array(Array &to, const Array &from) {
  ::memcpy(to, from, sizeof to);
}

/* A vector of three is laid out as one of four. */
template <class T, int N> struct alignas(sizeof(T) * (N == 3 ? 4 : N)) vec {
  using element = T;
  enum : int { lanes = N };
  T lane[N == 3 ? 4 : N];
};

/* The integer types of a size. */
template <int Bytes> struct integers;
template <> struct integers<1> {
  using with_sign = schar;
  using without_sign = uchar;
};
template <> struct integers<2> {
  using with_sign = short;
  using without_sign = ushort;
};
template <> struct integers<4> {
  using with_sign = int;
  using without_sign = uint;
};
template <> struct integers<8> {
  using with_sign = slong;
  using without_sign = ulong;
};
template <class T> using signed_like = typename integers<sizeof(T)>::with_sign;
template <class T> using unsigned_like = typename integers<sizeof(T)>::without_sign;

/* The suffixes _rte, _rtz, _rtp and _rtn. */
enum class rounding { to_nearest_even, toward_zero, up, down };

/* as_type() */
template <class To, class From> __device__ inline To bit_cast(From from) {
  static_assert(sizeof(To) == sizeof(From), "as_type() keeps the size");
  To to;
  ::memcpy(&to, &from, sizeof to);
  return to;
}

/* Each launch passes this after the kernel's own arguments. It mirrors the struct in binary/signature.h. */
struct launch_extent {
  enum : uint { rounded_up = 1, waits = 2, signals = 4, has_offset = 8 };
  ulong threads[3];
  uint dimensions, flags;
#ifndef LINKABLE /* Code that release 1.0 compiled for linking passes this on, and a linker insists on its size. */
  ulong offset[3];
#endif
};
