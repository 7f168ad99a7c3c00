/* Asks NVRTC for the parameter types that a kernel's symbol doesn't spell: all those of an extern "C" kernel, and enums
 * and dependent types. That takes a second, shorter run, since only the first tells which kernels there are. */
#ifndef KILN_BACKEND_CUDA_NVRTC_PROBE_H
#define KILN_BACKEND_CUDA_NVRTC_PROBE_H

#include "backend/cuda/nvrtc/declarations.h"
#include "backend/cuda/nvrtc/program.h"

/* `program` has been run to give `binary`, and is of no further use. A kernel that can't be named from outside its
 * scope keeps what the binary told. */
kiln_status probe_parameters(struct program *program, const struct compiler *compiler,
                             const struct declarations *declarations, struct binary *binary);

#endif
