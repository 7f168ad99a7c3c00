/* KILN_CHECK on each kind of memory, module and launch, and what each device makes of `assert` and -g. */
#include <stdio.h>

#include "harness.h"

enum { COUNT = 64, BYTES = COUNT * sizeof(float) };

#define SHIFT_BODY "y[get_global_id(0) + by] = 1;"
static const char shift_cl[] = "kernel void shift(global float *y, int by) { " SHIFT_BODY " }";
static const char shift_cu[] = "extern \"C\" __global__ void shift(float *y, int by) { y[int(threadIdx.x) + by] = 1; }";

static kiln_buffer view_of(kiln_buffer whole, uint64_t offset) {
  kiln_buffer view;
  assert_ok(kiln_buffer_view(whole, offset, KILN_BUFFER_DESC(.bytes = BYTES, .label = "row"), &view));
  return view;
}

static kiln_status shift_by(kiln_kernel shift, kiln_buffer y, int by) {
  return KILN_LAUNCH(rig.stream, shift, kiln_blocks(1, COUNT), y, by);
}

static void assert_checked(kiln_kernel shift, kiln_buffer y) {
  assert_ok(shift_by(shift, y, 0));
  assert_fails(shift_by(shift, y, 1), KILN_ERROR_OUT_OF_RANGE, "shift writes y[64], past the end of");
}

/* ---- Memory ---- */

TEST(a_write_past_a_view_is_not_made) {
  require(rig.cuda);
  kiln_buffer whole = make_zeros(KIB(8));
  assert_checked(make_kernel(shift_cl, "shift"), view_of(whole, KIB(4)));
  assert_contains(kiln_error_message(), "buffer \"row\" (64 floats), in work-item (63)");
  assert_true(((const float *)contents(whole, KIB(8)))[KIB(1) + COUNT] == 0);
}

TEST(guard_bands_cover_views) {
  kiln_kernel shift = make_kernel(rig.cuda ? shift_cu : shift_cl, "shift");
  kiln_buffer row = view_of(make_zeros(KIB(8)), KIB(4));
  assert_ok(shift_by(shift, row, 0));
  assert_fails(shift_by(shift, row, 2), KILN_ERROR_OUT_OF_RANGE, "wrote up to 8 bytes past the end of buffer \"row\"");
  assert_fails(shift_by(shift, row, -1), KILN_ERROR_OUT_OF_RANGE, "wrote up to 4 bytes before the start of");
  assert_fails(shift_by(shift, make_zeros(BYTES), 1), KILN_ERROR_OUT_OF_RANGE, "wrote up to 4 bytes past the end of");
}

TEST(views_side_by_side_may_both_be_written) {
  kiln_kernel both = make_kernel(rig.cuda ? "extern \"C\" __global__ void both(float *a, float *b) { *a = *b = 1; }"
                                          : "kernel void both(global float *a, global float *b) { *a = *b = 1; }",
                                 "both");
  kiln_buffer whole = make_zeros(KIB(8));
  uint64_t gap = rig.device->offset_alignment > BYTES ? rig.device->offset_alignment : BYTES;
  assert_ok(KILN_LAUNCH(rig.stream, both, kiln_threads(1), view_of(whole, 0), view_of(whole, gap)));
}

TEST(a_write_into_the_input_beside_a_view_is_seen) {
  kiln_kernel next =
      make_kernel(rig.cuda ? "extern \"C\" __global__ void next(float *y, const float *x) { y[64] = *x + 1; }"
                           : "kernel void next(global float *y, global const float *x) { y[64] = *x + 1; }",
                  "next");
  require(BYTES % rig.device->offset_alignment == 0);
  kiln_buffer whole = make_zeros(KIB(8));
  assert_fails(KILN_LAUNCH(rig.stream, next, kiln_threads(1), view_of(whole, 0), view_of(whole, BYTES)),
               KILN_ERROR_OUT_OF_RANGE, "wrote up to 4 bytes past the end");
}

TEST(host_and_wrapped_memory_count_at_their_own_size) {
  require(rig.cuda);
  kiln_kernel shift = make_kernel(shift_cl, "shift");
  assert_checked(shift, make_buffer(KILN_MEMORY_HOST, BYTES));
  kiln_buffer tensor;
  void *address;
  assert_ok(kiln_buffer_native(make_zeros(KIB(8)), rig.stream, &address));
  assert_ok(kiln_buffer_wrap(rig.context, address, KILN_BUFFER_DESC(.bytes = BYTES), &tensor));
  assert_checked(shift, tensor);
}

TEST(an_offset_argument_may_look_back) {
  require(rig.cuda);
  kiln_kernel shift = make_kernel(shift_cl, "shift");
  kiln_arg middle = kiln_arg_buffer_at(make_zeros(2 * BYTES), BYTES);
  assert_ok(KILN_LAUNCH(rig.stream, shift, kiln_threads(COUNT), middle, -COUNT));
  assert_fails(KILN_LAUNCH(rig.stream, shift, kiln_threads(COUNT), middle, 1), KILN_ERROR_OUT_OF_RANGE,
               "writes y[64], which is element 128, past the end");
}

/* ---- Modules ---- */

TEST(lazy_modules) {
  require(rig.cuda);
  assert_checked(make_kernel_from(KILN_MODULE_DESC(.source = shift_cl, .flags = KILN_MODULE_LAZY), "shift"),
                 make_zeros(BYTES));
}

/* Its asm has the module compiled at once, which without checks would be for the likeliest format. */
TEST(lazy_modules_with_images_and_asm) {
  require(rig.cuda);
  const char *source = "kernel void paint(write_only image2d_t to) {"
                       "  asm volatile(\"membar.gl;\");"
                       "  write_imagef(to, (int2)(get_global_id(0), 0), 1);"
                       "}";
  kiln_kernel paint = make_kernel_from(KILN_MODULE_DESC(.source = source, .flags = KILN_MODULE_LAZY), "paint");
  kiln_image image;
  assert_ok(kiln_image_create(rig.context, KILN_IMAGE_DESC(.width = 2, .height = 1), &image));
  assert_ok(KILN_LAUNCH(rig.stream, paint, kiln_threads(2), image));
  assert_fails(KILN_LAUNCH(rig.stream, paint, kiln_threads(3), image), KILN_ERROR_OUT_OF_RANGE, "outside");
}

TEST(linked_modules) {
  require(rig.cuda);
  const kiln_module_desc *inputs[] = {
      KILN_MODULE_DESC(.path = "put.cl", .source = "\nvoid put(float *y, int by) { " SHIFT_BODY " }"),
      KILN_MODULE_DESC(.path = "shift.cl", .source = "void put(float *y, int by);"
                                                     "kernel void shift(global float *y, int by) { put(y, by); }"
                                                     "kernel void own(global float *y, int by) {"
                                                     "  float few[8]; put(few, by); *y = few[0];"
                                                     "}"),
  };
  kiln_module module;
  kiln_kernel shift, own;
  assert_ok(kiln_module_link(rig.context, inputs, LENGTH(inputs), &module));
  assert_ok(kiln_kernel_find(module, "shift", &shift));
  assert_ok(kiln_kernel_find(module, "own", &own));
  assert_checked(shift, make_zeros(BYTES));
  assert_contains(kiln_error_message(), "put.cl:2: ");
  assert_fails(shift_by(own, make_zeros(BYTES), 0), KILN_ERROR_OUT_OF_RANGE,
               "y[8], past the end of private array \"few\"");
}

TEST(lanes_meet_across_linked_modules) {
  require(rig.cuda);
  const kiln_module_desc *inputs[] = {
      KILN_MODULE_DESC(.source = "int count(global int *y) {"
                                 "  int l = get_local_id(0);"
                                 "  if (l & 1) atomic_xchg(y + l, 1);"
                                 "  return sub_group_non_uniform_reduce_add(1);"
                                 "}"),
      KILN_MODULE_DESC(.source = "int count(global int *y);"
                                 "kernel void tally(global int *y) {"
                                 "  int l = get_local_id(0), some = l < 12 ? count(y) : 0;"
                                 "  int all = sub_group_non_uniform_reduce_add(1);"
                                 "  y[l] = 10000 * some + 100 * all + count(y);"
                                 "}"),
  };
  kiln_module module;
  kiln_kernel tally;
  assert_ok(kiln_module_link(rig.context, inputs, LENGTH(inputs), &module));
  assert_ok(kiln_kernel_find(module, "tally", &tally));
  kiln_buffer y = make_zeros(sizeof(int[32]));
  assert_ok(KILN_LAUNCH(rig.stream, tally, kiln_blocks(1, 32), y));
  const int *got = contents(y, sizeof(int[32]));
  for (int i = 0; i < 32; i++) assert_int_equal(got[i], i < 12 ? 123232 : 3232);
}

static kiln_kernel from_bundle(const char *const *targets) {
  kiln_bundle *bundle;
  assert_ok(kiln_bundle_create(KILN_MODULE_DESC(.source = shift_cl), targets, &bundle));
  kiln_kernel shift =
      make_kernel_from(KILN_MODULE_DESC(.source = bundle->data, .source_bytes = bundle->bytes), "shift");
  kiln_bundle_destroy(bundle);
  return shift;
}

TEST(bundles_are_checked_if_they_have_their_source) {
  require(rig.cuda);
  assert_checked(from_bundle(KILN_LIST("compute_75", "opencl")), make_zeros(BYTES));
}

/* ---- Launches ---- */

TEST(graphs) {
  require(rig.cuda);
  kiln_kernel shift = make_kernel(shift_cl, "shift");
  kiln_buffer row = view_of(make_zeros(KIB(8)), 0);
  kiln_graph graph;
  kiln_stream recorder;
  assert_ok(kiln_graph_create(rig.context, &graph));
  assert_ok(kiln_graph_record(graph, &recorder));
  for (int i = 0; i < 4; i++) assert_ok(KILN_LAUNCH(recorder, shift, kiln_threads(COUNT), row, i / 3));
  assert_ok(kiln_graph_finish(graph));
  assert_fails(kiln_graph_launch(rig.stream, graph), KILN_ERROR_OUT_OF_RANGE, "writes y[64]");
}

TEST(a_work_item_is_named_by_its_global_id) {
  require(rig.cuda);
  kiln_kernel blur = make_kernel("kernel void blur(global float *y) {\n"
                                 "  if (get_global_id(1) >= 107) y[get_global_id(0)] = 1;\n"
                                 "}",
                                 "blur");
  assert_fails(KILN_LAUNCH_WITH(rig.stream, blur, KILN_LAUNCH_DESC(.offset = {0, 100}), kiln_threads_2d(COUNT + 1, 20),
                                make_zeros(BYTES)),
               KILN_ERROR_OUT_OF_RANGE, "in work-item (64, 107); the first of 13 mistakes");
}

TEST(many_groups_take_turns_with_their_shadows) {
  require(rig.cuda);
  kiln_kernel turn = make_kernel("kernel void turn(global int *y, local int *t, int last) {\n"
                                 "  int l = get_local_id(0);\n"
                                 "  t[l] = l;\n"
                                 "  if (get_group_id(0) != last) barrier(CLK_LOCAL_MEM_FENCE);\n"
                                 "  y[get_global_id(0)] = t[1 - l];\n"
                                 "}",
                                 "turn");
  int groups = 9 * (int)rig.device->compute_units;
  kiln_buffer y = make_zeros((uint64_t)groups * sizeof(int[2]));
  kiln_arg most = kiln_arg_shared(rig.device->max_shared_bytes / 2);
  assert_ok(KILN_LAUNCH(rig.stream, turn, kiln_blocks(groups, 2), y, most, -1));
  assert_fails(KILN_LAUNCH(rig.stream, turn, kiln_blocks(groups, 2), y, most, groups - 1), KILN_ERROR_OUT_OF_RANGE,
               "a race");
}

TEST(the_algorithms_check_their_expressions) {
  require(rig.cuda);
  kiln_buffer indices, to, table;
  assert_ok(KILN_ALLOC(rig.context, int32_t, COUNT, &indices));
  assert_ok(KILN_ALLOC(rig.context, float, COUNT, &to));
  assert_ok(kiln_buffer_view(make_zeros(KIB(1)), 16, KILN_BUFFER_DESC(.bytes = 20, .type = KILN_F32, .label = "prices"),
                             &table));
  assert_ok(kiln_upload(rig.stream, indices, 0, (int32_t[COUNT]){[9] = 5}, BYTES));
  assert_fails(
      kiln_transform(rig.stream, to, indices, COUNT,
                     KILN_TRANSFORM_DESC(.map = "price[x]", .inputs = KILN_INPUTS({"price", kiln_arg_buffer(table)}))),
      KILN_ERROR_OUT_OF_RANGE, "reads price[5], past the end of buffer \"prices\" (5 floats)");
  assert_contains(kiln_error_message(), "map:1: ");
}

/* ---- assert ---- */

static const char asserting[] = "#include <assert.h>\n"
                                "kernel void bounded(global float *y, int most) {\n"
                                "  assert(get_global_id(0) != most);\n"
                                "}";

TEST(assert_names_its_line) {
  kiln_kernel bounded = make_kernel(asserting, "bounded");
  assert_ok(shift_by(bounded, make_zeros(BYTES), COUNT));
  assert_fails(shift_by(bounded, make_zeros(BYTES), 7), KILN_ERROR_OUT_OF_RANGE,
               rig.cuda ? ":3: bounded fails" : "on line 3");
  assert_contains(kiln_error_message(), "in work-item (7)");
  assert_ok(
      shift_by(make_kernel_from(KILN_MODULE_DESC(.source = asserting, .options = KILN_LIST("-DNDEBUG")), "bounded"),
               make_zeros(BYTES), 7));
}

TEST(a_source_may_have_its_own_assert) {
  static const char *const sources[] = {
      "#ifndef assert\n#define assert(wrong) *y = 1\n#endif\nkernel void own(global float *y, int n) { assert(0); }",
      "void assert(global float *y) { *y = 1; } kernel void own(global float *y, int n) { assert(y); }",
      "kernel void own(global float *y, int n) { struct { float assert; } s = {1}; *y = s.assert; }",
  };
  for (size_t i = 0; i < LENGTH(sources); i++) {
    kiln_buffer y = make_zeros(BYTES);
    assert_ok(shift_by(make_kernel(sources[i], "own"), y, 0));
    assert_holds(y, &(float){1}, sizeof(float));
  }
}

static int run_unchecked(const char *source, const char *name, int argument) {
  kiln_status status = shift_by(make_kernel(source, name), make_zeros(BYTES), argument);
  if (status == KILN_OK) status = kiln_stream_sync(rig.stream);
  puts(status == KILN_OK ? "it ran" : kiln_error_message());
  return 0;
}

TEST(assert_works_without_checks) {
  const char *output = run_role("assert", KILN_LIST("KILN_CHECK=0"))->output;
  assert_contains(output, "<source>:3: ");
  assert_contains(output, "`get_global_id(0) != most`");
  assert_contains(output, rig.cuda ? "an assertion failed in a kernel" : "it ran");
}

TEST(a_wild_access_is_called_one) {
  require(rig.cuda);
  const char *output = run_role("wild", KILN_LIST("KILN_CHECK=0"))->output;
  assert_contains(output, "a kernel made a wild access");
  assert_contains(output, "run with KILN_CHECK=1");
}

/* ---- Options for tools ---- */

TEST(every_device_takes_g) {
  assert_ok(shift_by(make_kernel_from(KILN_MODULE_DESC(.source = shift_cl, .options = KILN_LIST("-g")), "shift"),
                     make_zeros(BYTES), 0));
}

TEST(a_debugger_gets_the_names_that_are_safe) {
  require(rig.cuda);
  const kiln_module_desc *desc = KILN_MODULE_DESC(
          .source = "typedef struct { float mass; } body; kernel void shift(global float *y, int new) {"
                    "  int i = get_global_id(0), array = 1, list[1] = {new}; body b = {array}; y[i + list[0]] = b.mass;"
                    "}",
          .options = KILN_LIST("-G"));
  kiln_bundle *translation;
  assert_ok(kiln_bundle_translate(desc, NULL, &translation));
  assert_contains(translation->data, "\nint i = ");
  assert_contains(translation->data, "b.mass");
  assert_contains(translation->data, "int new_");
  kiln_bundle_destroy(translation);
  assert_checked(make_kernel_from(desc, "shift"), make_zeros(BYTES));
}

int main(int argc, char **argv) {
  if (is_role(argc, argv, "assert")) return run_unchecked(asserting, "bounded", 7);
  if (is_role(argc, argv, "wild")) return run_unchecked(shift_cl, "shift", INT32_MIN);
  set_variable("KILN_CHECK", "1");
  return RUN_ON_DEVICES(
      argc, argv, DEVICE_TEST(a_write_past_a_view_is_not_made), DEVICE_TEST(guard_bands_cover_views),
      DEVICE_TEST(views_side_by_side_may_both_be_written), DEVICE_TEST(a_write_into_the_input_beside_a_view_is_seen),
      DEVICE_TEST(host_and_wrapped_memory_count_at_their_own_size), DEVICE_TEST(an_offset_argument_may_look_back),
      DEVICE_TEST(lazy_modules), DEVICE_TEST(lazy_modules_with_images_and_asm), DEVICE_TEST(linked_modules),
      DEVICE_TEST(lanes_meet_across_linked_modules), DEVICE_TEST(bundles_are_checked_if_they_have_their_source),
      DEVICE_TEST(graphs), DEVICE_TEST(a_work_item_is_named_by_its_global_id),
      DEVICE_TEST(many_groups_take_turns_with_their_shadows), DEVICE_TEST(the_algorithms_check_their_expressions),
      DEVICE_TEST(assert_names_its_line), DEVICE_TEST(a_source_may_have_its_own_assert),
      DEVICE_TEST(assert_works_without_checks), DEVICE_TEST(a_wild_access_is_called_one),
      DEVICE_TEST(every_device_takes_g), DEVICE_TEST(a_debugger_gets_the_names_that_are_safe));
}
