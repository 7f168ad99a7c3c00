/* What a source is told about its device's compiler, and what Kiln makes of that compiler's answers. */
#include "harness.h"

static bool is_nvidias_opencl(void) { return !rig.cuda && strstr(rig.device->platform->vendor, "NVIDIA"); }

static kiln_kernel kernel_of(const char *source, const char *option, uint32_t flags) {
  kiln_module module;
  kiln_kernel kernel;
  assert_ok(kiln_module_create(rig.context,
                               KILN_MODULE_DESC(.source = source, .language = KILN_LANGUAGE_OPENCL_C,
                                                .options = KILN_LIST(option), .flags = flags),
                               &module));
  assert_ok(kiln_kernel_find(module, "k", &kernel));
  return kernel;
}

enum { LANGUAGE, NVIDIA, IMAGES, HALF, FIRST_FEATURE, FACTS = FIRST_FEATURE + 6 };

static const int *facts_under(const char *option, uint32_t flags) {
#define DEFINED(name) "#ifdef " name "\n*out++ = 1;\n#else\n*out++ = 0;\n#endif\n"
  /* clang-format off */
  static const char source[] =
      "kernel void k(global int *out) {\n"
      "*out++ = __OPENCL_C_VERSION__;\n"
      "#ifdef __NV_CL_C_VERSION\n*out++ = __NV_CL_C_VERSION;\n#else\n*out++ = 0;\n#endif\n"
      DEFINED("__IMAGE_SUPPORT__")
      DEFINED("cl_khr_fp16")
      DEFINED("__opencl_c_fp64")
      DEFINED("__opencl_c_images")
      DEFINED("__opencl_c_subgroups")
      DEFINED("__opencl_c_generic_address_space")
      DEFINED("__opencl_c_work_group_collective_functions")
      DEFINED("__opencl_c_pipes")
      "}\n";
  /* clang-format on */
  kiln_buffer out = make_buffer(KILN_MEMORY_DEVICE, FACTS * sizeof(int));
  assert_ok(KILN_LAUNCH(rig.stream, kernel_of(source, option, flags), kiln_threads(1), out));
  return contents(out, FACTS * sizeof(int));
}

TEST(the_translation_announces_what_it_has) {
  require(rig.cuda);
  assert_same_bytes(facts_under(NULL, 0), ((int[FACTS]){120, 0, 1, 1}), FACTS * sizeof(int));
  assert_same_bytes(facts_under("-cl-std=CL3.0", 0), ((int[FACTS]){300, 0, 1, 1, 1, 1, 1, 1, 1, 0}),
                    FACTS * sizeof(int));
}

/* With KILN_MODULE_VENDOR_SOURCE the vendor's own preprocessor answers. */
TEST(macros_are_those_of_the_vendors_compiler) {
  require(!rig.cuda && rig.device->major >= 3);
  const int *ours = facts_under("-cl-std=CL3.0", 0), *vendors = facts_under("-cl-std=CL3.0", KILN_MODULE_VENDOR_SOURCE);
  assert_int_equal(ours[LANGUAGE], 300);
  assert_int_equal(ours[NVIDIA] != 0, is_nvidias_opencl());
  for (int fact = 0; fact < FIRST_FEATURE; fact++) assert_int_equal(ours[fact], vendors[fact]);
  /* A compiler may define more than its device lists. */
  for (int fact = FIRST_FEATURE; fact < FACTS; fact++) assert_true(ours[fact] <= vendors[fact]);
  assert_true(ours[FIRST_FEATURE] == device_has_extension("cl_khr_fp64"));
}

TEST(nvidias_macro_has_nvidias_value) {
  require(is_nvidias_opencl());
  static const char *const options[] = {NULL, "-cl-std=CL1.2", "-cl-std=CL2.0"};
  for (size_t i = 0; i < LENGTH(options); i++)
    assert_int_equal(facts_under(options[i], 0)[NVIDIA], facts_under(options[i], KILN_MODULE_VENDOR_SOURCE)[NVIDIA]);
}

TEST(names_that_came_with_half_and_sub_groups_stay_free) {
  require(rig.cuda);
  kiln_kernel kernel = kernel_of("constant int HALF_MAX = 3, memory_order_relaxed = 4;\n"
                                 "int ctz(int x) { return 10 * x; }\n"
                                 "int sub_group_reduce_add(int x, int y) { return x + y; }\n"
                                 "kernel void k(global int *out) {\n"
                                 "  int M_PI_H = sub_group_reduce_add(HALF_MAX, memory_order_relaxed);\n"
                                 "  *out = ctz(M_PI_H);\n"
                                 "}\n",
                                 NULL, 0);
  kiln_buffer out = make_buffer(KILN_MEMORY_DEVICE, sizeof(int));
  assert_ok(KILN_LAUNCH(rig.stream, kernel, kiln_threads(1), out));
  assert_holds(out, &(int){70}, sizeof(int));
}

TEST(a_half_parameter_takes_a_number) {
  require(device_has_extension("cl_khr_fp16"));
  static const char source[] = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
                               "kernel void k(global float *out, half x, half2 pair) { *out = x + pair.y; }";
  for (uint32_t flags = 0; flags <= KILN_MODULE_VENDOR_SOURCE; flags += KILN_MODULE_VENDOR_SOURCE) {
    kiln_buffer out = make_buffer(KILN_MEMORY_DEVICE, sizeof(float));
    const uint16_t one_and_two[] = {0x3c00, 0x4000};
    assert_ok(KILN_LAUNCH(rig.stream, kernel_of(source, NULL, flags), kiln_threads(1), out, 1.5,
                          kiln_arg_bytes(one_and_two, sizeof one_and_two)));
    assert_holds(out, &(float){3.5f}, sizeof(float));
  }
}

TEST(a_light_kernel_runs_in_the_devices_largest_block) {
  uint32_t threads = rig.device->max_block_threads;
  kiln_kernel kernel = kernel_of("kernel void k(global uint *out) { *out = get_local_size(0); }", NULL, 0);
  kiln_buffer out = make_buffer(KILN_MEMORY_DEVICE, sizeof threads);
  assert_ok(KILN_LAUNCH(rig.stream, kernel, kiln_blocks(1, threads), out));
  assert_holds(out, &threads, sizeof threads);
  assert_fails(KILN_LAUNCH(rig.stream, kernel, kiln_blocks_2d(1, 1, threads, 2), out), KILN_ERROR_OUT_OF_RANGE,
               "limit");
}

TEST(a_clean_build_leaves_no_log) {
  kiln_module module;
  assert_ok(kiln_module_create(
      rig.context,
      KILN_MODULE_DESC(.source = "kernel void k(global int *x) { *x = 1; }", .flags = KILN_MODULE_NO_CACHE), &module));
  kiln_module_info info = {.struct_size = sizeof info};
  assert_ok(kiln_module_describe(module, &info));
  assert_string_equal(info.log, "");
}

TEST(the_driver_describes_images_and_vectors) {
  require(!rig.cuda && device_has(KILN_FEATURE_IMAGES));
  kiln_kernel kernel =
      kernel_of("kernel void k(write_only image2d_array_t to, read_only image1d_t from, sampler_t how,\n"
                "              global const float3 *places) {}",
                NULL, KILN_MODULE_VENDOR_SOURCE);
  kiln_kernel_info info = {.struct_size = sizeof info};
  assert_ok(kiln_kernel_describe(kernel, &info));
  const kiln_parameter *to = info.parameters[0], *from = info.parameters[1], *places = info.parameters[3];
  assert_int_equal(to->kind, KILN_PARAMETER_IMAGE);
  assert_int_equal(to->image_kind, KILN_IMAGE_2D_ARRAY);
  assert_int_equal(to->flags, KILN_PARAMETER_WRITE_ONLY);
  assert_string_equal(from->declaration, "read_only image1d_t from");
  assert_int_equal(info.parameters[2]->kind, KILN_PARAMETER_SAMPLER);
  assert_int_equal(places->lanes, 3);
  assert_int_equal(places->pointee_bytes, 16);
  assert_int_equal(places->flags, KILN_PARAMETER_CONST);
}

int main(int argc, char **argv) {
  return RUN_ON_DEVICES(
      argc, argv, DEVICE_TEST(the_translation_announces_what_it_has),
      DEVICE_TEST(macros_are_those_of_the_vendors_compiler), DEVICE_TEST(nvidias_macro_has_nvidias_value),
      DEVICE_TEST(names_that_came_with_half_and_sub_groups_stay_free), DEVICE_TEST(a_half_parameter_takes_a_number),
      DEVICE_TEST(a_light_kernel_runs_in_the_devices_largest_block), DEVICE_TEST(a_clean_build_leaves_no_log),
      DEVICE_TEST(the_driver_describes_images_and_vectors));
}
