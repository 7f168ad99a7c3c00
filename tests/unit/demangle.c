#include "backend/cuda/inspect/demangle.h"

#include <stdio.h>

#include "base/text.h"
#include "test.h"

/* With a question mark for a part that can't be read. */
static const char *read_symbol(const char *symbol) {
  static char text[512];
  struct arena arena = {0};
  struct demangled out;
  assert_ok(demangle(symbol, DATA_MODEL_LINUX, &arena, &out));
  snprintf(text, sizeof text, "%s(%s)", out.name ? out.name : "?", out.parameters ? out.parameters->text : "?");
  arena_free(&arena);
  return text;
}

TEST(symbols_of_kernels_are_read) {
  static const char *const cases[][2] = {
      {"_Z1kv", "k()"},
      {"_ZL1kPrVKfRK1PPPc", "k(const volatile float *, const P &, char **)"},
      {"_ZN2ns2scIfLin4EEEvPT_PKS1_S1_1PPS5_", "ns::sc<float, -4>(float *, const float *, float, P, P *)"},
      {"_Z4packIJiP1PEEvDpPT_", "pack<int, P *>(int *, P **)"},
      {"_Z4packIJEEviDpT_", "pack<>(int)"},
      {"_Z1kILb1EL1E2EEvv", "k<true, (E)2>()"},
      {"_Z1kI2TrEvPNT_4typeES2_", "k<Tr>(Tr::type *, Tr::type)"},
      {"_Z1kILi3EEvSt5arrayIfXT_EE", "k<3>(std::array<float, 3>)"},
      {"_Z1kIXadL_Z3addiiEEEvPFifE", "k<add>(int (*)(float))"},
      {"_ZN32_GLOBAL__N__00000000_4_a_cu_inns4anonEPi", "anon(int *)"},
      {"__nv_static_22__f4510a67_4_a_cu_3ecce0__Z2stPi", "st(int *)"},
      {"_ZN2ns3tabE", "ns::tab(?)"},
      {"_Z1kIiEvDTplfp_Li1EE", "k<int>(?)"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) assert_string_equal(read_symbol(cases[i][0]), cases[i][1]);
}

TEST(nonsense_is_left_unread) {
  static const char *const cases[] = {"",      "plain", "_Z",      "_Z9k", "_Z99999999999999999999999k",
                                      "_ZN1a", "_ZS_",  "_Z1kIT_E"};
  for (size_t i = 0; i < COUNT_OF(cases); i++) assert_string_equal(read_symbol(cases[i]), "?(?)");
  assert_string_equal(read_symbol("_Z1kS5_"), "k(?)");
}

TEST(depth_and_growth_are_bounded) {
  struct text deep = {0}, doubling = {0};
  text_puts(&deep, "_Z1k");
  for (int i = 0; i < 100000; i++) text_putc(&deep, 'P');
  text_putc(&deep, 'i');
  assert_string_equal(read_symbol(deep.data), "k(?)");
  text_puts(&doubling, "_Z1k1a1b");
  for (const char *last = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"; *last; last++)
    text_printf(&doubling, "S_IS%c_S%c_E", *last, *last);
  assert_string_equal(read_symbol(doubling.data), "k(?)");
  text_free(&deep);
  text_free(&doubling);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(symbols_of_kernels_are_read),
      cmocka_unit_test(nonsense_is_left_unread),
      cmocka_unit_test(depth_and_growth_are_bounded),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
