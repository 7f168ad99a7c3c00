/* Headers for kernels, built into the library: "kiln/kernel.h" and "builtins/NAME.hpp". */
#ifndef KILN_BASE_EMBEDDED_H
#define KILN_BASE_EMBEDDED_H

struct embedded_file {
  const char *name, *text;
};

extern const struct embedded_file embedded_files[]; /* ends with a NULL name */

#endif
