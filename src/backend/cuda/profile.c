/* NVIDIA's profilers. NVTX has no library to call: a profiler names one of its own in the environment, and that fills
 * in the tables of function pointers that each user of NVTX hands it. */
#include "backend/cuda/functions.h"
#include "os/process.h"

kiln_status cuda_switch_profiler(struct native_context *context, bool on) {
  CUDA_ENTER(context);
  return cuda_check(on ? cuProfilerStart() : cuProfilerStop(), "switching the profiler");
}

enum { EXPORT_CALLBACKS = 1, EXPORT_VERSION = 3, NVTX_VERSION = 3 };
enum { MODULE_CORE = 1, CORE_RANGE_PUSH = 9, CORE_RANGE_POP = 11 };
enum { MODULES = 7, LARGEST_MODULE = 16 };
static const unsigned module_sizes[MODULES] = {0, 16, 9, 15, 7, 16, 7};

static any_function functions[MODULES][LARGEST_MODULE];

static int give_table(unsigned module, any_function ***table, unsigned *size) {
  static any_function *slots[MODULES][LARGEST_MODULE + 1];
  if (module < MODULE_CORE || module >= MODULES) return 0;
  for (unsigned id = 1; id < module_sizes[module]; id++) slots[module][id] = &functions[module][id];
  if (table) *table = slots[module];
  if (size) *size = module_sizes[module];
  return 1;
}

static void hear_version(uint32_t version) { (void)version; }

static const void *give_export(uint32_t id) {
  static const struct {
    size_t struct_size;
    int (*give_table)(unsigned, any_function ***, unsigned *);
  } callbacks = {sizeof callbacks, give_table};
  static const struct {
    size_t struct_size;
    uint32_t version, reserved;
    void (*hear_version)(uint32_t);
  } version = {sizeof version, NVTX_VERSION, 0, hear_version};
  return id == EXPORT_CALLBACKS ? (const void *)&callbacks : id == EXPORT_VERSION ? (const void *)&version : NULL;
}

static int (*push_range)(const char *name);
static int (*pop_range)(void);

static void meet_profiler(void) {
  const char *named = process_variable("NVTX_INJECTION64_PATH"), *problem;
  struct library_path path;
  void *library = named && shared_library_find_named(named, &path) ? shared_library_open(path.text, &problem) : NULL;
  any_function initialize = library ? shared_library_symbol(library, "InitializeInjectionNvtx2") : NULL;
  if (!initialize || !((int (*)(const void *(*)(uint32_t)))initialize)(give_export)) return;
  push_range = (int (*)(const char *))functions[MODULE_CORE][CORE_RANGE_PUSH];
  pop_range = (int (*)(void))functions[MODULE_CORE][CORE_RANGE_POP];
}

void cuda_mark_range(const char *name) {
  static once met = ONCE_INIT;
  run_once(&met, meet_profiler);
  if (name && push_range) push_range(name);
  if (!name && pop_range) pop_range();
}
