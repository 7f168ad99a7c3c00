/* The kernels on buffers. Each is NAME(out, in, n), in NAME.cl and NAME.cu. */
#ifndef KILN_BENCH_WORKLOADS_H
#define KILN_BENCH_WORKLOADS_H

#include <stdbool.h>

#include <kiln/kiln.h>

enum { INPUT_FLOATS = 1 << 27, OUTPUT_FLOATS = 1 << 26, WORKLOAD_COUNT = 9 };

struct workload {
  const char *name, *opencl_c, *cuda;
  double (*expected)(const float *in, size_t n, size_t index); /* one output, worked out on the host */
  kiln_grid grid;
  size_t outputs;
  double tolerance;
  int n;
  bool takes_zero;         /* a fourth argument: a small buffer that holds 0 */
  bool vendor_lacks;       /* NVIDIA's OpenCL has no sub-groups, and no built-ins on half */
  bool twin_needs_toolkit; /* for a header, so NVRTC alone can't compile it */
};

extern const struct workload workloads[WORKLOAD_COUNT];

#endif
