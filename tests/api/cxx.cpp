// The portable header from C++17, where option structs and arguments are written out without macros.
#include <kiln/kiln.h>

#include <array>
#include <cstdio>
#include <iterator>

int main() {
  kiln_context context;
  if (kiln_context_create(nullptr, &context) != KILN_OK) {
    std::printf("skipped: %s\n", kiln_error_message());
    return 77;
  }

  kiln_module_desc desc{};
  desc.struct_size = sizeof desc;
  desc.source = "kernel void scale(global int *out, int by) { out[get_global_id(0)] = by * get_global_id(0); }";
  kiln_module module;
  kiln_kernel scale;
  KILN_MUST(kiln_module_create(context, &desc, &module));
  KILN_MUST(kiln_kernel_find(module, "scale", &scale));

  std::array<int, 4> got{};
  kiln_buffer out;
  KILN_MUST(kiln_buffer_create_array(context, KILN_I32, sizeof(int), got.size(), &out));
  const kiln_arg args[] = {kiln_arg_buffer(out), kiln_arg_int(7)};
  KILN_MUST(kiln_launch(kiln_context_stream(context), scale, kiln_threads(got.size()), args, std::size(args)));
  KILN_MUST(kiln_download(kiln_context_stream(context), got.data(), out, 0, sizeof got));
  KILN_MUST(kiln_context_destroy(context));
  return got == std::array{0, 7, 14, 21} ? 0 : 1;
}
