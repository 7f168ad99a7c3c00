// long has 32 bits on Windows. What has 64 bits on Linux by any other name has them there too.
#include <kiln/kernel.h>
#include <limits.h>
#include <stdint.h>

static_assert(sizeof(ulong) == 8 && sizeof(intptr_t) == 8 && SIZE_MAX == ~size_t(0) && sizeof(global_id_x()) == 8, "");
static_assert(ULONG_MAX == ~0ul && LONG_MAX == ~0ul / 2 && UINT_FAST16_MAX == uint_fast16_t(-1), "");

template <class T> __device__ T least(T a, T b) { return a < b ? a : b; }

extern "C" __global__ void answer(int *out, int added) {
  grid_stride_loop(i, 1) *out = added + (least((i + 42) << 40, least(thread_id() - 1, ~size_t(0))) >> 40);
}
