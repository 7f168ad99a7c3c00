/* Modules, launches and the helpers of <kiln/kernel.h>, in each language that the device takes. */
#include "check.h"

static kiln_context gpu;
static kiln_stream stream;

static const char helpers_source[] =
    "#include <kiln/kernel.h>\n"
    "KERNEL void helpers(GLOBAL unsigned *out, GLOBAL float *total) {\n"
    "  if (global_id_y() == 0 && global_id_z() == 0) grid_stride_loop(i, 100) atomic_add_float(total, (float)i);\n"
    "  if (global_id_x() != 14 || global_id_y() != 3 || global_id_z() != 4) return;\n"
    "  unsigned all[] = {grid_dim_x(), grid_dim_y(), grid_dim_z(), block_dim_x(), block_dim_y(), block_dim_z(),\n"
    "    block_id_x(), block_id_y(), block_id_z(), thread_id_x(), thread_id_y(), thread_id_z(),\n"
    "    (unsigned)thread_id(), block_id(), local_id(), block_size(), grid_size(), (unsigned)sizeof(thread_id())};\n"
    "  for (int i = 0; i < 18; i++) out[i] = all[i];\n"
    "}\n";

static const char mix_source[] =
    "#include \"real.h\"\n"
    "kernel void mix_up(global real *out, global int *none, real a, long b, uchar c, int2 d, local real *spare) {\n"
    "  spare[0] = a + b + c + d.y + ADDED;\n"
    "  out[0] = none ? -1 : spare[0];\n"
    "}\n"
    "kernel void nothing(void) {}\n";

static float first_float(kiln_buffer buffer) {
  float value;
  KILN_MUST(KILN_DOWNLOAD(stream, &value, buffer, 0, 1));
  return value;
}

static void helpers(kiln_language language, const char *const *options) {
  kiln_module module;
  kiln_kernel kernel;
  kiln_buffer out, total;
  unsigned got[18], expected[18] = {5, 2, 3, 4, 2, 3, 3, 1, 1, 2, 1, 1, 14, 3, 2, 4, 5, 8};
  const kiln_module_desc *desc = KILN_MODULE_DESC(.source = helpers_source, .language = language, .options = options);
  KILN_MUST(kiln_module_create(gpu, desc, &module));
  KILN_MUST(kiln_kernel_find(module, "helpers", &kernel));
  KILN_MUST(KILN_ALLOC(gpu, unsigned, 18, &out));
  KILN_MUST(KILN_ALLOC(gpu, float, 1, &total));
  KILN_MUST(kiln_zero(stream, total));
  KILN_MUST(KILN_LAUNCH(stream, kernel, kiln_blocks_3d(5, 2, 3, 4, 2, 3), out, total));
  KILN_MUST(KILN_DOWNLOAD(stream, got, out, 0, 18));
  CHECK(memcmp(got, expected, sizeof got) == 0 && first_float(total) == 4950);
  KILN_MUST(kiln_module_destroy(module));
}

static void descriptions(kiln_module module, kiln_kernel mix) {
  kiln_module_info module_info = {.struct_size = sizeof module_info};
  KILN_MUST(kiln_module_describe(module, &module_info));
  CHECK(module_info.kernel_count == 2 && !module_info.kernels[2]);
  SAME_TEXT(module_info.kernels[0], "mix_up");
  kiln_kernel_info info = {.struct_size = sizeof info};
  KILN_MUST(kiln_kernel_describe(mix, &info));
  CHECK(info.parameter_count == 7 && info.max_block_threads > 0);
  CHECK(info.parameters[0]->kind == KILN_PARAMETER_POINTER && info.parameters[0]->type == KILN_F32);
  CHECK(info.parameters[3]->kind == KILN_PARAMETER_NUMBER && info.parameters[3]->bytes == 8);
  CHECK(info.parameters[5]->kind == KILN_PARAMETER_BYTES && info.parameters[6]->kind == KILN_PARAMETER_SHARED);
  SAME_TEXT(info.parameters[2]->name, "a");
}

static void launches(const kiln_module_desc *desc) {
  kiln_module module;
  kiln_kernel mix, nothing, missing;
  kiln_buffer out;
  KILN_MUST(kiln_module_create(gpu, desc, &module));
  KILN_MUST(kiln_kernel_find(module, "mix_up", &mix));
  KILN_MUST(kiln_kernel_find(module, "nothing", &nothing));
  REFUSED(NOT_FOUND, kiln_kernel_find(module, "missing", &missing));
  KILN_MUST(KILN_ALLOC(gpu, float, 1, &out));
  descriptions(module, mix);

  kiln_arg pair = kiln_arg_bytes((int[]){0, 4000}, 8), spare = kiln_arg_shared(4), null = kiln_arg_null();
  KILN_MUST(KILN_LAUNCH(stream, nothing, kiln_round_up(kiln_threads_2d(3, 3))));
  KILN_MUST(KILN_LAUNCH_WITH(stream, mix, KILN_LAUNCH_DESC(.flags = 0), kiln_threads(1), out, null, 0.5, -1, 200u, pair,
                             spare));
  CHECK(first_float(out) == 54199.5f);
  REFUSED(INVALID_ARGUMENT, KILN_LAUNCH(stream, mix, kiln_threads(1), out, null, 0.5, -1, 256, pair, spare));
  REFUSED(INVALID_ARGUMENT, KILN_LAUNCH(stream, mix, kiln_threads(1), out));

  /* KILN_LAUNCH makes these inline, so programs built for 1.0 have them baked in. */
  kiln_arg baked[] = {
      {1, 0, {{out.id, 0}}}, null, {7, 0, {.f = 1.5}}, {5, 0, {{(uint64_t)-2, 0}}}, {6, 0, {{3, 0}}}, pair, spare};
  KILN_MUST(kiln_launch(stream, mix, kiln_blocks(1, 1), baked, 7));
  CHECK(first_float(out) == 54002.5f);

  kiln_graph graph;
  kiln_stream recorder;
  kiln_arg args[] = {
      kiln_arg_buffer_at(out, 0), null, kiln_arg_float(1), kiln_arg_int(2), kiln_arg_uint(3), pair, spare};
  KILN_MUST(kiln_graph_create(gpu, &graph));
  KILN_MUST(kiln_graph_record(graph, &recorder));
  KILN_MUST(kiln_launch(recorder, mix, kiln_threads_3d(1, 1, 1), args, 7));
  KILN_MUST(kiln_graph_finish(graph));
  KILN_MUST(kiln_module_destroy(module));
  KILN_MUST(kiln_graph_launch(stream, graph));
  CHECK(first_float(out) == 54006);
}

int main(void) {
  gpu = open_device();
  stream = kiln_context_stream(gpu);
  helpers(KILN_LANGUAGE_OPENCL_C, KILN_LIST("-DKERNEL=kernel", "-D", "GLOBAL=global"));
  if (kiln_context_device(gpu)->features & KILN_FEATURE_CUDA_SOURCE)
    helpers(KILN_LANGUAGE_CUDA, KILN_LIST("-DKERNEL=__global__", "-DGLOBAL="));

  const kiln_module_desc *desc =
      KILN_MODULE_DESC(.path = "mix.cl", .source = mix_source, .options = KILN_LIST("-DADDED=50000", "-cl-std=CL1.2"),
                       .headers = KILN_HEADERS({"real.h", "typedef float real;"}), .flags = KILN_MODULE_NO_CACHE);
  launches(desc);
  kiln_bundle *bundle;
  KILN_MUST(kiln_bundle_create(desc, KILN_LIST("opencl"), &bundle));
  launches(KILN_MODULE_DESC(.source = bundle->data, .source_bytes = bundle->bytes));
  kiln_bundle_destroy(bundle);

  kiln_module module;
  REFUSED(COMPILE, kiln_module_create(gpu, KILN_MODULE_DESC(.path = "bad.cl", .source = "\n#error no\n"), &module));
  CHECK(strstr(kiln_error_message(), "bad.cl:2"));
  kiln_cache_info cache = {.struct_size = sizeof cache};
  KILN_MUST(kiln_cache_describe("off", &cache));
  CHECK(!cache.folder && cache.problem);
  KILN_MUST(kiln_cache_clear("off"));
  return kiln_context_destroy(gpu);
}
