/* Back ends, platforms, devices and selectors. */
#include "support.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

/* The vendors' numbers. */
enum {
  CU_MAX_THREADS_PER_BLOCK = 1,
  CL_PLATFORM_NAME = 0x902,
  CL_PLATFORM_EXTENSIONS = 0x904,
  CL_DEVICE_MAX_WORK_GROUP_SIZE = 0x1004,
  CL_DEVICE_MAX_WORK_ITEM_SIZES = 0x1005,
  CL_DEVICE_NAME = 0x102b,
  UNKNOWN_NUMBER = 0x7fff0
};

static const kiln_device *find(const char *selector) {
  const kiln_device *device;
  assert_ok(kiln_device_find(selector, &device));
  return device;
}

static void check_extensions(const char *const *extensions) {
  assert_non_null(extensions);
  for (; *extensions; extensions++) assert_true(**extensions && !strchr(*extensions, ' '));
}

TEST(the_device_describes_itself) {
  const kiln_device *device = rig.device;
  assert_ptr_equal(kiln_context_device(rig.context), device);
  assert_int_equal(device->struct_size, sizeof *device);
  assert_true(device->name[0]);
  assert_contains("gpu cpu accelerator other", device->kind);
  assert_in_range(device->max_buffer_bytes, MIB(1), device->memory_bytes);
  assert_true(device->max_shared_bytes >= KIB(16));
  assert_true(device->compute_units && device->max_block_threads && device->warp_size && device->major);
  assert_true(device->offset_alignment && !(device->offset_alignment & (device->offset_alignment - 1)));
  check_extensions(device->extensions);
}

TEST(back_ends_have_a_device_or_a_reason) {
  assert_int_equal(kiln_backend_count(), 2);
  assert_null(kiln_backend_at(2));
  for (size_t i = 0; i < kiln_backend_count(); i++) {
    const kiln_backend *backend = kiln_backend_at(i);
    const kiln_device *device;
    if (backend->problem) assert_fails(kiln_device_find(backend->name, &device), KILN_ERROR_NO_DEVICE, backend->name);
    else assert_string_equal(find(backend->name)->platform->backend, backend->name);
    assert_true(backend->problem || backend->library);
    assert_false(backend->compiler && backend->compiler_problem);
  }
}

TEST(platforms_list_every_device_once) {
  size_t total = 0;
  for (size_t p = 0; p < kiln_platform_count(); p++) {
    const kiln_platform *platform = kiln_platform_at(p);
    assert_true(platform->name[0] && platform->vendor[0] && platform->version[0] && platform->profile);
    check_extensions(platform->extensions);
    size_t of_any_kind = 0;
    for (const char *const *kind = KILN_LIST("gpu", "cpu", "accelerator", "other"); *kind; kind++) {
      size_t count = kiln_platform_device_count(platform, *kind);
      for (size_t d = 0; d < count; d++) {
        assert_string_equal(kiln_platform_device_at(platform, *kind, d)->kind, *kind);
        assert_ptr_equal(kiln_platform_device_at(platform, *kind, d)->platform, platform);
      }
      assert_null(kiln_platform_device_at(platform, *kind, count));
      of_any_kind += count;
    }
    assert_int_equal(kiln_platform_device_count(platform, NULL), of_any_kind);
    assert_int_equal(kiln_platform_device_count(platform, "abacus"), 0);
    total += of_any_kind;
  }
  assert_int_equal(kiln_device_count(), total);
  assert_null(kiln_device_at(total));
  assert_null(kiln_device_at(SIZE_MAX));
  assert_null(kiln_platform_at(kiln_platform_count()));
  assert_int_equal(kiln_platform_device_count(NULL, NULL), 0);
  assert_null(kiln_platform_device_at(NULL, NULL, 0));
}

TEST(one_card_has_one_uuid_on_both_back_ends) {
  require(rig.gpu && !rig.cuda && strstr(rig.device->platform->vendor, "NVIDIA"));
  bool found = false;
  for (size_t i = 0; i < kiln_device_count(); i++)
    found |= kiln_device_at(i) != rig.device && !memcmp(kiln_device_at(i)->uuid, rig.device->uuid, 16);
  assert_true(found && memcmp(rig.device->uuid, (char[16]){0}, 16) != 0);
}

static const char *in_capitals(const char *prefix, const char *text) {
  char *result = scratch(512);
  snprintf(result, 512, "%s%s", prefix, text);
  for (char *c = result; *c; c++) *c = (char)toupper((unsigned char)*c);
  return result;
}

TEST(selectors_match_in_any_case) {
  for (size_t i = 0; i < kiln_device_count(); i++) assert_ptr_equal(find(kiln_device_at(i)->id), kiln_device_at(i));
  assert_ptr_equal(find(in_capitals("", rig.device->id)), rig.device);
  assert_contains(find(in_capitals("name:", rig.device->name + 1))->name, rig.device->name + 1);
  if (!strcmp(rig.device->kind, "gpu") || !strcmp(rig.device->kind, "cpu"))
    assert_string_equal(find(in_capitals("", rig.device->kind))->kind, rig.device->kind);
}

TEST(no_match_lists_what_exists) {
  const char *const *selectors = KILN_LIST("name:no such card", "cuda:999", "opencl:999", "opencl:", "opencl:-1",
                                           "cuda:18446744073709551616", "opencl:0x", "%s%n");
  for (; *selectors; selectors++) {
    const kiln_device *device = rig.device;
    assert_fails(kiln_device_find(*selectors, &device), KILN_ERROR_NO_DEVICE, *selectors);
    assert_contains(kiln_error_message(), rig.device->id);
    assert_null(device);
  }
  kiln_context context = rig.context;
  assert_fails(kiln_context_create(KILN_CONTEXT_DESC(.device = "abacus"), &context), KILN_ERROR_NO_DEVICE, "abacus");
  assert_int_equal(context.id, 0);
}

TEST(the_environment_chooses_unless_the_program_does) {
  kiln_context context;
  set_variable("KILN_DEVICE", rig.device->id);
  assert_ok(kiln_context_create(NULL, &context));
  assert_ptr_equal(kiln_context_device(context), rig.device);
  assert_ok(kiln_context_destroy(context));

  set_variable("KILN_DEVICE", "abacus");
  kiln_status by_default = kiln_context_create(NULL, &context);
  const kiln_device *by_name = find(rig.device->id);
  set_variable("KILN_DEVICE", NULL);
  assert_fails(by_default, KILN_ERROR_NO_DEVICE, "abacus");
  assert_ptr_equal(by_name, rig.device);
}

TEST(the_best_device_is_a_gpu_that_compiles) {
  set_variable("KILN_DEVICE", NULL);
  const kiln_device *best = find(NULL);
  if (device_has(KILN_FEATURE_CUDA_SOURCE)) assert_string_equal(best->platform->backend, "cuda");
  if (!strcmp(rig.device->kind, "gpu")) assert_string_equal(best->kind, "gpu");
}

TEST(attributes_go_by_the_vendors_numbers) {
  int64_t value;
  uint32_t number = rig.cuda ? CU_MAX_THREADS_PER_BLOCK : CL_DEVICE_MAX_WORK_GROUP_SIZE;
  assert_ok(kiln_device_attribute(rig.device, number, 0, &value));
  assert_int_equal(value, rig.device->max_block_threads);
  assert_out_of_range(kiln_device_attribute(rig.device, number, 1, &value), "");
  assert_fails(kiln_device_attribute(rig.device, UNKNOWN_NUMBER, 0, &value), KILN_ERROR_NOT_FOUND, "");
  assert_invalid(kiln_device_attribute(NULL, number, 0, &value), "NULL");
  if (rig.cuda) return;
  assert_ok(kiln_device_attribute(rig.device, CL_DEVICE_MAX_WORK_ITEM_SIZES, 2, &value));
  assert_in_range(value, 1, rig.device->max_block_threads);
  assert_out_of_range(kiln_device_attribute(rig.device, CL_DEVICE_MAX_WORK_ITEM_SIZES, 3, &value), "");
}

TEST(strings_go_by_the_vendors_numbers) {
  const kiln_platform *platform = rig.device->platform;
  const char *name, *text;
  assert_invalid(kiln_device_string(NULL, CL_DEVICE_NAME, &text), "NULL");
  assert_invalid(kiln_platform_string(NULL, CL_PLATFORM_NAME, &text), "NULL");
  if (rig.cuda) {
    assert_unsupported(kiln_device_string(rig.device, CL_DEVICE_NAME, &text));
    assert_unsupported(kiln_platform_string(platform, CL_PLATFORM_NAME, &text));
    return;
  }
  assert_ok(kiln_device_string(rig.device, CL_DEVICE_NAME, &name));
  assert_ok(kiln_platform_string(platform, CL_PLATFORM_NAME, &text));
  assert_string_equal(text, platform->name);
  assert_ok(kiln_platform_string(platform, CL_PLATFORM_EXTENSIONS, &text));
  for (const char *const *extension = platform->extensions; *extension; extension++) assert_contains(text, *extension);
  assert_fails(kiln_device_string(rig.device, UNKNOWN_NUMBER, &text), KILN_ERROR_NOT_FOUND, "");
  assert_fails(kiln_platform_string(platform, UNKNOWN_NUMBER, &text), KILN_ERROR_NOT_FOUND, "");
  assert_contains(name, rig.device->name);
}

static int run_without_drivers(void) {
  assert_int_equal(kiln_device_count(), 0);
  assert_int_equal(kiln_platform_count(), 0);
  kiln_context context;
  assert_fails(kiln_context_create(NULL, &context), KILN_ERROR_NO_DEVICE, "/missing/libcuda.so");
  assert_contains(kiln_error_message(), "/missing/libOpenCL.so");
  return 0;
}

TEST(without_drivers_the_lists_are_empty_and_the_message_says_why) {
  assert_role_passes("no drivers", KILN_LIST("KILN_CUDA_LIBRARY=/missing/libcuda.so",
                                             "KILN_OPENCL_LIBRARY=/missing/libOpenCL.so", "KILN_DEVICE="));
}

static int look_for_opencl(void) {
  assert_false(has_loaded_library("OpenCL"));
  return 0;
}

TEST(opening_a_cuda_device_leaves_opencl_unloaded) {
  require(device_has(KILN_FEATURE_CUDA_SOURCE));
  assert_role_passes("cuda alone", NULL);
  assert_role_passes("cuda alone", KILN_LIST("KILN_DEVICE="));
}

int main(int argc, char **argv) {
  if (argc == 3 && !strcmp(argv[2], "no drivers")) return run_without_drivers(); /* is_role would need a device */
  if (is_role(argc, argv, "cuda alone")) return look_for_opencl();
  return RUN_ON_DEVICES(
      argc, argv, DEVICE_TEST(the_device_describes_itself), DEVICE_TEST(back_ends_have_a_device_or_a_reason),
      DEVICE_TEST(platforms_list_every_device_once), DEVICE_TEST(one_card_has_one_uuid_on_both_back_ends),
      DEVICE_TEST(selectors_match_in_any_case), DEVICE_TEST(no_match_lists_what_exists),
      DEVICE_TEST(the_environment_chooses_unless_the_program_does), DEVICE_TEST(the_best_device_is_a_gpu_that_compiles),
      DEVICE_TEST(attributes_go_by_the_vendors_numbers), DEVICE_TEST(strings_go_by_the_vendors_numbers),
      DEVICE_TEST(without_drivers_the_lists_are_empty_and_the_message_says_why),
      DEVICE_TEST(opening_a_cuda_device_leaves_opencl_unloaded));
}
