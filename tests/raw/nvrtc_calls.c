/* <kiln/nvrtc.h> against the real NVRTC. */
#include <stdio.h>

#include <kiln/nvrtc.h>

#include "test.h"

#define assert_nvrtc(...) assert_ok(KILN_NVRTC(__VA_ARGS__))

static char output[1 << 16];

TEST(compiles_a_template_with_a_header) {
  const char *source = "#include \"answer.h\"\ntemplate <class T> __global__ void store(T *out) { *out = ANSWER; }";
  const char *header = "#define ANSWER (BASE + 1)", *header_name = "answer.h", *option = "-DBASE=12344", *lowered;
  nvrtcProgram program;
  assert_nvrtc(nvrtcCreateProgram(&program, source, "store.cu", 1, &header, &header_name));
  assert_nvrtc(nvrtcAddNameExpression(program, "store<int>"));
  assert_nvrtc(nvrtcCompileProgram(program, 1, &option));
  assert_nvrtc(nvrtcGetLoweredName(program, "store<int>", &lowered));
  assert_string_equal(lowered, "_Z5storeIiEvPT_");

  size_t bytes;
  assert_nvrtc(nvrtcGetPTXSize(program, &bytes));
  assert_in_range(bytes, 1, sizeof output);
  assert_nvrtc(nvrtcGetPTX(program, output));
  assert_contains(output, "12345");
  assert_nvrtc(nvrtcDestroyProgram(&program));
}

TEST(a_compile_error_has_a_status_and_a_log) {
  nvrtcProgram program;
  assert_nvrtc(nvrtcCreateProgram(&program, "\n__global__ void broken() { nowhere = 1; }", "broken.cu", 0, NULL, NULL));
  assert_fails(KILN_NVRTC(nvrtcCompileProgram(program, 0, NULL)), KILN_ERROR_COMPILE, "NVRTC_ERROR_COMPILATION (6)");

  size_t bytes;
  assert_nvrtc(nvrtcGetProgramLogSize(program, &bytes));
  assert_in_range(bytes, 1, sizeof output);
  assert_nvrtc(nvrtcGetProgramLog(program, output));
  assert_contains(output, "broken.cu(2)");
  assert_nvrtc(nvrtcDestroyProgram(&program));
}

int main(void) {
  int major, minor;
  if (KILN_NVRTC(nvrtcVersion(&major, &minor)) != KILN_OK) {
    printf("skipped: %s\n", kiln_error_message());
    return EXIT_SKIPPED;
  }
  const struct CMUnitTest tests[] = {cmocka_unit_test(compiles_a_template_with_a_header),
                                     cmocka_unit_test(a_compile_error_has_a_status_and_a_log)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
