#include "backend/loader/library.h"

#include <stdarg.h>
#include <stdio.h>

#include <kiln/cuda.h>
#include <kiln/nvrtc.h>

#include "backend/loader/search.h"
#include "os/library_files.h"
#include "os/process.h"
#include "os/thread.h"

static const struct vendor {
  const char *variable;
  const char *description, *first_symbol;
  const struct library_file *file; /* NULL for NVRTC, which has several */
} vendors[] = {
    [LIBRARY_CUDA] = {"KILN_CUDA_LIBRARY", "a CUDA driver", "cuInit", &cuda_driver_file},
    [LIBRARY_NVRTC] = {"KILN_NVRTC_LIBRARY", "NVRTC", "nvrtcVersion", NULL},
    [LIBRARY_OPENCL] = {"KILN_OPENCL_LIBRARY", "an OpenCL library", "clGetPlatformIDs", &opencl_loader_file},
};

/* The outcome lasts as long as the process, so it has room of its own rather than an allocation that could fail. */
static struct library {
  struct library_state state;
  _Atomic bool settled;
  void *handle;
  int version;
  struct library_path path;
  char explanation[1024];
} libraries[COUNT_OF(vendors)];

static PRINTF_LIKE(2) const char *explain(struct library *library, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(library->explanation, sizeof library->explanation, format, arguments);
  va_end(arguments);
  return library->explanation;
}

static bool search(enum vendor_library which, struct library_path *out) {
  if (which == LIBRARY_NVRTC) return search_nvrtc(library_version(LIBRARY_CUDA) / 1000, out);
  return which == LIBRARY_CUDA ? search_cuda(out) : search_opencl(out);
}

static const char *explain_absence(struct library *library, const struct library_file *file) {
  if (file) return explain(library, "%s was not found (%s); %s", file->names[0], library->path.problem, file->cure);
  return explain(library,
                 "%s, %s and %s were not found on the library path or in a CUDA toolkit, conda or pip (%s); install "
                 "the CUDA toolkit or pip's nvidia-cuda-nvrtc-cu12, or set KILN_NVRTC_LIBRARY to the file",
                 nvrtc_files[0].name, nvrtc_files[1].name, nvrtc_files[2].name, library->path.problem);
}

static void locate(enum vendor_library which) {
  struct library *library = &libraries[which];
  const char *variable = vendors[which].variable, *chosen = process_variable(variable);
  if (chosen ? shared_library_find_named(chosen, &library->path) : search(which, &library->path)) {
    library->state.path = library->path.text;
  } else if (chosen) {
    library->state.problem =
        explain(library, "%s names %s, which was not found; correct or unset it", variable, chosen);
  } else {
    library->state.problem = explain_absence(library, vendors[which].file);
  }
}

static bool open_located(enum vendor_library which) {
  struct library *library = &libraries[which];
  const struct vendor *vendor = &vendors[which];
  const char *path = library->state.path, *reason;
  if (!path) return false;

  process_watch_forks();
  library->handle = shared_library_open(path, &reason);
  if (!library->handle) {
    library->state.problem = explain(library, "%s can't be loaded (%s); reinstall it, or set %s to a working copy",
                                     path, reason, vendor->variable);
  } else if (!shared_library_symbol(library->handle, vendor->first_symbol)) {
    library->state.problem = explain(library, "%s is not %s: it has no %s; set %s to the right file", path,
                                     vendor->description, vendor->first_symbol, vendor->variable);
  }
  return !library->state.problem;
}

static void check_for_stub(struct library *cuda) {
  CUresult (*get_version)(int *) = (CUresult(*)(int *))shared_library_symbol(cuda->handle, "cuDriverGetVersion");
  if (!get_version || get_version(&cuda->version) != CUDA_ERROR_STUB_LIBRARY) return;
  cuda->state.stub = true;
  cuda->state.problem = explain(cuda,
                                "%s is the toolkit's stub driver, which is only for linking; install the NVIDIA "
                                "driver, and keep the stub off the library path",
                                cuda->state.path);
}

/* NVRTC asks for its builtins by bare name when it first compiles, which finds them only if they are open already or
 * on the linker's path. */
static void open_builtins(struct library *nvrtc) {
  int major = 0, minor = 0;
  ((nvrtcResult(*)(int *, int *))shared_library_symbol(nvrtc->handle, "nvrtcVersion"))(&major, &minor);
  nvrtc->version = 1000 * major + 10 * minor;

  char name[64];
  snprintf(name, sizeof name, nvrtc_builtins_format, major, minor);
  struct library_path path;
  const char *reason = "it was not found";
  if (search_nvrtc_sibling(nvrtc->state.path, name, &path) && shared_library_open(path.text, &reason)) return;
  nvrtc->state.warning = explain(nvrtc, "%s can't compile without %s (%s); put that file in the same folder",
                                 nvrtc->state.path, name, reason);
}

static void settle(struct library *library) {
  library->state.loaded = !library->state.problem;
  atomic_store(&library->settled, true);
}

static void load_cuda(void) {
  locate(LIBRARY_CUDA);
  if (open_located(LIBRARY_CUDA)) check_for_stub(&libraries[LIBRARY_CUDA]);
  settle(&libraries[LIBRARY_CUDA]);
}

static void load_nvrtc(void) {
  if (nvrtc_locate() && open_located(LIBRARY_NVRTC)) open_builtins(&libraries[LIBRARY_NVRTC]);
  settle(&libraries[LIBRARY_NVRTC]);
}

static void load_opencl(void) {
  locate(LIBRARY_OPENCL);
  open_located(LIBRARY_OPENCL);
  settle(&libraries[LIBRARY_OPENCL]);
}

static void locate_nvrtc(void) { locate(LIBRARY_NVRTC); }

const char *nvrtc_locate(void) {
  static once located = ONCE_INIT;
  run_once(&located, locate_nvrtc);
  return libraries[LIBRARY_NVRTC].state.path;
}

const struct library_state *library_load(enum vendor_library library) {
  static void (*const loaders[])(void) = {
      [LIBRARY_CUDA] = load_cuda, [LIBRARY_NVRTC] = load_nvrtc, [LIBRARY_OPENCL] = load_opencl};
  static once tried[] = {ONCE_INIT, ONCE_INIT, ONCE_INIT};
  run_once(&tried[library], loaders[library]);
  return &libraries[library].state;
}

const struct library_state *library_peek(enum vendor_library library) {
  return atomic_load(&libraries[library].settled) ? &libraries[library].state : NULL;
}

any_function library_symbol(enum vendor_library library, const char *symbol) {
  return library_load(library)->loaded ? shared_library_symbol(libraries[library].handle, symbol) : NULL;
}

bool library_has(enum vendor_library library, const char *symbol) { return library_symbol(library, symbol) != NULL; }

int library_version(enum vendor_library library) {
  return library_load(library)->loaded ? libraries[library].version : 0;
}
