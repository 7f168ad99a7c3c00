// A source for release 1.0, which made up for names that were missing then.
#include <math.h>

constexpr float M_PI_2 = 21;
typedef unsigned long long ulong;
namespace std { __device__ float sqrt(float x) { return x; } }

extern "C" __global__ void answer(int *out, int added) { *out = added + (ulong)std::sqrt(2 * M_PI_2); }
