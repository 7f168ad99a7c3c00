/* OpenCL C through the public API, on every device. */
#include <math.h>
#include <stdio.h>

#include "cases.h"
#include "harness.h"
#include "printing.h"

static bool runs_right(const char *path) {
  static struct notes notes;
  return run_case(rig.context, path, &notes) && notes_are_right(path, &notes);
}

/* The cases hold the translation to clang's reading of the language, for which PoCL stands. A GPU vendor's own compiler
 * differs in such corners, and Kiln has no part in that. */
static bool is_translation_or_reference(void) { return rig.cuda || !rig.gpu; }

TEST(every_case) {
  require(is_translation_or_reference());
  for_each_case(PORTABLE_CASES, runs_right);
}

TEST(opencl_c_2_and_half) {
  require(is_translation_or_reference() && device_has_extension("cl_khr_fp16") &&
          device_has_extension("cl_khr_subgroup_ballot"));
  for_each_case(VERSION_2_CASES, runs_right);
}

TEST(what_only_the_translation_promises) {
  require(rig.cuda);
  for_each_case(NVIDIA_CASES, runs_right);
}

TEST(a_prime_number_of_threads) {
  enum { COUNT = 10007 };
  kiln_kernel mark =
      make_kernel("kernel void mark(global int *x) { x[get_global_id(0)] += get_global_size(0); }", "mark");
  kiln_buffer cells = make_zeros(2 * sizeof(int[COUNT]));
  assert_ok(KILN_LAUNCH(rig.stream, mark, kiln_threads(COUNT), cells));
  const int *got = contents(cells, 2 * sizeof(int[COUNT]));
  for (int i = 0; i < 2 * COUNT; i++) assert_int_equal(got[i], i < COUNT ? COUNT : 0);
}

/* NVVM would add the constant to the address, after the rest of the index has overflowed. */
TEST(a_large_constant_may_go_into_an_index) {
  require(rig.cuda);
  static const char *const columns[] = {
      "high + low - 2147483646u", "(ulong)(high + low) - 2147483646ul",
      "high + low + 2147483650u", "high + low - start",
      "high + low - fixed",       "less(high + low, 2147483646)",
      "high + low - origin()",
  };
  static const int numbers[] = {0, 10, 20, 30, 40, 50, 60, 70}, expected[8] = {[2] = 70 + 40};
  kiln_buffer in = make_buffer_of(numbers, sizeof numbers);
  for (size_t i = 0; i < LENGTH(columns); i++) {
    char source[512];
    snprintf(source, sizeof source,
             "int less(uint from, uint amount) { return from - amount; }"
             "uint origin(void) { return 2147483646; }"
             "kernel void pick(global int *out, global const int *in, uint high, uint low) {"
             "  uint start = 2147483646;"
             "  const ulong fixed = 2147483646;"
             "  int x = %s, y = get_global_id(1), i = y * 160 + x;"
             "  if (x < 160) out[i] = in[i + 5] + in[i + 2];"
             "}",
             columns[i]);
    kiln_buffer out = make_zeros(sizeof expected);
    assert_ok(KILN_LAUNCH(rig.stream, make_kernel(source, "pick"), kiln_threads(1), out, in, 2147483000, 648));
    assert_holds(out, expected, sizeof expected);
  }
}

/* Each round adds its number. The loops are unrolled with a remainder, which NVVM would leave out. */
static void check_rounds(kiln_language language, const char *heading, const char *thread) {
  static const struct { int first, end, copies; } loops[] = {{3, 14, 4}, {1, 8, 2}, {1, 14, 3}, {2, 21, 4}};
  kiln_buffer zeros = make_zeros(sizeof(int64_t[21 * 257]));
  for (size_t i = 0; i < LENGTH(loops); i++) {
    char source[512];
    snprintf(source, sizeof source,
             "%s { int id = %s;\n"
             "#pragma unroll %d\n"
             "  for (int k = %d; k < %d; k++)"
             "    if (8 * id + k < limit && zeros[k * 257 + id] == 0) sums[id] += k;"
             "}",
             heading, thread, loops[i].copies, loops[i].first, loops[i].end);
    kiln_kernel add = make_kernel_from(KILN_MODULE_DESC(.source = source, .language = language), "add");
    kiln_buffer sum = make_zeros(sizeof(int64_t));
    assert_ok(KILN_LAUNCH(rig.stream, add, kiln_threads(1), sum, zeros, 100));
    int64_t expected = (loops[i].first + loops[i].end - 1) * (loops[i].end - loops[i].first) / 2;
    assert_holds(sum, &expected, sizeof expected);
  }
}

TEST(an_unrolled_loop_runs_every_round) {
  require(rig.cuda);
  check_rounds(KILN_LANGUAGE_OPENCL_C, "kernel void add(global long *sums, global long *zeros, int limit)",
               "get_local_id(0)");
  check_rounds(KILN_LANGUAGE_CUDA, "__global__ void add(long long *sums, long long *zeros, int limit)", "threadIdx.x");
}

TEST(global_offsets) {
  enum { WIDTH = 37, HEIGHT = 3 };
  const bool is_narrow = !rig.cuda && strstr(rig.device->name, "NVIDIA");
  const uint64_t left = is_narrow ? GIB(2) - WIDTH : GIB(8) + 5, top = is_narrow ? GIB(2) - HEIGHT : GIB(4) - 1;
  kiln_kernel place = make_kernel("ulong2 id(void) { return (ulong2)(get_global_id(0), get_global_id(1)); }"
                                  "kernel void place(global ulong2 *out) {"
                                  "  ulong2 at = id() - (ulong2)(get_global_offset(0), get_global_offset(1));"
                                  "  out[at.y * get_global_size(0) + at.x] = id() + get_global_offset(2);"
                                  "}",
                                  "place");
  uint64_t expected[HEIGHT + 1][WIDTH][2] = {0};
  for (int y = 0; y < HEIGHT; y++)
    for (int x = 0; x < WIDTH; x++) expected[y][x][0] = left + x, expected[y][x][1] = top + y;
  kiln_buffer out = make_zeros(sizeof expected);
  assert_ok(kiln_launch_with(rig.stream, place, KILN_LAUNCH_DESC(.offset = {left, top}), kiln_threads_2d(WIDTH, HEIGHT),
                             (kiln_arg[]){kiln_arg_buffer(out)}, 1));
  assert_holds(out, expected, sizeof expected);
  if (is_narrow)
    assert_fails(kiln_launch_with(rig.stream, place, KILN_LAUNCH_DESC(.offset = {left + 1}), kiln_threads(WIDTH),
                                  (kiln_arg[]){kiln_arg_buffer(out)}, 1),
                 KILN_ERROR_OUT_OF_RANGE, "pass the offset as an argument");
}

TEST(linked_functions_see_global_offsets) {
  require(device_has(KILN_FEATURE_LINKING));
  const kiln_module_desc *inputs[] = {
      KILN_MODULE_DESC(.path = "far.cl", .source = "ulong id(int axis) { return get_global_id(axis); }"),
      KILN_MODULE_DESC(.path = "near.cl", .source = "ulong id(int axis); kernel void run(global ulong2 *out) {"
                                                    "  out[id(0) - get_global_offset(0)] = (ulong2)(id(0), id(1));"
                                                    "}"),
  };
  kiln_module module;
  kiln_kernel kernel;
  assert_ok(kiln_module_link(rig.context, inputs, 2, &module));
  assert_ok(kiln_kernel_find(module, "run", &kernel));
  const uint64_t offsets[][2] = {{0, 0}, {1000, 7}};
  for (size_t i = 0; i < LENGTH(offsets); i++) {
    const uint64_t x = offsets[i][0], y = offsets[i][1], expected[] = {x, y, x + 1, y, x + 2, y};
    kiln_buffer out = make_zeros(sizeof expected);
    assert_ok(kiln_launch_with(rig.stream, kernel, KILN_LAUNCH_DESC(.offset = {x, y}), kiln_threads_2d(3, 1),
                               (kiln_arg[]){kiln_arg_buffer(out)}, 1));
    assert_holds(out, expected, sizeof expected);
  }
}

TEST(local_parameters_beyond_48_kib) {
  require(rig.device->max_shared_bytes >= KIB(96));
  kiln_kernel kernel = make_kernel("kernel void ends(global int *out, local int *a, local int *b) {"
                                   "  local int fixed[64]; int i = get_local_id(0);"
                                   "  fixed[i] = i; a[10239 - i] = 100 * i; b[10239 - i] = 10000 * i;"
                                   "  barrier(CLK_LOCAL_MEM_FENCE);"
                                   "  out[i] = fixed[63 - i] + a[10176 + i] + b[10176 + i];"
                                   "}",
                                   "ends");
  kiln_buffer out = make_zeros(sizeof(int[64]));
  assert_ok(
      KILN_LAUNCH(rig.stream, kernel, kiln_blocks(1, 64), out, kiln_arg_shared(KIB(40)), kiln_arg_shared(KIB(40))));
  const int *got = contents(out, sizeof(int[64]));
  for (int i = 0; i < 64; i++) assert_int_equal(got[i], (63 - i) * 10101);
}

TEST(structs_and_vectors_as_arguments) {
  struct {
    char tag;
    _Alignas(16) float weights[4];
  } settings = {3, {1, 2, 4, 8}};
  int64_t wide[16] = {[15] = 100};
  kiln_kernel kernel = make_kernel("typedef struct { char tag; float4 weights; } settings;"
                                   "kernel void and(global int *out, char c, settings s, short3 v, long16 wide) {"
                                   "  *out = c + s.tag * s.weights.w + v.z + wide.sf;"
                                   "}",
                                   "and");
  kiln_buffer out = make_zeros(sizeof(int));
  assert_ok(KILN_LAUNCH(rig.stream, kernel, kiln_threads(1), out, -1, kiln_arg_bytes(&settings, sizeof settings),
                        kiln_arg_bytes((short[4]){0, 0, 1000}, 8), kiln_arg_bytes(wide, sizeof wide)));
  assert_holds(out, &(int){1123}, sizeof(int));
}

/* A kernel that starts early must not read before the one ahead of it has written. Large grids don't start early,
 * unless a graph was first recorded with small ones. */
TEST(each_kernel_sees_the_one_before) {
  enum { THREADS = 32, STEPS = 50 };
  kiln_kernel next =
      make_kernel("kernel void next(global int *restrict to, global const int *restrict from, int delay) {"
                  "  if (get_group_id(0)) return;"
                  "  int i = get_local_id(0), value = from[0] + from[i];"
                  "  for (uint k = 0, x = i; k < delay; k++) value += (x = x * x + x) == delay + 1;"
                  "  to[i] = value / 2 + 1;"
                  "}",
                  "next");
  kiln_buffer sides[] = {make_zeros(sizeof(int[THREADS])), make_zeros(sizeof(int[THREADS]))};
  kiln_graph graph;
  assert_ok(kiln_graph_create(rig.context, &graph));
  for (int round = 0; round < 4; round++) {
    kiln_stream stream = rig.stream;
    if (round >= 2) assert_ok(kiln_graph_record(graph, &stream));
    for (int step = 0; step < STEPS; step++) {
      kiln_grid grid = kiln_blocks(round & step & 1 ? 1000 : 1, THREADS);
      assert_ok(KILN_LAUNCH(stream, next, grid, sides[~step & 1], sides[step & 1], 5000));
    }
    if (round >= 2) {
      assert_ok(kiln_graph_finish(graph));
      assert_ok(kiln_graph_launch(rig.stream, graph));
    }
    const int *got = contents(sides[0], sizeof(int[THREADS]));
    for (int i = 0; i < THREADS; i++) assert_int_equal(got[i], (round + 1) * STEPS);
  }
}

static float evaluate(const char *source, const char *option, float x, float y) {
  kiln_kernel kernel =
      make_kernel_from(KILN_MODULE_DESC(.path = "k.cl", .source = source, .options = KILN_LIST(option)), "run");
  kiln_buffer out = make_zeros(sizeof(float));
  assert_ok(KILN_LAUNCH(rig.stream, kernel, kiln_threads(1), out, x, y));
  return *(float *)contents(out, sizeof(float));
}
#define GIVING(expression) "kernel void run(global float *out, float x, float y) { *out = " expression "; }"

TEST(floating_point_options) {
  assert_true(evaluate(GIVING("sizeof(1.0)"), "-cl-single-precision-constant", 0, 0) == 4);
  assert_true(evaluate(GIVING("x / y"), "-cl-fp32-correctly-rounded-divide-sqrt", 5, 3) == 5.0f / 3);
  assert_true(evaluate(GIVING("x * y"), "-w", 0x1p-100f, 0x1p-40f) == 0x1p-140f);
  if (rig.cuda) assert_true(evaluate(GIVING("x * y"), "-cl-denorms-are-zero", 0x1p-100f, 0x1p-40f) == 0);
  assert_float_equal(evaluate(GIVING("exp(x) + pow(y, 3.0f)"), "-cl-fast-relaxed-math", 0, -2), -7, 1e-4);
  const char *unfused = "#pragma OPENCL FP_CONTRACT OFF\n" GIVING("x * x - y");
  assert_true(evaluate(unfused, "-w", 1 + 0x1p-13f, 1 + 0x1p-12f) == 0);
}

TEST(division_and_roots_are_correctly_rounded) {
  enum { COUNT = 1000 };
  require(rig.cuda || !rig.gpu || strstr(rig.device->name, "NVIDIA")); /* others may be unable to */
  kiln_kernel kernel = make_kernel("kernel void run(global float4 *out, float one) {"
                                   "  float x = get_global_id(0) + 1;"
                                   "  out[get_global_id(0)] = (float4)(x / (x * one), (float2)(7, 1) / x, sqrt(x));"
                                   "}",
                                   "run");
  float expected[COUNT][4];
  for (int i = 0; i < COUNT; i++) {
    float x = (float)i + 1;
    memcpy(expected[i], (float[]){1, 7 / x, 1 / x, sqrtf(x)}, sizeof *expected);
  }
  kiln_buffer out = make_zeros(sizeof expected);
  assert_ok(KILN_LAUNCH(rig.stream, kernel, kiln_threads(COUNT), out, 1.0f));
  assert_holds(out, expected, sizeof expected);
  assert_float_equal(evaluate(GIVING("x / y"), "-cl-fp32-relaxed-divide-sqrt", 5, 3), 5.0f / 3, 1e-6);
}

/* An image among its parameters makes Kiln choose the products that are fused. x * x is 1 + 2^-12 + 2^-26. */
TEST(products_are_fused_within_expressions) {
  require(rig.cuda);
#define BESIDE_AN_IMAGE(expression) "kernel void other(image2d_t unused) {}" GIVING(expression)
  static const struct {
    const char *source;
    float expected;
  } rows[] = {
      {BESIDE_AN_IMAGE("x * x - y"), 0x1p-26f},     {BESIDE_AN_IMAGE("(y - (float2)(x) * x).y"), -0x1p-26f},
      {BESIDE_AN_IMAGE("(y -= x * x)"), -0x1p-26f}, {BESIDE_AN_IMAGE("x * x - (double)y"), 0},
      {BESIDE_AN_IMAGE("(x *= x, x - y)"), 0},
  };
  for (size_t i = 0; i < LENGTH(rows); i++)
    assert_true(evaluate(rows[i].source, "-w", 1 + 0x1p-13f, 1 + 0x1p-12f) == rows[i].expected);
}

TEST(a_missing_extension_is_a_warning) {
  require(is_translation_or_reference());
  const char *source = "#pragma OPENCL EXTENSION cl_none_such : enable\nkernel void run() {}";
  kiln_module module;
  assert_fails(kiln_module_create(rig.context,
                                  KILN_MODULE_DESC(.path = "k.cl", .source = source, .options = KILN_LIST("-Werror")),
                                  &module),
               KILN_ERROR_COMPILE, "cl_none_such");
  make_kernel_from(KILN_MODULE_DESC(.path = "k.cl", .source = source), "run");
}

TEST(printing) {
  require(rig.cuda); /* other devices have their vendor's printf */
  const outcome *child = run_role("print", NULL);
  assert_string_equal(child->output, printing_output);
  assert_int_equal(child->status, 0);
}

/* <kiln/kernel.h> */

static const char helpers_source[] =
    "#include <kiln/kernel.h>\n"
    "#ifdef __OPENCL_VERSION__\n"
    "#define KERNEL kernel\n#define GLOBAL global\n#define SHARED local\n#define SYNC() barrier(CLK_LOCAL_MEM_FENCE)\n"
    "#else\n"
    "#define KERNEL extern \"C\" __global__\n#define GLOBAL\n#define SHARED __shared__\n#define SYNC() "
    "__syncthreads()\n"
    "#endif\n"
    "KERNEL void indices(GLOBAL int *out) {\n"
    "  if (global_id_x() != 9 || global_id_y() != 14 || global_id_z() != 7) return;\n"
    "  int thread_id = thread_id();\n"
    "  unsigned long all[] = {grid_dim_x(), grid_dim_y(), grid_dim_z(), block_dim_x(), block_dim_y(), block_dim_z(),\n"
    "    block_id_x(), block_id_y(), block_id_z(), thread_id_x(), thread_id_y(), thread_id_z(), block_id(),\n"
    "    local_id(), block_size(), grid_size(), sizeof thread_id(), sizeof global_id_z()};\n"
    "  for (int i = 0; i < 18; i++) out[i] = all[i];\n"
    "  out[18] = thread_id;\n"
    "}\n"
    "KERNEL void sums(GLOBAL float *out, int n) {\n"
    "  SHARED float block_sum;\n"
    "  if (local_id() == 0) block_sum = 0;\n"
    "  SYNC();\n"
    "  grid_stride_loop(i, n) atomic_add_float_shared(&block_sum, i);\n"
    "  SYNC();\n"
    "  if (local_id() == 0) atomic_add_float(out, block_sum);\n"
    "  atomic_add_float(out + 2, atomic_add_float(out + 1, 1));\n"
    "  atomic_add_float(out + 3, local_id() % 2 * 0x1p-140f);\n"
    "}\n";

static void check_helpers(const char *path) {
  const kiln_module_desc *desc = KILN_MODULE_DESC(.path = path, .source = helpers_source);
  const int indices[] = {3, 5, 6, 4, 3, 2, 2, 4, 3, 1, 2, 1, 2, 1, 4, 3, 8, 8, 9};
  kiln_buffer out = make_zeros(sizeof indices);
  assert_ok(KILN_LAUNCH(rig.stream, make_kernel_from(desc, "indices"), kiln_blocks_3d(3, 5, 6, 4, 3, 2), out));
  assert_holds(out, indices, sizeof indices);

  const float sums[] = {999 * 500, 96, 95 * 48, 48 * 0x1p-140f}; /* the third adds up the old values, 0 to 95 */
  out = make_zeros(sizeof sums);
  assert_ok(KILN_LAUNCH(rig.stream, make_kernel_from(desc, "sums"), kiln_blocks(3, 32), out, 1000));
  assert_holds(out, sums, sizeof sums);
}

TEST(helpers_in_opencl_c) { check_helpers("helpers.cl"); }

TEST(helpers_in_cuda) {
  require(device_has(KILN_FEATURE_CUDA_SOURCE));
  check_helpers("helpers.cu");
}

/* The expected values never come from Kiln's own translation. */
static bool record(const char *path) {
  static struct notes notes;
  kiln_context cpu;
  assert_ok(kiln_context_create(KILN_CONTEXT_DESC(.device = "cpu"), &cpu));
  bool recorded = run_case(cpu, path, &notes) && record_notes(path, &notes);
  assert_ok(kiln_context_destroy(cpu));
  return recorded;
}

int main(int argc, char **argv) {
  if (argc == 2 && strcmp(argv[1], "record") == 0) {
    for_each_case(PORTABLE_CASES, record);
    return 0;
  }
  if (is_role(argc, argv, "print")) {
    assert_ok(KILN_LAUNCH(rig.stream, make_kernel(printing_source, "run"), kiln_threads(1), 7));
    assert_ok(kiln_stream_sync(rig.stream));
    return 0;
  }
  return RUN_ON_DEVICES(
      argc, argv, DEVICE_TEST(every_case), DEVICE_TEST(opencl_c_2_and_half),
      DEVICE_TEST(what_only_the_translation_promises), DEVICE_TEST(global_offsets),
      DEVICE_TEST(a_large_constant_may_go_into_an_index), DEVICE_TEST(an_unrolled_loop_runs_every_round),
      DEVICE_TEST(linked_functions_see_global_offsets), DEVICE_TEST(a_prime_number_of_threads),
      DEVICE_TEST(local_parameters_beyond_48_kib), DEVICE_TEST(structs_and_vectors_as_arguments),
      DEVICE_TEST(each_kernel_sees_the_one_before), DEVICE_TEST(floating_point_options),
      DEVICE_TEST(a_missing_extension_is_a_warning), DEVICE_TEST(division_and_roots_are_correctly_rounded),
      DEVICE_TEST(products_are_fused_within_expressions), DEVICE_TEST(printing), DEVICE_TEST(helpers_in_opencl_c),
      DEVICE_TEST(helpers_in_cuda));
}
