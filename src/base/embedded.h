/* Headers for kernels, built into the library: "kiln/kernel.h", "builtins/NAME.hpp" and "nvrtc/NAME.hpp". */
#ifndef KILN_BASE_EMBEDDED_H
#define KILN_BASE_EMBEDDED_H

struct embedded_file {
  const char *name, *text;
};

extern const struct embedded_file embedded_files[]; /* ends with a NULL name */

const char *embedded_text(const char *name); /* NULL if there is no such file */

/* A hash of the library's own code for building modules. */
extern const char library_fingerprint[];

#endif
