/* Machines whose vendor libraries are missing, old, misplaced or broken. A process loads each library once, so every
 * trial has a process of its own, which must also print nothing. */
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include <kiln/cuda.h>
#include <kiln/kiln.h>
#include <kiln/nvrtc.h>

#include "fake_cuda.h"
#include "test.h"
#include "workout.h"

static char program[PATH_MAX];

/* A path below lib/ of the build, where the impostors are. It lasts until the next call. */
static const char *built(const char *below) {
  static char path[2 * PATH_MAX];
  snprintf(path, sizeof path, "%.*s/../lib/%s", (int)(strrchr(program, '/') - program), program, below);
  return path;
}

static const char *current_trial;

/* The dynamic linker reads its path once, so the trial starts again with the folder on it. */
static void use_driver(const char *folder) {
  if (getenv("DRIVER_IS_ON_THE_PATH")) return;
  setenv("DRIVER_IS_ON_THE_PATH", "1", 1);
  setenv("LD_LIBRARY_PATH", built(folder), 1);
  execl(program, program, current_trial, (char *)NULL);
  fail_at(__FILE__, __LINE__);
}

static const kiln_backend *backend(const char *name) {
  for (size_t i = 0; i < kiln_backend_count(); i++) {
    if (strcmp(kiln_backend_at(i)->name, name) == 0) return kiln_backend_at(i);
  }
  fail_at(__FILE__, __LINE__);
}

static kiln_status open_device(const char *selector, kiln_context *out) {
  return kiln_context_create(KILN_CONTEXT_DESC(.device = selector, .cache_folder = "off"), out);
}

static void assert_no_device(const char *selector, const char *reason) {
  kiln_context context;
  assert_fails(open_device(selector, &context), KILN_ERROR_NO_DEVICE, reason);
  assert_contains(backend(selector)->problem, reason);
}

static void work_out_on_cuda(void) {
  kiln_context context;
  assert_ok(open_device("cuda", &context));
  work_out(context, NULL);
  assert_ok(kiln_context_destroy(context));
}

/* ---- The CUDA driver ---- */

static void only_the_stub(void) {
  use_driver("stub_driver");
  assert_no_device("cuda", "toolkit's stub");
  assert_contains(backend("cuda")->problem, built("stub_driver/libcuda.so.1"));
  assert_fails(KILN_CU(cuInit(0)), KILN_ERROR_NO_DEVICE, "CUDA_ERROR_STUB_LIBRARY");
}

static void a_file_that_is_no_library(void) {
  setenv("KILN_CUDA_LIBRARY", "/dev/null", 1);
  assert_no_device("cuda", "/dev/null can't be loaded");
}

static void another_library(void) {
  setenv("KILN_CUDA_LIBRARY", built("nvrtc_alone/lib/libnvrtc.so.11.2"), 1);
  assert_no_device("cuda", "is not a CUDA driver");
}

static void a_driver_that_fails_to_start(void) {
  use_driver("fake_cuda");
  setenv("FAKE_CUDA_INIT_ERROR", "803", 1);
  assert_no_device("cuda", "CUDA_ERROR_SYSTEM_DRIVER_MISMATCH");
}

static void a_driver_of_cuda_11_4(void) {
  use_driver("fake_cuda_11_4");
  work_out_on_cuda();
  const kiln_device *device;
  assert_ok(kiln_device_find("cuda", &device));
  assert_false(device->features & KILN_FEATURE_EARLY_LAUNCH);

  assert_fails(KILN_CU(cuFuncGetParamInfo(NULL, 0, NULL, NULL)), KILN_ERROR_UNSUPPORTED,
               "cuFuncGetParamInfo came with CUDA 12.4");
  assert_contains(kiln_error_message(), "libcuda.so.1 (CUDA 11.4); update the NVIDIA driver");
  assert_int_equal(kiln_error_native(), CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER);
}

static void wrong_symbol_versions(void) {
  use_driver("fake_cuda");
  work_out_on_cuda();

  /* The trap that this got past is armed. */
  pid_t child = fork();
  if (child == 0) {
    close(STDERR_FILENO);
    cuCtxSynchronize_v2(NULL);
    _exit(0);
  }
  int status;
  assert_int_equal(waitpid(child, &status, 0), child);
  assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
}

/* ---- NVRTC. With an 11.4 driver, an NVRTC 11 is preferred to any newer one that the machine has. ---- */

static void assert_nvrtc_found_through(const char *variable, const char *folder) {
  use_driver("fake_cuda_11_4");
  setenv(variable, built(folder), 1);
  assert_contains(backend("cuda")->compiler, built(folder));
  assert_null(backend("cuda")->compiler_problem);
  assert_ok(KILN_NVRTC(nvrtcCompileProgram(NULL, 0, NULL)));
}

static void nvrtc_in_a_toolkit(void) { assert_nvrtc_found_through("CUDA_HOME", "nvrtc_whole/nvidia/cuda_nvrtc"); }
static void nvrtc_in_conda(void) { assert_nvrtc_found_through("CONDA_PREFIX", "nvrtc_whole/nvidia/cuda_nvrtc"); }
static void nvrtc_from_pip(void) { assert_nvrtc_found_through("PYTHONPATH", "nvrtc_whole"); }

static void nvrtc_without_builtins(void) {
  use_driver("fake_cuda_11_4");
  setenv("CUDA_HOME", built("nvrtc_alone"), 1);
  kiln_context context;
  kiln_module module;
  assert_ok(open_device("cuda", &context));
  assert_fails(kiln_module_create(context, KILN_MODULE_DESC(.source = "kernel void nothing() {}"), &module),
               KILN_ERROR_UNSUPPORTED, "libnvrtc-builtins.so.11.99");
  assert_fails(KILN_NVRTC(nvrtcCompileProgram(NULL, 0, NULL)), KILN_ERROR_UNSUPPORTED, "libnvrtc-builtins.so.11.99");
  assert_ok(kiln_context_destroy(context));
}

static void no_nvrtc(void) {
  use_driver("fake_cuda");
  setenv("KILN_NVRTC_LIBRARY", "/missing/libnvrtc.so", 1);
  work_out_on_cuda();
  assert_contains(backend("cuda")->compiler_problem, "/missing/libnvrtc.so");
}

/* ---- OpenCL ---- */

static void use_failing_opencl(const char *failure) {
  setenv("KILN_OPENCL_LIBRARY", built("failing_opencl/libOpenCL.so"), 1);
  setenv("FAILING_OPENCL", failure, 1);
}

static void no_opencl_platform(void) {
  use_driver("fake_cuda");
  use_failing_opencl("empty");
  assert_no_device("opencl", "install");
  assert_int_equal(kiln_device_count(), 1);
  assert_string_equal(kiln_device_at(0)->id, "cuda:0");
}

static void assert_other_platforms_survive(const char *failure) {
  use_failing_opencl(failure);
  kiln_context context;
  assert_ok(open_device("opencl:0", &context));
  assert_null(backend("opencl")->problem);
  assert_ok(kiln_context_destroy(context));
}

static void a_platform_with_no_name(void) { assert_other_platforms_survive("clGetPlatformInfo"); }
static void a_platform_that_cannot_list_devices(void) { assert_other_platforms_survive("clGetDeviceIDs"); }

/* ---- The working directory ---- */

static void nvrtc_in_the_working_directory(void) {
  use_driver("fake_cuda_11_4");
  assert_int_equal(chdir(built("nvrtc_alone/lib")), 0);
  static const char *const variables[] = {"CUDA_HOME", "CONDA_PREFIX", "PYTHONPATH"};
  for (size_t i = 0; i < sizeof variables / sizeof *variables; i++) setenv(variables[i], ":.:..:../lib:", 1);
  const char *compiler = backend("cuda")->compiler;
  assert_true(!compiler || (compiler[0] == '/' && !strstr(compiler, "nvrtc_alone")));
}

/* ---- Running them ---- */

static void run_alone(void **name) {
  FILE *output = tmpfile();
  assert_non_null(output);
  pid_t child = fork();
  if (child == 0) {
    dup2(fileno(output), STDOUT_FILENO);
    dup2(fileno(output), STDERR_FILENO);
    execl(program, program, (const char *)*name, (char *)NULL);
    _exit(127);
  }
  int status;
  assert_int_equal(waitpid(child, &status, 0), child);
  char printed[4096] = "";
  rewind(output);
  printed[fread(printed, 1, sizeof printed - 1, output)] = 0;
  fclose(output);
  assert_string_equal(printed, "");
  assert_int_equal(status, 0);
}

#define TRIAL(function) \
  { #function, function }
static const struct {
  const char *name;
  void (*run)(void);
} trials[] = {
    TRIAL(only_the_stub),
    TRIAL(a_file_that_is_no_library),
    TRIAL(another_library),
    TRIAL(a_driver_that_fails_to_start),
    TRIAL(a_driver_of_cuda_11_4),
    TRIAL(wrong_symbol_versions),
    TRIAL(nvrtc_in_a_toolkit),
    TRIAL(nvrtc_in_conda),
    TRIAL(nvrtc_from_pip),
    TRIAL(nvrtc_without_builtins),
    TRIAL(no_nvrtc),
    TRIAL(no_opencl_platform),
    TRIAL(a_platform_with_no_name),
    TRIAL(a_platform_that_cannot_list_devices),
    TRIAL(nvrtc_in_the_working_directory),
};
enum { TRIAL_COUNT = sizeof trials / sizeof *trials };

int main(int argc, char **argv) {
  if (!realpath("/proc/self/exe", program)) return 1;
  struct CMUnitTest tests[TRIAL_COUNT];
  for (size_t i = 0; i < TRIAL_COUNT; i++) {
    if (argc > 1 && strcmp(argv[1], trials[i].name) == 0) {
      setenv("CMOCKA_TEST_ABORT", "1", 1);
      current_trial = trials[i].name;
      trials[i].run();
      return 0;
    }
    tests[i] =
        (struct CMUnitTest){.name = trials[i].name, .test_func = run_alone, .initial_state = (void *)trials[i].name};
  }
  unsetenv("KILN_CUDA_LIBRARY");
  unsetenv("KILN_NVRTC_LIBRARY");
  unsetenv("KILN_OPENCL_LIBRARY");
  return argc > 1 ? 1 : cmocka_run_group_tests(tests, NULL, NULL);
}
