#include "backend/loader/search.h"

#include "os/process.h"

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Never plain libcuda.so, which is often the toolkit's stub. */
bool search_cuda(struct library_path *out) { return shared_library_find(NAMES("libcuda.so.1"), out); }

/* Tools such as Oclgrind stand in for the loader by being preloaded. */
bool search_opencl(struct library_path *out) {
  return shared_library_find_provider("clGetPlatformIDs", out) ||
         shared_library_find(NAMES("libOpenCL.so.1", "libOpenCL.so"), out);
}

static const struct {
  int major;
  const char *name;
} nvrtc_versions[] = {{13, "libnvrtc.so.13"}, {12, "libnvrtc.so.12"}, {11, "libnvrtc.so.11.2"}};

#define PIP_FOLDERS "nvidia/cu*/lib" /* cu13 or cuda_nvrtc */
#define PYTHON_FOLDERS "lib/python3*/*-packages/" PIP_FOLDERS

/* Places off the linker's path, those that the user chose first. */
static const struct {
  const char *variable; /* holds the folders; if NULL, `folders` does */
  const char *folders, *below;
} nvrtc_places[] = {
    {"CUDA_HOME", NULL, "lib*"},
    {"CUDA_PATH", NULL, "lib*"},
    {"VIRTUAL_ENV", NULL, PYTHON_FOLDERS},
    {"CONDA_PREFIX", NULL, "lib"},
    {"CONDA_PREFIX", NULL, PYTHON_FOLDERS},
    {"PYTHONPATH", NULL, PIP_FOLDERS},
    {NULL, "/usr/local/cuda:/opt/cuda", "lib64"},
    {NULL, "/usr/local", "cuda-*/lib64"},
    {"HOME", NULL, ".local/" PYTHON_FOLDERS},
    {NULL, "/usr/local", PYTHON_FOLDERS},
};

static bool search_nvrtc_names(const char *const *names, struct library_path *out) {
  if (!names[0]) return false;
  if (shared_library_find(names, out)) return true;
  for (size_t i = 0; i < COUNT_OF(nvrtc_places); i++) {
    const char *variable = nvrtc_places[i].variable;
    const char *folders = variable ? process_variable(variable) : nvrtc_places[i].folders;
    if (shared_library_find_in(folders, nvrtc_places[i].below, names, out)) return true;
  }
  return false;
}

/* One that is too new still compiles ahead of time, and gives a better message than none. */
bool search_nvrtc(int driver_major, struct library_path *out) {
  const char *fitting[COUNT_OF(nvrtc_versions) + 1] = {0}, *too_new[COUNT_OF(nvrtc_versions) + 1] = {0};
  size_t fitting_count = 0, too_new_count = 0;
  for (size_t i = 0; i < COUNT_OF(nvrtc_versions); i++) {
    if (!driver_major || nvrtc_versions[i].major <= driver_major) fitting[fitting_count++] = nvrtc_versions[i].name;
    else too_new[too_new_count++] = nvrtc_versions[i].name;
  }
  return search_nvrtc_names(fitting, out) || search_nvrtc_names(too_new, out);
}

bool search_nvrtc_sibling(const char *nvrtc_path, const char *name, struct library_path *out) {
  return shared_library_find_beside(nvrtc_path, NAMES(name), out) || shared_library_find(NAMES(name), out);
}
