/* Where each vendor's library is looked for when no KILN_*_LIBRARY variable names it. */
#ifndef KILN_BACKEND_LOADER_SEARCH_H
#define KILN_BACKEND_LOADER_SEARCH_H

#include "os/shared_library.h"

bool search_cuda(struct library_path *out);
bool search_opencl(struct library_path *out);

/* Prefers an NVRTC whose code a driver of that major version can run; 0 stands for no driver. */
bool search_nvrtc(int driver_major, struct library_path *out);

/* The file called `name` that belongs with the NVRTC at `nvrtc_path`. */
bool search_nvrtc_sibling(const char *nvrtc_path, const char *name, struct library_path *out);

#endif
