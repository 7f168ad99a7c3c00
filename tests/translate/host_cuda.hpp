/* Stands in for what NVRTC predefines, so that a C++ compiler can build translated kernels for the host. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <utility>

#include <kiln/api/launch.h>

#include "../builtins/host_threads.hpp"
#include "host_intrinsics.hpp"

#define __device__
#define __global__
#define __constant__
#define __shared__ thread_local /* one for all threads, here; and unlike static, it may follow extern */
#define __forceinline__ inline
#define __noinline__
#define __launch_bounds__(threads)
#define __builtin_assume(condition)

namespace opencl {
alignas(128) __shared__ unsigned char dynamic_shared_memory[1 << 16];
}

template <class T> T atomicExch(T *address, T value) { return std::exchange(*address, value); }
template <class T> T atomicAdd(T *address, T value) { return atomicExch(address, *address + value); }
template <class T> T atomicAnd(T *address, T value) { return atomicExch(address, *address & value); }
template <class T> T atomicOr(T *address, T value) { return atomicExch(address, *address | value); }
template <class T> T atomicXor(T *address, T value) { return atomicExch(address, *address ^ value); }
template <class T> T atomicMin(T *address, T value) { return atomicExch(address, value < *address ? value : *address); }
template <class T> T atomicMax(T *address, T value) { return atomicExch(address, value > *address ? value : *address); }
template <class T> T atomicCAS(T *address, T old, T value) {
  return atomicExch(address, *address == old ? value : *address);
}
inline void __threadfence() {}
inline void __threadfence_block() {}
inline void __threadfence_system() {}

/* A pointer is private if it lies in the running thread's stack. The host can't tell shared memory from global. */
inline bool __isLocal(const void *pointer) {
  return pointer >= host::running->stack && pointer < host::running->stack + sizeof host::running->stack;
}
inline bool __isShared(const void *) { return false; }
inline bool __isGlobal(const void *pointer) { return !__isLocal(pointer); }

namespace host {
static void *const *arguments;
static struct {
  unsigned long threads[3];
  unsigned dimensions, flags = 1; /* rounded up, perhaps */
  unsigned long offset[3];
} extent;

static void run_grid(const kiln_grid *grid) {
  unsigned block[3], blocks[3];
  extent.dimensions = grid->dimensions;
  for (unsigned axis = 0; axis < 3; axis++) {
    extent.threads[axis] = axis < grid->dimensions ? grid->threads[axis] : 1;
    block[axis] = axis < grid->dimensions ? grid->block[axis] : 1;
    blocks[axis] = (extent.threads[axis] + block[axis] - 1) / block[axis];
  }
  blockDim = {block[0], block[1], block[2]};
  gridDim = {blocks[0], blocks[1], blocks[2]};
  unsigned count = block[0] * block[1] * block[2];
  thread *threads = new thread[count];
  for (blockIdx.z = 0; blockIdx.z < gridDim.z; blockIdx.z++)
    for (blockIdx.y = 0; blockIdx.y < gridDim.y; blockIdx.y++)
      for (blockIdx.x = 0; blockIdx.x < gridDim.x; blockIdx.x++) run_block(threads, count);
  delete[] threads;
}

template <class T> T load(const void *bytes) {
  T value;
  memcpy(&value, bytes, sizeof value);
  return value;
}
template <class... Parameters, size_t... Index>
void call(void (*kernel)(Parameters...), std::index_sequence<Index...>) {
  kernel(load<Parameters>(Index + 1 < sizeof...(Index) ? arguments[Index] : &extent)...);
}
template <class... Parameters> void call(void (*kernel)(Parameters...)) {
  call(kernel, std::index_sequence_for<Parameters...>());
}
} // namespace host

#define HOST_KERNEL(name, kernel)                                       \
  extern "C" void name(const kiln_grid *grid, void *const *arguments) { \
    host::arguments = arguments;                                        \
    host::body = [] { host::call(kernel); };                            \
    host::run_grid(grid);                                               \
  }
