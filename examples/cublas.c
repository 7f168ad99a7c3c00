/* A cuBLAS call between two Kiln kernels, in one graph: C = max(A B + bias, 0). */
#include "example.h"

#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <math.h>

enum { N = 256, ELEMENTS = N * N, BIAS = 2 };

static const char source[] = {
#include "cublas.cl.inc"
};

/* Kiln and the CUDA runtime share the device's primary context, so they only have to agree on the device. */
static cublasHandle_t create_blas(const kiln_device *device) {
  void *ordinal;
  KILN_MUST(kiln_device_native(device, &ordinal));
  cudaError_t error = cudaSetDevice((int)(intptr_t)ordinal);
  if (error != cudaSuccess) QUIT(EXIT_FAILURE, "the CUDA runtime: %s", cudaGetErrorString(error));

  cublasHandle_t blas;
  cublasStatus_t status = cublasCreate(&blas);
  if (status != CUBLAS_STATUS_SUCCESS) QUIT(EXIT_FAILURE, "cuBLAS: %s", cublasGetStatusString(status));
  return blas;
}

/* Kiln calls this with the native stream, and the device pointers of A, B and C. */
static kiln_status multiply(void *stream, void *const *matrices, void *blas) {
  const float one = 1, zero = 0;
  cublasStatus_t status = cublasSetStream(blas, stream);
  if (status == CUBLAS_STATUS_SUCCESS)
    status = cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, N, N, N, &one, matrices[0], N, matrices[1], N, &zero,
                         matrices[2], N);
  if (status == CUBLAS_STATUS_SUCCESS) return KILN_OK;
  fprintf(stderr, "cuBLAS: %s\n", cublasGetStatusString(status));
  return KILN_ERROR_DRIVER;
}

/* The matrices are stored by columns. */
static float element_on_cpu(int row, int column) {
  int sum = BIAS;
  for (int k = 0; k < N; k++) sum += ((k * N + row) % 7 - 3) * ((column * N + k) % 5 - 2);
  return fmaxf((float)sum, 0);
}

int main(void) {
  const kiln_device *device = find_device_or_skip("cuda");
  kiln_context gpu;
  kiln_module module;
  kiln_kernel make_matrices, add_bias_and_rectify;
  kiln_buffer a, b, c;
  KILN_MUST(kiln_context_create(KILN_CONTEXT_DESC(.device = device->id), &gpu));
  KILN_MUST(kiln_module_create(gpu, KILN_MODULE_DESC(.path = "cublas.cl", .source = source), &module));
  KILN_MUST(kiln_kernel_find(module, "make_matrices", &make_matrices));
  KILN_MUST(kiln_kernel_find(module, "add_bias_and_rectify", &add_bias_and_rectify));
  KILN_MUST(KILN_ALLOC(gpu, float, ELEMENTS, &a));
  KILN_MUST(KILN_ALLOC(gpu, float, ELEMENTS, &b));
  KILN_MUST(KILN_ALLOC(gpu, float, ELEMENTS, &c));
  cublasHandle_t blas = create_blas(device);

  /* The same three calls work on an ordinary stream. */
  kiln_graph graph;
  kiln_stream recorder, stream = kiln_context_stream(gpu);
  KILN_MUST(kiln_graph_create(gpu, &graph));
  KILN_MUST(kiln_graph_record(graph, &recorder));
  KILN_MUST(KILN_LAUNCH(recorder, make_matrices, kiln_threads(ELEMENTS), a, b));
  KILN_MUST(kiln_stream_add_native(recorder, multiply, blas, (kiln_buffer[]){a, b, c}, 3));
  KILN_MUST(KILN_LAUNCH(recorder, add_bias_and_rectify, kiln_threads(ELEMENTS), c, BIAS));
  KILN_MUST(kiln_graph_finish(graph));

  static float result[ELEMENTS];
  KILN_MUST(kiln_graph_launch(stream, graph));
  KILN_MUST(KILN_DOWNLOAD(stream, result, c, 0, ELEMENTS));

  for (int i = 0; i < ELEMENTS; i++)
    if (result[i] != element_on_cpu(i % N, i / N)) QUIT(EXIT_FAILURE, "element %d differs from the CPU's", i);
  printf("A product of %d by %d matrices between two kernels, on %s; the CPU agrees\n", N, N, device->name);
  cublasDestroy(blas);
  KILN_MUST(kiln_context_destroy(gpu));
  return EXIT_SUCCESS;
}
