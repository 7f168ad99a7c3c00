/* What release 1.1 added for kernels in CUDA C++. */
#include <kiln/block.h>
#include <kiln/image.h>
#include <stdint.h>

/* As <cuda_bf16.h> has it, which a machine with NVRTC alone lacks. */
struct __nv_bfloat16 {
  unsigned short bits;
};

extern "C" __global__ void store(__nv_bfloat16 *out, __nv_bfloat16 value) { *out = value; }

extern "C" __global__ void over_block(int *out) {
  BLOCK_SCRATCH(scratch);
  out[threadIdx.x] = block_inclusive_sum_int(threadIdx.x + 1, scratch);
}

extern "C" __global__ void middle(kiln_image_view to, kiln_image_view from) {
  float4 color = kiln_image_sample(from, KILN_SAMPLER_LINEAR | KILN_SAMPLER_NORMALIZED, 0.5f, 0.5f);
  color.w = kiln_image_read(from, from.width - 1, from.height - 1).w - 2;
  kiln_image_write(to, 0, 0, color);
}

/* cuda.kiln was made on Windows, so there this long has 32 bits. */
__global__ void widen(int64_t *out, long value) { *out = value; }

__device__ void copy_integers(const kiln_image_view &to, const kiln_image_view &from) {
  kiln_image_write_int(to, 0, 0, kiln_image_read_int(from, 0, 0));
}
