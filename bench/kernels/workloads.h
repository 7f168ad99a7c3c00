/* The six kernels. Each is NAME(out, in, n), in NAME.cl and NAME.cu. */
#ifndef KILN_BENCH_WORKLOADS_H
#define KILN_BENCH_WORKLOADS_H

#include <kiln/kiln.h>

enum { INPUT_FLOATS = 1 << 27, OUTPUT_FLOATS = 1 << 26, WORKLOAD_COUNT = 6 };

struct workload {
  const char *name, *opencl_c, *cuda;
  int n;
  kiln_grid grid;
  size_t outputs;
  double tolerance;
  double (*expected)(const float *in, size_t n, size_t index); /* one output, worked out on the host */
};

extern const struct workload workloads[WORKLOAD_COUNT];

#endif
