/* Barriers and fences. */
#pragma once

__device__ inline void barrier(uint) { ::__syncthreads(); }

__device__ inline void mem_fence(uint flags) {
  constexpr uint global_memory = 2; /* CLK_GLOBAL_MEM_FENCE */
  if (flags & global_memory) ::__threadfence();
  else ::__threadfence_block();
}
__device__ inline void read_mem_fence(uint flags) { mem_fence(flags); }
__device__ inline void write_mem_fence(uint flags) { mem_fence(flags); }
