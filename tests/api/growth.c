/* Programs built against older and newer headers: option structs grow, and the rest keep their size. */
#include "support.h"

_Static_assert(sizeof(kiln_buffer) == 8 && sizeof(kiln_arg) == 24 && sizeof(kiln_grid) == 48, "these never grow");
_Static_assert(offsetof(kiln_buffer_desc, label) == 24 && offsetof(kiln_context_desc, device) == 8 &&
                   offsetof(kiln_module_desc, flags) == 44 && offsetof(kiln_device, minor) == 116,
               "fields never move");

static kiln_status try_context(const void *desc) {
  kiln_context context;
  KILN_TRY(kiln_context_create(desc, &context));
  return kiln_context_destroy(context);
}

static kiln_status try_stream(const void *desc) {
  return kiln_stream_create_with(rig.context, desc, &(kiln_stream){0});
}
static kiln_status try_buffer(const void *desc) { return kiln_buffer_create(rig.context, desc, &(kiln_buffer){0}); }
static kiln_status try_module(const void *desc) { return kiln_module_create(rig.context, desc, &(kiln_module){0}); }

static kiln_status try_launch(const void *desc) {
  return KILN_LAUNCH_WITH(rig.stream, make_step(), desc, kiln_threads(1), make_words(1, 0), 1);
}

/* A copy in memory of exactly that size, so that AddressSanitizer sees any read past it. */
static char *resized(const void *desc, size_t bytes) {
  size_t own = *(const size_t *)desc;
  char *copy = memcpy(scratch(bytes), desc, own < bytes ? own : bytes);
  return memcpy(copy, &bytes, sizeof bytes);
}

/* `desc` is valid, and its fields past `oldest_bytes` are zero. */
static void check_growth(kiln_status (*use)(const void *), const void *desc, size_t oldest_bytes) {
  size_t bytes = *(const size_t *)desc;
  assert_ok(use(resized(desc, oldest_bytes)));

  char *newer = resized(desc, bytes + 16);
  assert_ok(use(newer));
  newer[bytes + 15] = 1;
  assert_unsupported(use(newer));

  memset(newer, 0, sizeof bytes);
  assert_invalid(use(newer), "struct_size");
}

TEST(option_structs_may_be_older_or_newer) {
  check_growth(try_context, KILN_CONTEXT_DESC(.device = rig.device->id), 16);
  check_growth(try_stream, KILN_STREAM_DESC(.priority = 0), 16);
  check_growth(try_buffer, KILN_BUFFER_DESC(.bytes = 64), 32);
  check_growth(try_module, KILN_MODULE_DESC(.source = step_source), 48);
  check_growth(try_launch, KILN_LAUNCH_DESC(.flags = 0), 16);
}

TEST(unknown_flags_are_unsupported) {
  assert_unsupported(try_stream(KILN_STREAM_DESC(.flags = 1u << 31)));
  assert_unsupported(try_module(KILN_MODULE_DESC(.source = step_source, .flags = 1u << 31)));
  assert_unsupported(try_launch(KILN_LAUNCH_DESC(.flags = 1ull << 63)));
  kiln_grid grid = kiln_threads(1);
  grid.flags = 1u << 31;
  assert_unsupported(KILN_LAUNCH(rig.stream, make_step(), grid, make_words(1, 0), 1));
}

TEST(unknown_choices_are_refused) {
  assert_invalid(try_buffer(KILN_BUFFER_DESC(.bytes = 4, .type = 99)), "99");
  assert_invalid(try_buffer(KILN_BUFFER_DESC(.bytes = 4, .memory = 99)), "99");
  assert_invalid(try_context(KILN_CONTEXT_DESC(.device = rig.device->id, .wait = 99)), "99");
  assert_invalid(try_context(KILN_CONTEXT_DESC(.device = rig.device->id, .transfer_threads = -2)), "-2");
}

TEST(info_structs_are_filled_as_far_as_their_size) {
  kiln_buffer buffer = make_words(5, 0);
  struct {
    kiln_buffer_info info;
    uint64_t future;
  } newer = {{.struct_size = sizeof newer}, 7};
  assert_ok(kiln_buffer_describe(buffer, &newer.info));
  assert_true(newer.info.struct_size == sizeof newer && newer.info.bytes == 20 && newer.future == 0);

  kiln_pool_info older = {.struct_size = offsetof(kiln_pool_info, idle_bytes), .idle_bytes = 7};
  assert_ok(kiln_pool_describe(rig.context, &older));
  assert_true(older.used_bytes >= 20 && older.idle_bytes == 7);

  assert_invalid(kiln_pool_describe(rig.context, &(kiln_pool_info){0}), "struct_size");
  assert_invalid(kiln_buffer_describe(buffer, &(kiln_buffer_info){0}), "struct_size");
}

int main(int argc, char **argv) {
  return RUN_ON_DEVICES(argc, argv, DEVICE_TEST(option_structs_may_be_older_or_newer),
                        DEVICE_TEST(unknown_flags_are_unsupported), DEVICE_TEST(unknown_choices_are_refused),
                        DEVICE_TEST(info_structs_are_filled_as_far_as_their_size));
}
