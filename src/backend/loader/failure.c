/* Turns a vendor's code, or a symbol that isn't there, into this thread's last error. */
#include "backend/loader/forward.h"
#include "backend/loader/loader.h"
#include "backend/loader/results.h"
#include "base/error.h"
#include "base/text.h"
#include "os/process.h"

/* The last symbol that this thread called in vain, until the next failure is reported. */
static _Thread_local struct missing_symbol {
  const char *name;
  enum vendor_library library;
  int since;
} last_missing;

static const struct {
  int no_library, no_symbol;
  const char *update;
} conventions[] = {
    [LIBRARY_CUDA] = {CUDA_ERROR_NO_DEVICE, CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER, "update the NVIDIA driver"},
    [LIBRARY_NVRTC] = {NVRTC_ERROR_INTERNAL_ERROR, NVRTC_ERROR_INTERNAL_ERROR, "install a newer NVRTC"},
    [LIBRARY_OPENCL] = {CL_PLATFORM_NOT_FOUND_KHR, CL_INVALID_OPERATION, "install a newer OpenCL loader"},
};

int forward_missing_code(enum vendor_library library) {
  const struct library_state *state = library_load(library);
  if (state->stub) return CUDA_ERROR_STUB_LIBRARY;
  return state->loaded ? conventions[library].no_symbol : conventions[library].no_library;
}

void *forward_missing_pointer(int32_t *code) {
  if (code) *code = forward_missing_code(LIBRARY_OPENCL);
  return NULL;
}

static bool is_about_missing_symbol(enum vendor_library library, int code) {
  return last_missing.name && last_missing.library == library && code == conventions[library].no_symbol;
}

static void describe_missing_symbol(struct text *out, const struct missing_symbol *missing) {
  const char *vendor = vendor_name(missing->library);
  text_printf(out, "%s came with %s %d.%d and is missing from %s", missing->name, vendor, missing->since / 1000,
              missing->since % 1000 / 10, library_load(missing->library)->path);
  int version = library_version(missing->library);
  if (version) text_printf(out, " (%s %d.%d)", vendor, version / 1000, version % 1000 / 10);
  text_printf(out, "; %s", conventions[missing->library].update);
}

/* Says why `code` came, which Kiln sometimes knows better than the code does. */
static kiln_status describe_cause(struct text *out, enum vendor_library library, int code) {
  const struct library_state *state = library_peek(library);
  if (state && !state->loaded && code == forward_missing_code(library)) {
    text_puts(out, state->problem);
    return library == LIBRARY_NVRTC ? KILN_ERROR_UNSUPPORTED : KILN_ERROR_NO_DEVICE;
  }
  if (is_about_missing_symbol(library, code)) {
    describe_missing_symbol(out, &last_missing);
    return KILN_ERROR_UNSUPPORTED;
  }
  if (library == LIBRARY_NVRTC && code == NVRTC_ERROR_BUILTIN_OPERATION_FAILURE && state && state->warning) {
    text_puts(out, state->warning);
    return KILN_ERROR_UNSUPPORTED;
  }
  if (library == LIBRARY_CUDA && code == CUDA_ERROR_NOT_INITIALIZED && process_forked()) {
    text_puts(out, "CUDA doesn't survive fork; fork before the first CUDA call, or exec in the child");
    return KILN_ERROR_DEVICE_LOST;
  }
  const char *description = result_description(library, code);
  text_puts(out, description ? description : "a code that Kiln doesn't know");
  return result_status(library, code);
}

static kiln_status report(enum vendor_library library, int code, const char *doing, const char *file, int line) {
  if (code == 0) return KILN_OK;
  if (!doing) doing = vendor_name(library);

  struct text message = {0};
  text_puts(&message, doing);
  size_t place_start = message.length;
  if (file) text_printf(&message, " at %s:%d", file, line);
  size_t place_length = message.length - place_start;
  const char *name = result_name(library, code);
  if (name) text_printf(&message, ": %s (%d): ", name, code);
  else text_printf(&message, ": %s error %d: ", vendor_name(library), code);
  kiln_status status = describe_cause(&message, library, code);
  last_missing.name = NULL;

  if (message.out_of_memory) {
    error_set(status, code, "%s: %s error %d", doing, vendor_name(library), code);
  } else {
    error_set(status, code, "%s", message.data);
    error_note_place(file, line, place_start, place_length);
  }
  text_free(&message);
  return status;
}

any_function forward_resolve(_Atomic any_function *slot, enum vendor_library library, const char *symbol, int since) {
  any_function function = library_symbol(library, symbol);
  if (function) {
    atomic_store_explicit(slot, function, memory_order_release);
    return function;
  }
  /* The message is there for programs that check codes their own way, and the note for KILN_CU and its like. */
  struct missing_symbol missing = {symbol, library, since};
  last_missing = missing;
  report(library, forward_missing_code(library), symbol, NULL, 0);
  last_missing = missing;
  return NULL;
}

kiln_status cuda_failure(CUresult code, const char *doing) { return report(LIBRARY_CUDA, code, doing, NULL, 0); }
kiln_status nvrtc_failure(nvrtcResult code, const char *doing) { return report(LIBRARY_NVRTC, code, doing, NULL, 0); }
kiln_status opencl_failure(cl_int code, const char *doing) { return report(LIBRARY_OPENCL, code, doing, NULL, 0); }

kiln_status kiln_cu_status(int code, const char *call, const char *file, int line) {
  return report(LIBRARY_CUDA, code, call, file, line);
}

kiln_status kiln_nvrtc_status(int code, const char *call, const char *file, int line) {
  return report(LIBRARY_NVRTC, code, call, file, line);
}

kiln_status kiln_cl_status(int code, const char *call, const char *file, int line) {
  return report(LIBRARY_OPENCL, code, call, file, line);
}
