/* What the back ends need beyond the raw headers: whether a vendor's library is there, and its failures as Kiln's. */
#ifndef KILN_BACKEND_LOADER_LOADER_H
#define KILN_BACKEND_LOADER_LOADER_H

#include <kiln/cuda.h>
#include <kiln/nvrtc.h>
#include <kiln/opencl.h>

#include "backend/loader/library.h"

/* Each sets the last error to "DOING: NAME (number): description" and gives the status that the code stands for.
 * Success gives KILN_OK and sets nothing. */
kiln_status cuda_failure(CUresult code, const char *doing);
kiln_status nvrtc_failure(nvrtcResult code, const char *doing);
kiln_status opencl_failure(cl_int code, const char *doing);

#endif
