/* A `local` pointer parameter arrives as an offset into the launch's dynamic shared memory. */
#pragma once

alignas(128) extern __shared__ uchar dynamic_shared_memory[];

__device__ inline void *local_memory(uint offset) { return dynamic_shared_memory + offset; }
