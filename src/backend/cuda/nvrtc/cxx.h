/* Compiles CUDA C++. */
#ifndef KILN_BACKEND_CUDA_NVRTC_CXX_H
#define KILN_BACKEND_CUDA_NVRTC_CXX_H

#include "backend/cuda/nvrtc/compilation.h"

kiln_status compile_cxx(struct compilation *compilation, struct binary *out);

#endif
