#include "backend/cuda/module/target.h"

#include "test.h"

static const char *chosen(int nvrtc, int device, int driver) {
  static struct target_name name;
  struct compiler compiler = {nvrtc, {50, 75, 80, 86, 90}, 5};
  struct target target;
  if (target_choose(&compiler, device, driver, &target) != KILN_OK) return kiln_error_message();
  name = target_name(target);
  return name.text;
}

TEST(the_target_suits_gpu_driver_and_compiler) {
  assert_string_equal(chosen(12040, 86, 12040), "sm_86");
  assert_string_equal(chosen(12080, 86, 12000), "sm_86");
  assert_string_equal(chosen(12040, 120, 13000), "compute_90");
  assert_string_equal(chosen(12040, 89, 12040), "compute_86");
  assert_string_equal(chosen(12080, 89, 12040), "sm_86");
  assert_string_equal(chosen(12040, 90, 12040), "sm_90a");
  assert_string_equal(chosen(11080, 90, 12040), "sm_90");
  assert_contains(chosen(12040, 37, 12040), "install NVRTC 11");
  assert_contains(chosen(12040, 86, 11040), "NVRTC 12.4 makes code that this driver, which is for CUDA 11.4,");
}

static int fit(const char *name, int device) {
  struct target target;
  assert_true(target_parse(name, &target));
  struct target_name again = target_name(target);
  assert_string_equal(again.text, name);
  return target_fit(target, device);
}

TEST(code_runs_where_cuda_says) {
  assert_true(fit("sm_86", 89) > fit("sm_80", 89) && fit("sm_80", 89) > fit("compute_89", 89));
  assert_true(fit("compute_80", 120) > fit("compute_75", 120) && fit("compute_75", 120));
  assert_true(fit("sm_90a", 90) > fit("sm_90", 90) && fit("sm_100f", 103));
  assert_false(fit("sm_86", 80) || fit("sm_80", 90) || fit("compute_90", 89));
  assert_false(fit("sm_100a", 103) || fit("compute_90a", 100) || fit("compute_100f", 120));
}

TEST(jetson_and_desktop_share_only_ptx) {
  assert_false(fit("sm_87", 89) || fit("sm_86", 87) || fit("sm_72", 75) || fit("sm_60", 62) || fit("sm_101", 103));
  assert_true(fit("sm_87", 87) && fit("compute_86", 87) && fit("compute_87", 89));
  assert_string_equal(chosen(12080, 87, 12040), "compute_86");
}

TEST(other_names_are_no_targets) {
  static const char *const names[] = {"", "sm_", "sm90", "sm_9", "sm_90b", "sm_90 ", "sm_-90", "sm_9000", "gfx90a"};
  for (size_t i = 0; i < COUNT_OF(names); i++) assert_false(target_parse(names[i], &(struct target){0}));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_target_suits_gpu_driver_and_compiler),
      cmocka_unit_test(code_runs_where_cuda_says),
      cmocka_unit_test(jetson_and_desktop_share_only_ptx),
      cmocka_unit_test(other_names_are_no_targets),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
