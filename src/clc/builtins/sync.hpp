/* Barriers and fences. */
#pragma once

/* As in the table of built-in constants. */
enum : uint { global_memory = 2, image_memory = 4 };
enum : uint { relaxed, acquire = 2, release, acquire_release, sequential };
enum : uint { work_item_scope, work_group_scope, device_scope, all_devices_scope, sub_group_scope };

__device__ inline void sequential_fence(uint scope) {
  if (scope == all_devices_scope) ::__threadfence_system();
  else if (scope == device_scope) ::__threadfence();
  else ::__threadfence_block();
}

/* Cheaper, since it needs no place in one order of all fences. */
__device__ inline void acquire_release_fence(uint scope) {
#if __CUDA_ARCH__ >= 700
  if (scope == all_devices_scope) asm volatile("fence.acq_rel.sys;" : : : "memory");
  else if (scope == device_scope) asm volatile("fence.acq_rel.gpu;" : : : "memory");
  else asm volatile("fence.acq_rel.cta;" : : : "memory");
#else
  sequential_fence(scope);
#endif
}

/* Only its own work-group can see local memory, whatever the scope. */
__device__ inline void atomic_work_item_fence(uint flags, uint order, uint scope) {
  if (!(flags & (global_memory | image_memory))) scope = work_group_scope;
  if (order == sequential) sequential_fence(scope);
  else if (order != relaxed) acquire_release_fence(scope);
}

__device__ inline void mem_fence(uint flags) { atomic_work_item_fence(flags, sequential, device_scope); }
__device__ inline void read_mem_fence(uint flags) { mem_fence(flags); }
__device__ inline void write_mem_fence(uint flags) { mem_fence(flags); }

/* CUDA's barriers order memory among their own threads. For a wider scope they release before and acquire after. */
__device__ inline void fence_beyond_work_group(uint flags, uint scope) {
  if (scope == device_scope || scope == all_devices_scope) atomic_work_item_fence(flags, acquire_release, scope);
}

__device__ inline void barrier(uint) { ::__syncthreads(); }

__device__ inline void work_group_barrier(uint flags, uint scope = work_group_scope) {
  fence_beyond_work_group(flags, scope);
  ::__syncthreads();
  fence_beyond_work_group(flags, scope);
}
