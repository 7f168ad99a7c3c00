/* What OpenCL C may use when it is translated for CUDA. A name is listed only if all that it stands for works. */
#ifndef KILN_CLC_FEATURES_H
#define KILN_CLC_FEATURES_H

#include "clc/preprocess.h"

extern const struct preprocess_target cuda_dialect;

#endif
