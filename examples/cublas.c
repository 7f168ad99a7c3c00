/* A cuBLAS call between two Kiln kernels, on one stream and with no wait between them: C = max(A B + bias, 0). */
#include "example.h"

#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <err.h>
#include <math.h>

enum { N = 256, ELEMENTS = N * N, BIAS = 2 };

static const char source[] = {
#include "cublas.cl.inc"
};

static void must_blas(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) errx(EXIT_FAILURE, "cuBLAS: %s", cublasGetStatusString(status));
}

/* Kiln and the CUDA runtime share the device's primary context, so they only have to agree on the device. */
static cublasHandle_t create_blas(const kiln_device *device, kiln_stream stream) {
  void *ordinal, *native_stream;
  KILN_MUST(kiln_device_native(device, &ordinal));
  KILN_MUST(kiln_stream_native(stream, &native_stream));
  cudaError_t error = cudaSetDevice((int)(intptr_t)ordinal);
  if (error != cudaSuccess) errx(EXIT_FAILURE, "the CUDA runtime: %s", cudaGetErrorString(error));

  cublasHandle_t blas;
  must_blas(cublasCreate(&blas));
  must_blas(cublasSetStream(blas, native_stream));
  return blas;
}

/* Naming the stream tells Kiln's pool where the buffer is in use. */
static float *pointer_to(kiln_buffer buffer, kiln_stream stream) {
  void *pointer;
  KILN_MUST(kiln_buffer_native(buffer, stream, &pointer));
  return pointer;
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
  kiln_stream stream = kiln_context_stream(gpu);
  cublasHandle_t blas = create_blas(device, stream);

  static float result[ELEMENTS];
  const float one = 1, zero = 0;
  KILN_MUST(KILN_LAUNCH(stream, make_matrices, kiln_threads(ELEMENTS), a, b));
  must_blas(cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, N, N, N, &one, pointer_to(a, stream), N, pointer_to(b, stream),
                        N, &zero, pointer_to(c, stream), N));
  KILN_MUST(KILN_LAUNCH(stream, add_bias_and_rectify, kiln_threads(ELEMENTS), c, BIAS));
  KILN_MUST(KILN_DOWNLOAD(stream, result, c, 0, ELEMENTS));

  for (int i = 0; i < ELEMENTS; i++)
    if (result[i] != element_on_cpu(i % N, i / N)) errx(EXIT_FAILURE, "element %d differs from the CPU's", i);
  printf("A product of %d by %d matrices between two kernels, on %s; the CPU agrees\n", N, N, device->name);
  must_blas(cublasDestroy(blas));
  KILN_MUST(kiln_context_destroy(gpu));
  return EXIT_SUCCESS;
}
