/* The vendors' libraries, each loaded at most once. All of this is thread-safe and leaves the last error alone. */
#ifndef KILN_BACKEND_LOADER_LIBRARY_H
#define KILN_BACKEND_LOADER_LIBRARY_H

#include "os/shared_library.h"

enum vendor_library { LIBRARY_CUDA, LIBRARY_NVRTC, LIBRARY_OPENCL };

struct library_state {
  bool loaded;
  const char *path;    /* NULL if no file was found */
  const char *problem; /* if not loaded, one line: the files tried and what to install */
  const char *warning; /* NULL, or one line on why a library that did load will fail: NVRTC without its builtins */
  bool stub;           /* the file is the toolkit's stub driver, which doesn't count as loaded */
};

const struct library_state *library_load(enum vendor_library library);

/* The state if library_load has finished, else NULL. */
const struct library_state *library_peek(enum vendor_library library);

/* These load the library, and take the exact symbol, such as "cuMemAlloc_v2". */
any_function library_symbol(enum vendor_library library, const char *symbol); /* NULL if it is missing */
bool library_has(enum vendor_library library, const char *symbol);

/* The full path that library_load(LIBRARY_NVRTC) opens, or NULL. NVRTC is loaded for this only if it lies on the
 * dynamic linker's path, since the linker tells no path otherwise. */
const char *nvrtc_locate(void);

/* 1000 * major + 10 * minor of the CUDA driver or NVRTC. 0 if it is missing, and always for OpenCL. */
int library_version(enum vendor_library library);

#endif
