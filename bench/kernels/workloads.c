#include "workloads.h"

#include <math.h>

static const char triad_cl[] = {
#include "triad.cl.inc"
};
static const char triad_cu[] = {
#include "triad.cu.inc"
};
static const char reduction_cl[] = {
#include "reduction.cl.inc"
};
static const char reduction_cu[] = {
#include "reduction.cu.inc"
};
static const char matrix_product_cl[] = {
#include "matrix_product.cl.inc"
};
static const char matrix_product_cu[] = {
#include "matrix_product.cu.inc"
};
static const char stencil_cl[] = {
#include "stencil.cl.inc"
};
static const char stencil_cu[] = {
#include "stencil.cu.inc"
};
static const char histogram_cl[] = {
#include "histogram.cl.inc"
};
static const char histogram_cu[] = {
#include "histogram.cu.inc"
};
static const char n_body_cl[] = {
#include "n_body.cl.inc"
};
static const char n_body_cu[] = {
#include "n_body.cu.inc"
};
static const char half_pairs_cl[] = {
#include "half_pairs.cl.inc"
};
static const char half_pairs_cu[] = {
#include "half_pairs.cu.inc"
};
static const char sub_group_sums_cl[] = {
#include "sub_group_sums.cl.inc"
};
static const char sub_group_sums_cu[] = {
#include "sub_group_sums.cu.inc"
};
static const char constant_table_cl[] = {
#include "constant_table.cl.inc"
};
static const char constant_table_cu[] = {
#include "constant_table.cu.inc"
};

enum { WARP = 32, BLOCK = 256, STRIDE = 1 << 20, LANES = 4, MATRIX_SIDE = 2048, IMAGE_SIDE = 8192, BODIES = 1 << 16 };

static double triad(const float *in, size_t n, size_t index) { return in[index] + 3.0 * in[LANES * n + index]; }

static double reduction(const float *in, size_t n, size_t index) {
  double sum = 0;
  for (size_t start = index * BLOCK; start < n; start += STRIDE)
    for (size_t i = 0; i < BLOCK; i++) sum += in[start + i];
  return sum;
}

static double matrix_product(const float *in, size_t n, size_t index) {
  double sum = 0;
  for (size_t k = 0; k < n; k++) sum += (double)in[index / n * n + k] * in[(n + k) * n + index % n];
  return sum;
}

static double stencil(const float *in, size_t n, size_t index) {
  size_t x = index % n, y = index / n;
  return 0.2 * (in[index] + in[index - (x > 0)] + in[index + (x < n - 1)] + in[index - n * (y > 0)] +
                in[index + n * (y < n - 1)]);
}

static double histogram(const float *in, size_t n, size_t index) {
  double count = 0;
  for (size_t start = index / BLOCK * BLOCK; start < n; start += STRIDE)
    for (size_t i = 0; i < BLOCK; i++) count += (size_t)(in[start + i] * 256) == index % BLOCK;
  return count;
}

static double n_body(const float *in, size_t n, size_t index) {
  const float *body = in + index / LANES * LANES;
  size_t axis = index % LANES;
  double pull = 0;
  for (const float *other = in; axis < 3 && other < in + LANES * n; other += LANES) {
    double squared = 0.01;
    for (int i = 0; i < 3; i++) squared += (other[i] - body[i]) * (other[i] - body[i]);
    pull += (other[axis] - body[axis]) * other[3] / (squared * sqrt(squared));
  }
  return pull;
}

/* Both recurrences have long since settled. */
static double half_pairs(const float *in, size_t n, size_t index) {
  (void)n;
  return 0.25 / pow(1 - 0.5 * in[index], 2);
}

static double sub_group_sums(const float *in, size_t n, size_t index) {
  double sum = 0;
  for (size_t i = 0; i < WARP; i++) sum += in[index / WARP * WARP * n + index % WARP * WARP + i];
  return sum;
}

static double constant_table(const float *in, size_t n, size_t index) {
  (void)in;
  uint32_t value = index;
  for (size_t i = 0; i < n; i++) value = value * 5 + 7 + value % 64;
  return value & 0xffff;
}

#define LINE(count)                                         \
  {                                                         \
    .dimensions = 1, .threads = {count}, .block = { BLOCK } \
  }
#define SQUARE(side, width)                                                       \
  {                                                                               \
    .dimensions = 2, .threads = {side, side}, .block = { width, BLOCK / (width) } \
  }
#define WORKLOAD(name, count, threads, output_count, ...) \
  { #name, name##_cl, name##_cu, name, threads, output_count, .n = (count), .tolerance = __VA_ARGS__ }

const struct workload workloads[WORKLOAD_COUNT] = {
    WORKLOAD(triad, OUTPUT_FLOATS / LANES, LINE(OUTPUT_FLOATS / LANES), OUTPUT_FLOATS, 1e-6),
    WORKLOAD(reduction, INPUT_FLOATS, LINE(STRIDE), STRIDE / BLOCK, 0.05),
    WORKLOAD(matrix_product, MATRIX_SIDE, SQUARE(MATRIX_SIDE, 16), MATRIX_SIDE *MATRIX_SIDE, 0.01),
    WORKLOAD(stencil, IMAGE_SIDE, SQUARE(IMAGE_SIDE, 64), IMAGE_SIDE *IMAGE_SIDE, 1e-6),
    WORKLOAD(histogram, INPUT_FLOATS, LINE(STRIDE), STRIDE, 0),
    WORKLOAD(n_body, BODIES, LINE(BODIES), LANES *BODIES, 5),
    WORKLOAD(half_pairs, 256, LINE(8 * STRIDE), 16 * STRIDE, 0.005, .vendor_lacks = true, .twin_needs_toolkit = true),
    WORKLOAD(sub_group_sums, WARP, LINE(INPUT_FLOATS / WARP), INPUT_FLOATS / WARP, 1e-4, .vendor_lacks = true),
    WORKLOAD(constant_table, 64, LINE(16 * STRIDE), 16 * STRIDE, 0, .takes_zero = true),
};
