/* What the libraries that Kiln loads are called on this system, and where they get installed. */
#ifndef KILN_OS_LIBRARY_FILES_H
#define KILN_OS_LIBRARY_FILES_H

#include "base/common.h"

struct library_file {
  const char *names[4]; /* ends with NULL; an earlier one wins */
  const char *cure;     /* for a message that says it is missing */
};
extern const struct library_file cuda_driver_file, opencl_loader_file, lz4_file, zstd_file;

/* For a message that says the OpenCL loader found no driver. */
extern const struct opencl_drivers {
  const char *list; /* where the loader looks */
  const char *one_for_cpus;
} opencl_drivers;

/* NVRTC has a name for each major version of CUDA, newest first. */
enum { NVRTC_VERSION_COUNT = 3 };
extern const struct nvrtc_file {
  int major;
  const char *name;
} nvrtc_files[NVRTC_VERSION_COUNT];

/* The name of NVRTC's second file, as a format for its major and minor version. */
extern const char nvrtc_builtins_format[];

/* Where NVRTC may be when it is off the system's search path. Places that the user chose come first, and the list ends
 * with one that has no `below`. */
extern const struct library_place {
  const char *variable; /* holds the folders; if NULL, `folders` does */
  const char *folders;
  const char *below; /* may hold wildcards */
} nvrtc_places[];

#endif
