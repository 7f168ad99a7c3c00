#include "backend/loader/search.h"

#include "os/library_files.h"
#include "os/process.h"

bool search_cuda(struct library_path *out) { return shared_library_find(cuda_driver_file.names, out); }

/* Tools such as Oclgrind stand in for the loader by being preloaded. */
bool search_opencl(struct library_path *out) {
  return shared_library_find_provider("clGetPlatformIDs", out) || shared_library_find(opencl_loader_file.names, out);
}

static bool search_nvrtc_names(const char *const *names, struct library_path *out) {
  if (!names[0]) return false;
  if (shared_library_find(names, out)) return true;
  for (const struct library_place *place = nvrtc_places; place->below; place++) {
    const char *folders = place->variable ? process_variable(place->variable) : place->folders;
    if (shared_library_find_in(folders, place->below, names, out)) return true;
  }
  return false;
}

/* One that is too new still compiles ahead of time, and gives a better message than none. */
bool search_nvrtc(int driver_major, struct library_path *out) {
  const char *fitting[NVRTC_VERSION_COUNT + 1] = {0}, *too_new[NVRTC_VERSION_COUNT + 1] = {0};
  size_t fitting_count = 0, too_new_count = 0;
  for (size_t i = 0; i < NVRTC_VERSION_COUNT; i++) {
    if (!driver_major || nvrtc_files[i].major <= driver_major) fitting[fitting_count++] = nvrtc_files[i].name;
    else too_new[too_new_count++] = nvrtc_files[i].name;
  }
  return search_nvrtc_names(fitting, out) || search_nvrtc_names(too_new, out);
}

bool search_nvrtc_sibling(const char *nvrtc_path, const char *name, struct library_path *out) {
  const char *const names[] = {name, NULL};
  return shared_library_find_beside(nvrtc_path, names, out) || shared_library_find(names, out);
}
