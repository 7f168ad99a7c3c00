// The parts of the C++ library that a file has under nvcc before its first line.
#include <libc/all.hpp>

#if __has_include(<cuda/std/type_traits>)
#include <limits>
#include <type_traits>
#include <utility>
#endif
#if __has_include(<algorithm>)
#include <algorithm> // for std::min and std::max
#endif
