/* Where the vendors' DLLs are found, and where they must not be. A process looks for each only once, so every trial
 * has a process of its own. */
#include <windows.h>

#include "modules/support.h"

/* The folder in which the test runs, with more of a path after it. */
static const char *here(const char *below) {
  char folder[MAX_PATH];
  GetCurrentDirectoryA(sizeof folder, folder);
  return printed("%s\\%s", folder, below);
}

static void copy_driver_to(const char *path) {
  struct file driver = read_file(getenv("KILN_CUDA_LIBRARY"));
  write_bytes(path, driver.bytes, driver.length);
}

/* Windows needs PATH to start a trial, and sets ProgramFiles itself, so a trial replaces them once it runs. */
static void adopt(const wchar_t *name, const wchar_t *trial_name) {
  wchar_t value[1024] = L"";
  GetEnvironmentVariableW(trial_name, value, LENGTH(value));
  SetEnvironmentVariableW(name, value);
}

static const kiln_backend *cuda_with_trial_path(void) {
  adopt(L"PATH", L"TRIAL_PATH");
  adopt(L"ProgramFiles", L"TRIAL_ProgramFiles");
  return kiln_backend_at(0);
}

static int print_driver(void) {
  const kiln_backend *cuda = cuda_with_trial_path();
  return printf("%s", cuda->problem ? cuda->problem : cuda->library) < 0;
}

static int print_compiler(void) {
  const kiln_backend *cuda = cuda_with_trial_path();
  return printf("%s", cuda->compiler ? cuda->compiler : cuda->compiler_problem) < 0;
}

static const char *driver_found(const char *path, const char *name) {
  return run_role("driver", KILN_LIST(printed("TRIAL_PATH=%s", path), printed("KILN_CUDA_LIBRARY=%s", name)))->output;
}

TEST(the_working_directory_is_never_searched) {
  copy_driver_to("nvcuda.dll");
  const char *rooted = here("") + strlen("C:"), *drive = printed("%.2s", here(""));
  const char *relative_folders = printed(".;;%s;%s", drive, rooted);
  assert_contains(driver_found(relative_folders, ""), "nvcuda.dll was not found");
  assert_contains(driver_found(relative_folders, "nvcuda.dll"), "names nvcuda.dll, which was not found");
  assert_string_equal(driver_found("", ".\\nvcuda.dll"), here("nvcuda.dll"));
}

TEST(a_driver_is_found_on_the_path) {
  copy_driver_to("драйвер; 驱动/nvcuda.dll");
  const char *path = printed("C:\\missing;\"%s\"", here("драйвер; 驱动"));
  assert_string_equal(driver_found(path, ""), here("драйвер; 驱动\\nvcuda.dll"));
}

TEST(a_driver_is_found_beside_the_program) {
  char program[MAX_PATH];
  GetModuleFileNameA(NULL, program, sizeof program);
  *strrchr(program, '\\') = '\0';
  const char *beside = printed("%s\\driver_beside.dll", program); /* by its own name, other tests would find it */
  copy_driver_to(beside);
  const char *found = driver_found("", "driver_beside.dll");
  assert_true(remove_tree(beside));
  assert_string_equal(found, beside);
}

TEST(a_damaged_driver_is_named) {
  write_text("broken/nvcuda.dll", "This is no DLL.");
  assert_contains(driver_found(here("broken"), ""), "broken\\nvcuda.dll can't be loaded (it is damaged");
}

TEST(nvrtc_is_found_where_it_gets_installed) {
  static const struct {
    const char *variable, *file;
  } places[] = {
      {"CUDA_PATH", "bin\\x64\\nvrtc64_130_0.dll"},
      {"CUDA_PATH", "bin\\nvrtc64_120_0.dll"},
      {"TRIAL_ProgramFiles", "NVIDIA GPU Computing Toolkit\\CUDA\\v11.8\\bin\\nvrtc64_112_0.dll"},
      {"CONDA_PREFIX", "Library\\bin\\nvrtc64_120_0.dll"},
      {"VIRTUAL_ENV", "Lib\\site-packages\\nvidia\\cuda_nvrtc\\bin\\nvrtc64_120_0.dll"},
      {"APPDATA", "Python\\Python312\\site-packages\\nvidia\\cu13\\bin\\x86_64\\nvrtc64_130_0.dll"},
  };
  for (size_t i = 0; i < LENGTH(places); i++) {
    const char *root = here(printed("Zoë %zu", i)), *file = printed("%s\\%s", root, places[i].file);
    write_text(file, "");
    assert_string_equal(run_role("compiler", KILN_LIST(printed("%s=%s", places[i].variable, root)))->output, file);
  }
  write_text("nvrtc64_130_0.dll", "");
  assert_contains(run_role("compiler", KILN_LIST("CUDA_PATH=."))->output, "nvrtc64_112_0.dll were not found");
}

static int compile(void) {
  cuda_with_trial_path();
  kiln_bundle *bundle;
  KILN_MUST(kiln_bundle_create(KILN_MODULE_DESC(.source = ANSWER_CU("1")), KILN_LIST("sm_90"), &bundle));
  kiln_bundle_destroy(bundle);
  return 0;
}

/* NVRTC itself looks for its second DLL only on the search path. */
TEST(nvrtc_compiles_from_a_folder_off_the_path) {
  assert_role_passes("compile", KILN_LIST(printed("KILN_NVRTC_LIBRARY=%s", kiln_backend_at(0)->compiler)));
}

/* Windows doesn't come with it. */
TEST(a_compressed_fatbin_names_the_dll_that_it_needs) {
  struct file fatbin = read_project_file("tests/modules/binaries/zstd.fatbin");
  assert_fails(TRY_CREATE(.source = fatbin.bytes, .source_bytes = fatbin.length), KILN_ERROR_UNSUPPORTED,
               "libzstd.dll can't be used to unpack it");
  assert_contains(kiln_error_message(), "beside the program, or build with nvcc --no-compress");
}

int main(int argc, char **argv) {
  const char *role = argc == 3 ? argv[2] : ""; /* is_role would need a device */
  if (!strcmp(role, "driver")) return print_driver();
  if (!strcmp(role, "compiler")) return print_compiler();
  if (!strcmp(role, "compile")) return compile();
  return RUN_ON_DEVICES(argc, argv, FOLDER_TEST(the_working_directory_is_never_searched),
                        FOLDER_TEST(a_driver_is_found_on_the_path), FOLDER_TEST(a_driver_is_found_beside_the_program),
                        FOLDER_TEST(a_damaged_driver_is_named), FOLDER_TEST(nvrtc_is_found_where_it_gets_installed),
                        FOLDER_TEST(nvrtc_compiles_from_a_folder_off_the_path),
                        FOLDER_TEST(a_compressed_fatbin_names_the_dll_that_it_needs));
}
