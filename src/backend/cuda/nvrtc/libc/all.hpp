// Stands in for each header of the C library. NVRTC has none of them, though most of their functions are built in.
#ifndef __KILN_LIBC
#define __KILN_LIBC

#include <libc/integers.hpp>
#include <libc/limits.hpp>
#include <libc/math.hpp>

#ifndef offsetof
#define offsetof(type, member) ((size_t)__INTADDR__(&((type *)0)->member))
#endif
#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define EOF (-1)

#ifdef __LP64__
#define RAND_MAX 2147483647
struct __align__(16) max_align_t {
  char __bytes[32];
};
#else
#define RAND_MAX 32767
typedef double max_align_t;
#endif

namespace std {
typedef decltype(nullptr) nullptr_t;
using ::clock;
using ::clock_t;
using ::free;
using ::malloc;
using ::max_align_t;
using ::memcpy;
using ::memset;
using ::printf;
using ::ptrdiff_t;
using ::size_t;
} // namespace std

#endif
