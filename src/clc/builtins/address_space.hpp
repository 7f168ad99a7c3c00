/* Where a generic pointer points. Every pointer is generic in CUDA C++. */
#pragma once

template <class T> __device__ inline T *to_global(T *pointer) { return ::__isGlobal(pointer) ? pointer : nullptr; }
template <class T> __device__ inline T *to_local(T *pointer) { return ::__isShared(pointer) ? pointer : nullptr; }
template <class T> __device__ inline T *to_private(T *pointer) { return ::__isLocal(pointer) ? pointer : nullptr; }

/* CLK_LOCAL_MEM_FENCE or CLK_GLOBAL_MEM_FENCE. */
__device__ inline uint get_fence(const void *pointer) { return ::__isShared(pointer) ? 1 : 2; }
