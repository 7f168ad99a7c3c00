/* What release 1.1 added for kernels in OpenCL C. */
#include <kiln/block.h>

kernel void ids(global int *out, global const int3 *added) {
  out[get_global_id(0) - get_global_offset(0)] = get_global_id(0) + added->z;
}

kernel void over_block(global int *out) {
  BLOCK_SCRATCH(scratch);
  int place = get_local_id(0);
  out[place] = block_inclusive_sum_int(place + 1, scratch);
}

kernel void middle(write_only image2d_t to, read_only image2d_t from, sampler_t how) {
  write_imagef(to, (int2)(0, 0), read_imagef(from, how, (float2)(0.5f, 0.5f)));
}

kernel void layers(global int *out, read_only image2d_array_t stack) { *out = (int)get_image_array_size(stack); }

/* Nothing calls these, since a CPU's compiler takes long over barriers. */
#define USE_EVERY_HELPER(T)                                                                            \
  T every_helper_##T(T x, block_scratch scratch) {                                                     \
    return block_sum_##T(x, scratch) + block_min_##T(x, scratch) + block_max_##T(x, scratch) +         \
           block_inclusive_sum_##T(x, scratch) + block_exclusive_sum_##T(x, scratch) +                 \
           block_broadcast_##T(x, 0, scratch);                                                         \
  }
USE_EVERY_HELPER(int)
USE_EVERY_HELPER(uint)
USE_EVERY_HELPER(long)
USE_EVERY_HELPER(ulong)
USE_EVERY_HELPER(float)
#ifdef cl_khr_fp64
USE_EVERY_HELPER(double)
#endif

#ifdef __KILN_CUDA__
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void newer_language(global float *out, half x) {
  out[get_global_id(0)] = sub_group_reduce_add((float)(x * x)) + work_group_reduce_max((float)get_local_id(0));
}
#endif
