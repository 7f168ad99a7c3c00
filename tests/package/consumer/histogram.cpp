// Runs the histogram example's kernel from C++17. Usage: histogram_cxx FILE, beside histogram.cl.
#include <kiln/kiln.h>

#include <array>
#include <fstream>
#include <iostream>
#include <iterator>
#include <vector>

int main(int argc, char **argv) {
  if (argc != 2) return 2;
  std::ifstream file(argv[1], std::ios::binary);
  const std::vector<uint8_t> bytes(std::istreambuf_iterator<char>(file), {});
  std::array<uint32_t, 256> expected{}, got{};
  for (uint8_t byte : bytes) expected[byte]++;

  kiln_module_desc desc{};
  desc.struct_size = sizeof desc;
  desc.path = "histogram.cl";
  kiln_context gpu;
  kiln_module module;
  kiln_kernel kernel;
  kiln_buffer counts, data;
  KILN_MUST(kiln_context_create(nullptr, &gpu));
  KILN_MUST(kiln_module_create(gpu, &desc, &module));
  KILN_MUST(kiln_kernel_find(module, "count_bytes", &kernel));
  KILN_MUST(kiln_buffer_create_array(gpu, KILN_U32, sizeof got[0], got.size(), &counts));
  KILN_MUST(kiln_buffer_create_array(gpu, KILN_U8, 1, bytes.size(), &data));

  const size_t run_bytes = 4096;
  const kiln_stream stream = kiln_context_stream(gpu);
  const kiln_arg args[] = {kiln_arg_buffer(counts), kiln_arg_buffer(data), kiln_arg_uint(bytes.size()),
                           kiln_arg_uint(run_bytes)};
  KILN_MUST(kiln_upload(stream, data, 0, bytes.data(), bytes.size()));
  KILN_MUST(kiln_zero(stream, counts));
  KILN_MUST(kiln_launch(stream, kernel, kiln_blocks(bytes.size() / run_bytes + 1, 1), args, std::size(args)));
  KILN_MUST(kiln_download(stream, got.data(), counts, 0, sizeof got));
  KILN_MUST(kiln_context_destroy(gpu));
  std::cout << bytes.size() << " bytes, counted from C++; the CPU " << (got == expected ? "agrees\n" : "disagrees\n");
  return got != expected;
}
