// Every public name of <kiln/kiln.hpp>. Compiling and linking this file is the test; tests/cxx runs such calls.
#include <kiln/kiln.hpp>

#include <array>

struct pair {
  float x, y;
};
template <> inline constexpr kiln_type kiln::type_of<pair> = KILN_F32;
static_assert(kiln::type_of<int64_t> == KILN_I64 && kiln::type_of<__nv_bfloat16> == KILN_BF16);

void use_system() {
  const kiln::range scope("all");
  const kiln_device &device = kiln::find_device("cuda");
  kiln::backends();
  kiln::devices();
  kiln::attribute(device, 1, 0);
  kiln::string_attribute(device, 1);
  kiln::string_attribute(*kiln::platforms()[0], 1);
  kiln::native(device);
  kiln::driver_version(device);
  kiln::toolkit_version();
  kiln::cache_info();
  kiln::clear_cache("folder");
}

uint64_t use_contexts(kiln::context &gpu) {
  gpu = kiln::context();
  gpu = kiln::context("opencl");
  gpu = kiln::context(kiln_context_desc{});
  gpu = kiln::context::wrap("cuda", gpu.native());
  gpu = kiln::context(kiln::adopt, gpu.release());
  gpu.sync();
  gpu.reset();
  gpu.set_pool_limit(1);
  gpu.trim_pool();
  gpu.start_profiler();
  gpu.stop_profiler();
  const kiln::memory_info memory = gpu.memory();
  return gpu ? memory.total_bytes - memory.free_bytes + gpu.pool_info().used_bytes : gpu.handle().id;
}

void use_buffers(const kiln::context &gpu, kiln::stream_ref stream, std::vector<float> &host) {
  const kiln::buffer copied(gpu, host);
  const kiln::buffer<float> listed(gpu, {1, 2}), counted(gpu, 2, KILN_MEMORY_HOST, "label");
  const auto pinned = kiln::buffer<float>::pin(gpu, counted.host(), counted.size());
  const auto wrapped = kiln::buffer<float>::wrap(gpu, listed.native(stream), listed.info().bytes / 4);
  const kiln::buffer<int> count = listed.view<int>(0, 1);
  stream.upload(copied, host);
  stream.upload(copied, host.data(), 1, 1);
  stream.download(host, copied);
  stream.download(host.data(), copied, 1, 1);
  host = stream.download(copied);
  stream.copy(pinned, wrapped);
  stream.copy(pinned, 0, wrapped, 1, 1);
  stream.copy_between(pinned, stream, wrapped);
  stream.fill(copied, 1.0f);
  stream.fill(copied, 0, 1, 1.0f);
  stream.zero(copied);

  const kiln::pitched_size size{4, 2, 1};
  stream.upload(copied, {}, host.data(), {}, size);
  stream.download(host.data(), {}, copied, {}, size);
  stream.copy(copied, {}, listed, {}, size);

  kiln::reduce(stream, count, copied);
  kiln::scan(stream, copied, copied, kiln_fold_desc{});
  kiln::select(stream, listed, count, copied, kiln_select_desc{});
  kiln::sort(stream, copied, kiln_sort_desc{});
}

uint64_t use_images(const kiln::context &gpu, kiln::stream_ref stream, kiln_buffer buffer, const kiln_region *region) {
  std::array<float, 4> pixel{};
  const kiln::image flat(gpu, 1, 1, KILN_PIXEL_F32, KILN_CHANNELS_RGBA), described(gpu, kiln_image_desc{});
  const kiln::image wrapped = kiln::image::wrap(gpu, flat.native(stream), kiln_image_desc{});
  stream.upload(flat, pixel);
  stream.upload(flat, region, pixel.data(), kiln_layout{});
  stream.download(pixel, flat);
  stream.download(pixel.data(), kiln_layout{}, flat, region);
  stream.copy(described, wrapped, region, region);
  stream.copy(flat, buffer, region, kiln_layout{});
  stream.copy(buffer, flat, region, kiln_layout{});
  stream.fill(flat, pixel, region);
  return flat.info().width;
}

void use_modules(const kiln::context &gpu, kiln::stream_ref stream, const kiln::image &image) {
  const kiln::bundle bundle(kiln_module_desc{}, {"sm_90"});
  kiln::module made(gpu, bundle.bytes());
  made = kiln::module(gpu, bundle.log(), {"-DN=1"}, {"scale<float>"});
  made = kiln::module(gpu, kiln_module_desc{});
  made = kiln::module::from_file(gpu, "a.cu", {"-DN=1"}, {"scale<float>"});
  made = kiln::module::link(gpu, {kiln_module_desc{}});
  const kiln::buffer<int> table = made.global<int>("table");
  const kiln::kernel kernel = made.kernel(made.info().kernels[0]);
  kernel.set_cache_preference(KILN_PREFER_L1);
  kernel.occupancy(kernel.info().max_block_threads, 0);
  kernel.native();
  made.native();
  stream.launch(kernel, kiln_threads(1), table, table.at(1), nullptr, 1, true, 2.5, KILN_SUM, pair{}, kiln::arg(1));
  stream.launch_with(kernel, kiln_launch_desc{}, kiln_threads(1), image, kiln::sampler(0), kiln::shared<int>(4));
}

double use_streams(const kiln::context &gpu, kiln_buffer buffer) {
  const kiln::stream stream(gpu, kiln_stream_desc{}), wrapped = kiln::stream::wrap(gpu, gpu.stream().native());
  const kiln::event done(gpu);
  const kiln::graph graph(gpu);
  auto work = [](void *, void *const *) {};
  auto failing_work = [](void *, void *const *) { return KILN_ERROR_DRIVER; };
  graph.record([&](kiln::stream_ref recorder) { recorder.add_native(work, {buffer}); });
  stream.launch(graph);
  stream.add_native(failing_work, &buffer, 1);
  stream.add_callback([](kiln_status) {});
  stream.record(done);
  wrapped.wait(done);
  stream.sync();
  done.sync();
  return stream.is_done() && done.is_done() && done.native() ? done.seconds_since(done) : 0;
}

int main() {
  try {
    kiln::check(kiln_stream_sync(kiln::stream_ref()));
  } catch (const kiln::error &error) {
    return error.status() != KILN_ERROR_INVALID_HANDLE || error.native() || !*error.what();
  }
  return 1;
}
