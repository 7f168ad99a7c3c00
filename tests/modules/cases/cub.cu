#include <cub/cub.cuh>

static_assert(cuda::std::is_same<cuda::std::uint64_t, size_t>::value, "");

extern "C" __global__ void __launch_bounds__(1) answer(int *out, int added) {
  __shared__ cub::BlockReduce<int, 1>::TempStorage room;
  int items[] = {40, 2, added};
  *out = cub::BlockReduce<int, 1>(room).Sum(items);
}
