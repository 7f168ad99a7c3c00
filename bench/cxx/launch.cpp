// What a launch costs the calling thread through <kiln/kiln.hpp>, beside KILN_LAUNCH.
// With no threads the driver isn't called, which shows Kiln's own part.
#include <kiln/kiln.hpp>

#include <algorithm>
#include <chrono>
#include <cstdio>

#include "launch_from_c.h"

namespace {

constexpr int launches = 200, turns = 301;

template <class Function> double nanoseconds_each(kiln::stream_ref stream, Function queue) {
  stream.sync();
  const auto start = std::chrono::steady_clock::now();
  queue();
  return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count() / launches;
}

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

} // namespace

int main() try {
  const kiln::context gpu;
  const kiln::module module(
      gpu, "kernel void k(global float *y, global const float *x, float a, int n) { *y = a * *x + n; }");
  const kiln::kernel kernel = module.kernel("k");
  const kiln::buffer<float> x(gpu, {1}), y(gpu, {1});
  const kiln::stream_ref stream = gpu.stream();
  for (uint64_t threads : {1, 0}) {
    std::vector<double> c, cxx;
    for (int turn = 0; turn < turns; turn++) {
      c.push_back(nanoseconds_each(stream, [&] { launch_from_c(stream, kernel, threads, y, x, launches); }));
      cxx.push_back(nanoseconds_each(stream, [&] {
        for (int i = 0; i < launches; i++) stream.launch(kernel, kiln_threads(threads), y, x, 2.0, i);
      }));
    }
    std::printf("%s on %s: C %.0f ns, C++ %.0f ns\n", threads ? "a launch" : "no threads", gpu.device().name, median(c),
                median(cxx));
  }
} catch (const std::exception &error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
