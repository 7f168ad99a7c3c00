// The C++ headers, which need the toolkit's libcu++.
#include <cuda/std/cstdint>

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <limits>
#include <tuple>
#include <type_traits>
#include <utility>

static_assert(std::is_same_v<std::uint64_t, std::size_t> && std::is_same_v<cuda::std::int64_t, std::ptrdiff_t>);
static_assert(std::is_same_v<decltype(INT64_MAX), int64_t> && std::numeric_limits<float>::max() == FLT_MAX);

extern "C" __global__ void answer(int *out, int added) {
  std::array<int, 3> items = {5, 30, 7};
  std::swap(items[0], items[2]);
  auto [first, second] = std::make_pair(std::move(items[0]), std::get<1>(std::make_tuple(0, 2)));
  *out = added + first + second + *std::max_element(items.begin(), items.end()) + std::min(std::sqrt(9.0f), 4.0f);
}
