/* Adds what C++ symbols tell to the kernels and globals that a binary lists. */
#ifndef KILN_BACKEND_CUDA_INSPECT_SYMBOLS_H
#define KILN_BACKEND_CUDA_INSPECT_SYMBOLS_H

#include "backend/cuda/inspect/demangle.h"
#include "binary/binary.h"

/* Gives every kernel and global its name as users write it and every parameter a declaration, drops the compiler's own
 * globals, and sorts the binary. What the parameters show of its data model overrules what it was thought to be. */
kiln_status symbols_interpret(struct binary *binary);

/* Whether a list of types has the number and sizes that the binary gave for the kernel's parameters. */
bool symbols_agree(const struct signature *kernel, const struct cxx_type *types);

/* Gives the kernel's parameters these types, if they agree. */
kiln_status symbols_set_types(struct binary *binary, struct signature *kernel, const struct cxx_type *types);

#endif
