/* Stands in for what NVRTC predefines, so that a C++ compiler can build translated kernels for the host.
 * Blocks run one after another, and a block's threads take turns, each running up to its next barrier. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

#include <utility>

#include <kiln/api/launch.h>

#include "host_intrinsics.hpp"

#define __device__
#define __global__
#define __constant__
#define __shared__ thread_local /* one for all threads, here; and unlike static, it may follow extern */
#define __forceinline__ inline
#define __launch_bounds__(threads)
#define __builtin_assume(condition)

static struct { unsigned x, y, z; } threadIdx, blockIdx, blockDim, gridDim;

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

namespace host {
struct thread {
  ucontext_t context;
  bool finished;
  char stack[1 << 18];
};
static ucontext_t scheduler;
static thread *running;
static void (*body)();
static void *const *arguments;
static struct {
  unsigned long threads[3];
  unsigned dimensions, flags = 1; /* rounded up, perhaps */
} extent;

static void run_block(thread *threads, unsigned count) {
  for (thread *each = threads; each < threads + count; each++) {
    getcontext(&each->context);
    each->context.uc_stack = {.ss_sp = each->stack, .ss_size = sizeof each->stack};
    each->context.uc_link = &scheduler;
    each->finished = false;
    makecontext(
        &each->context, [] { body(), running->finished = true; }, 0);
  }
  for (unsigned i = 0, left = count; left; i = (i + 1) % count) {
    if (threads[i].finished) continue;
    threadIdx = {i % blockDim.x, i / blockDim.x % blockDim.y, i / blockDim.x / blockDim.y};
    running = &threads[i];
    swapcontext(&scheduler, &running->context);
    left -= running->finished;
  }
}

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

inline void __syncthreads() { swapcontext(&host::running->context, &host::scheduler); }

#define HOST_KERNEL(name, kernel)                                       \
  extern "C" void name(const kiln_grid *grid, void *const *arguments) { \
    host::arguments = arguments;                                        \
    host::body = [] { host::call(kernel); };                            \
    host::run_grid(grid);                                               \
  }
